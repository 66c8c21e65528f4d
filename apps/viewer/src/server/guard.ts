import type { HttpServerRequest } from "@effect/platform/HttpServerRequest"
import * as Response from "@effect/platform/HttpServerResponse"
import { MARK_PATH } from "../api.ts"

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

const MOST_BODY_BYTES = 1 << 20

/** A browser names the origin of every write, and asks first before it lets another one send JSON. */
function unlessOwnWrite(headers: HttpServerRequest["headers"]) {
  const isOwn =
    headers.origin === `http://${headers.host}` && (headers["sec-fetch-site"] ?? "same-origin") === "same-origin"
  if (!isOwn) return Response.text("The viewer takes marks only from its own pages.", { status: 403 })
  if (headers["content-type"] !== "application/json") return Response.text("A mark is JSON.", { status: 415 })
  if (Number(headers["content-length"]) <= MOST_BODY_BYTES) return undefined
  return Response.text("A mark states its length, which is at most a megabyte.", { status: 413 })
}

/** The answer to a request that must not reach the data. */
export function turnedAway({ method, url, headers }: HttpServerRequest) {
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
  if (method === "POST" && url === MARK_PATH) return unlessOwnWrite(headers)
  return Response.text("The viewer writes nothing but marks.", { status: 405, headers: { allow: "GET, HEAD" } })
}
