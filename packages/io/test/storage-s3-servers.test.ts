// What servers do that SeaweedFS does not. A relay answers in their place, so none is needed behind it.

import { hash } from "node:crypto"
import { selfSigned } from "@trajmill/testkit/servers/certificate"
import { s3Environment } from "@trajmill/testkit/servers/external"
import { listen } from "@trajmill/testkit/servers/listen"
import { startProxy } from "@trajmill/testkit/servers/proxy"
import { startRelay } from "@trajmill/testkit/servers/relay"
import { afterAll, afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest"
import { Storages } from "../src/open/storages.ts"
import { sizeOfPart } from "../src/storage/s3/upload.ts"
import { writeAll } from "../src/storage/storage.ts"

// Pauses are counted, and not waited for.
const paused = vi.hoisted(() => [])
vi.mock("node:timers/promises", async (original) => ({
  ...(await original()),
  setTimeout: async (ms) => paused.push(ms),
}))
vi.hoisted(() => vi.resetModules())
afterAll(() => {
  vi.doUnmock("node:timers/promises")
  vi.resetModules()
})

const DONE = { status: 200, body: "" }
const LISTING = { status: 200, body: "<ListBucketResult><Contents><Key>out/a</Key></Contents></ListBucketResult>" }
let relay

function pointAt(endpoint) {
  for (const [name, value] of Object.entries(s3Environment(endpoint))) vi.stubEnv(name, value)
}
const bucket = () => new Storages().open("s3://bucket/out")
const listed = async () => (await bucket()).children("").catch(({ message }) => message)
async function closing(server) {
  onTestFinished(async () => (await server).close())
  return server
}

beforeEach(async () => {
  relay = await closing(startRelay("http://127.0.0.1:1"))
  relay.fault = () => LISTING
  pointAt(relay.url)
  paused.length = 0
})
afterEach(() => vi.unstubAllEnvs())

describe("throttling", () => {
  it.each([
    [503, "SlowDown"],
    [503, "ServiceUnavailable"],
    [429, "TooManyRequests"],
  ])("by %i %s is waited out for minutes", async (status, code) => {
    relay.fault = () => ({ status, code })
    expect(await listed()).toContain(`${status} (${code}`)
    expect(paused.reduce((sum, ms) => sum + ms)).toBeGreaterThan(120_000)
  })

  it("of sixteen requests at once leaves each its own tries", async () => {
    const storage = await bucket()
    relay.fault = ({ url }) =>
      relay.requests.filter((request) => request.url === url).length > 12 ? DONE : { status: 503, code: "SlowDown" }
    await Promise.all(Array.from({ length: 16 }, (_, at) => writeAll(storage, `${at}`, "x")))
    expect(relay.requests).toHaveLength(16 * 13)
  })

  it.each([
    [500, "InternalError", "", 8],
    [503, "SlowDown", "3", 3],
    [400, "InvalidArgument", "", 1],
  ])("is not assumed for %i %s with AWS_MAX_ATTEMPTS=%j", async (status, code, attempts, requests) => {
    vi.stubEnv("AWS_MAX_ATTEMPTS", attempts)
    relay.fault = () => ({ status, code })
    expect([await listed(), relay.requests.length]).toEqual([expect.stringContaining(code), requests])
  })
})

it("deletes with Content-MD5 alone, and asks again for the keys that were put off", async () => {
  const asked = []
  const server = await closing(
    listen(async (request, response) => {
      const body = Buffer.concat(await request.toArray())
      const hasCrc = Object.keys(request.headers).some((name) => name.includes("checksum"))
      if (hasCrc || request.headers["content-md5"] !== hash("md5", body, "base64"))
        return response.writeHead(400).end("<Error><Code>MissingContentMD5</Code></Error>")
      const isFirst = asked.push(String(body).match(/out\/[^<]+/g)) === 1
      response.end(
        `<DeleteResult>${isFirst ? "<Error><Key>out/b</Key><Code>SlowDown</Code></Error>" : ""}</DeleteResult>`,
      )
    }),
  )
  pointAt(server.url)
  await (await bucket()).remove(["图", "b"])
  expect(asked).toEqual([["out/图", "out/b"], ["out/b"]])
})

it.each([
  [400, "NotImplemented"],
  [400, "InvalidArgument"],
  [405, "MethodNotAllowed"],
])("deletes one by one once a server, such as Google's, has refused a batch with %i %s", async (status, code) => {
  relay.fault = ({ method, url }) => {
    if (method === "POST") return { status, code }
    return url.includes("gone") ? { status: 404, code: "NoSuchKey" } : { status: 204, body: "" }
  }
  const storage = await bucket()
  await storage.remove(["a"])
  await storage.remove(["gone"])
  expect(relay.requests.map(({ method, url }) => `${method} ${url.split("?")[0]}`)).toEqual([
    "POST /bucket/",
    "DELETE /bucket/out/a",
    "DELETE /bucket/out/gone",
  ])
})

it.each(["SecondLevelDomainForbidden", "PathStyleDomainForbidden"])(
  "puts the bucket in the host name after %s",
  async (code) => {
    // The proxy stands in for the name server.
    pointAt(relay.url.replace("127.0.0.1", "localhost"))
    vi.stubEnv("HTTP_PROXY", (await closing(startProxy())).url)
    relay.fault = ({ headers }) => (headers.host.startsWith("bucket.localhost:") ? LISTING : { status: 403, code })
    const storage = await bucket()
    expect(await Promise.all([storage.stat("a"), storage.children("")])).toMatchObject([{ path: "a" }, ["a"]])
    relay.requests.length = 0
    await storage.children("")
    expect(relay.requests.map(({ url }) => url.split("?")[0])).toEqual(["/"])
  },
)

it.each([
  [403, "AccessDenied", /access is denied.*403 \(AccessDenied\)/],
  [403, "AccountProblem", /out: S3 answered 403 \(AccountProblem: On cue\)\.$/],
  [403, "SecondLevelDomainForbidden", /out: S3 answered 403 \(SecondLevelDomainForbidden/],
  [404, "NoSuchBucket", /does not exist.*404 \(NoSuchBucket\)/],
])("keeps the code of %i %s in its message", async (status, code, message) => {
  relay.fault = () => ({ status, code })
  expect(await listed()).toMatch(message)
})

it("sends parts of one size, as R2 wants, for a file of 60 GB", () => {
  expect(new Set(Array.from({ length: 60e9 / sizeOfPart(0) }, (_, index) => sizeOfPart(index))).size).toBe(1)
})

describe("a proxy", () => {
  it("carries requests, with its password, but for NO_PROXY", async () => {
    const proxy = Object.assign(await closing(startProxy()), { credentials: "me:secret" })
    const { host } = new URL(proxy.url)
    vi.stubEnv("http_proxy", `me:secret@${host}`)
    expect([await listed(), proxy.asked.length]).toEqual([["a"], 1])
    vi.stubEnv("http_proxy", host)
    expect(await listed()).toContain("the proxy refuses it (407)")
    vi.stubEnv("http_proxy", `socks5://${host}`)
    expect(await listed()).toMatch(/^http_proxy: names a SOCKS proxy/)
    vi.stubEnv("no_proxy", "127.0.0.1")
    expect([await listed(), proxy.asked.length, paused]).toEqual([["a"], 2, []])
  })

  it("tunnels TLS, whose private certificate gets a remedy", async () => {
    const [proxy, secure] = await Promise.all([startProxy(), listen(() => {}, selfSigned())].map(closing))
    pointAt(secure.url)
    vi.stubEnv("HTTPS_PROXY", new URL(proxy.url).host)
    expect(await listed()).toContain("NODE_EXTRA_CA_CERTS")
    expect(proxy.asked).toEqual([new URL(secure.url).host])
  })
})
