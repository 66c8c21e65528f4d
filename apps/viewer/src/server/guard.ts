import type { HttpServerRequest } from "@effect/platform/HttpServerRequest"
import * as Response from "@effect/platform/HttpServerResponse"

const POLICY = [
  "default-src 'none'",
  ...["script", "style", "img", "media", "connect"].map((kind) => `${kind}-src 'self'`),
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  // With no policy allowed, no string can become HTML or a script, even by a bug of ours.
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
]

export const SAFE_HEADERS = {
  "content-security-policy": POLICY.join("; "),
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  "cache-control": "no-cache",
}

// Any port, since an SSH tunnel may change it. Another name means that some site has pointed its own at this machine.
const LOCAL_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i

/** The answer to a request that must not reach the data. */
export function turnedAway({ method, headers }: HttpServerRequest) {
  if (!LOCAL_HOST.test(headers.host ?? "")) {
    return Response.text("The viewer answers only to localhost. From another machine, use an SSH tunnel.", {
      status: 403,
    })
  }
  // Another site may link to a page, but not load anything from here.
  if (headers["sec-fetch-site"]?.endsWith("-site") && headers["sec-fetch-dest"] !== "document") {
    return Response.text("The viewer answers only its own pages.", { status: 403 })
  }
  if (method === "GET" || method === "HEAD") return undefined
  return Response.text("The viewer is read-only.", { status: 405, headers: { allow: "GET, HEAD" } })
}
