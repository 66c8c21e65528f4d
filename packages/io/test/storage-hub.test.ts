import { hash, randomUUID } from "node:crypto"
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { type Fault, HubServer } from "@trajmill/testkit/hub/server"
import { selfSigned } from "@trajmill/testkit/servers/certificate"
import { listen } from "@trajmill/testkit/servers/listen"
import { startProxy } from "@trajmill/testkit/servers/proxy"
import { afterAll, afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest"
import { Storages } from "../src/open/storages.ts"
import { secondsToWait } from "../src/storage/hub/client.ts"
import * as settings from "../src/storage/hub/settings.ts"
import { secondsToWaitIn } from "../src/storage/hub/words.ts"
import { listFiles, readAll, writeAll } from "../src/storage/storage.ts"
import { noise, readsAsStorage } from "./storage-suite.ts"

// Pauses between tries are cut short. Waits for the quota, which are whole seconds, are real.
vi.mock("effect/Schedule", async (original) => {
  const Schedule = await original<typeof import("effect/Schedule")>()
  return { ...Schedule, jitteredWith: () => Schedule.delayed(() => "1 millis") }
})
vi.hoisted(() => vi.resetModules())
afterAll(() => {
  vi.doUnmock("effect/Schedule")
  vi.resetModules()
})

const TOKEN = "hf_testTokenOfOurOwn"
const SET = "hf://datasets/lab/set"
const archive = noise(5_000_000)
let hub: HubServer
let home: string
let commit: string

beforeEach(async () => {
  hub = await HubServer.start()
  hub.tokens.add(TOKEN)
  commit = hub.repository("lab/set").commit({ "rows.jsonl": "{}\n", "media/a.zip": archive })
  home = mkdtempSync(join(tmpdir(), "trajmill-hub-"))
  for (const name of Object.keys(process.env)) if (/^(HF_|HUGGING)|_proxy$/i.test(name)) vi.stubEnv(name, "")
  vi.stubEnv("HF_ENDPOINT", `${hub.endpoint}/`)
  vi.stubEnv("HF_HOME", home)
})
afterEach(async () => {
  await hub.close()
  rmSync(home, { recursive: true })
  vi.unstubAllEnvs()
  vi.restoreAllMocks()
})

async function at(address: string, storages = new Storages()) {
  return storages.open(await storages.resolve(address))
}
const count = (kind: string) => hub.requests.filter((request) => request.kind === kind).length
const failureOf = (address: string) =>
  at(address)
    .then((storage) => readAll(storage, "media/a.zip"))
    .then(
      () => "no failure",
      ({ message }) => message,
    )
const inTurn = (kind: string, ...faults: Fault[]) => {
  hub.fault = (request) => (request.kind === kind ? faults.shift() : undefined)
}
function place(path: string, content: string | Buffer) {
  mkdirSync(dirname(join(home, path)), { recursive: true })
  writeFileSync(join(home, path), content)
}

describe("the Hub", () => {
  readsAsStorage((files) => {
    const name = `lab/${randomUUID()}`
    hub.repository(name).commit(files)
    return at(`hf://datasets/${name}`)
  })

  it("refuses to write", async () => {
    await expect(writeAll(await at(SET), "a", "a")).rejects.toThrow(/only reads from the Hub.*trajmill publish/)
  })
})

describe("revisions", () => {
  it("stays on the commit that a branch had when the run first looked", async () => {
    const storages = new Storages()
    const storage = await at(SET, storages)
    const next = hub.repository("lab/set").commit({ "rows.jsonl": "moved" })
    expect([storage.uri, storage.revision]).toEqual([`${SET}@${commit}`, commit])
    expect((await readAll(storage, "rows.jsonl")).toString()).toBe("{}\n")
    expect(await storages.resolve(`${SET}/media/`)).toBe(`${SET}@${commit}/media`)
    expect((await at(SET)).revision).toBe(next)
  })

  it.each([
    ["v1.0", "v1.0"],
    ["refs/pr/7", "refs/pr/7"],
    ["refs/convert/parquet", "refs/convert/parquet"],
    ["team/draft", "team%2Fdraft"],
  ])("finds %s", async (branch, typed) => {
    const id = hub.repository("lab/set").commit({ "a b/c": "c" }, branch)
    expect(await new Storages().resolve(`${SET}@${typed}/a b`)).toBe(`${SET}@${id}/a%20b`)
  })

  it("gives a file the same version in every commit that holds its content", async () => {
    const before = await listFiles(await at(SET), "")
    hub.repository("lab/set").commit({ "rows.jsonl": "[]\n", "media/a.zip": archive })
    const after = await listFiles(await at(SET), "")
    expect(after[0]).toEqual({ ...before[0], version: `content:${hash("sha256", archive)}` })
    expect(after[1]?.version).not.toBe(before[1]?.version)
  })
})

describe("requests", () => {
  it("lists each folder once, and only when it is needed", async () => {
    const images = Array.from({ length: 250 }, (_, index) => [`images/${index % 50}/${index}.png`, "x"])
    const id = hub.repository("lab/set").commit({ "data/a": "a", ...Object.fromEntries(images) })
    hub.pageSize = 100
    const storage = await at(`${SET}@${id}`)
    await storage.children("data")
    expect(count("api")).toBe(2)
    for (const [path] of images) expect(await storage.stat(path)).toMatchObject({ size: 1 })
    expect(await storage.stat("absent/a")).toBeUndefined()
    expect([count("api"), count("resolve")]).toEqual([5, 0])
  })

  it("spends one request of the quota on a large file, and another when its address expires", async () => {
    const storage = await at(`${SET}@${commit}`)
    for (const offset of [0, 1000, 2000]) await (await storage.open("media/a.zip")).read(offset, 1000)
    expect([count("api"), count("resolve"), count("cdn")]).toEqual([0, 1, 3])
    hub.expireAddresses()
    for (const _ of [1, 2]) expect((await readAll(storage, "media/a.zip")).equals(archive)).toBe(true)
    expect(count("resolve")).toBe(2)
  })

  it.each([false, true])("asks once for an address that serves every range (listed first: %s)", async (isListed) => {
    const storage = await at(`${SET}@${commit}`)
    if (isListed) await listFiles(storage, "")
    const source = await storage.open("media/a.zip")
    const offsets = [0, 1000, 2000, 3000]
    for (const _ of [1, 2]) {
      await Promise.all(offsets.map((offset) => source.read(offset, 1000)))
      for (const offset of offsets) expect(await source.read(offset, 9)).toEqual(archive.subarray(offset, offset + 9))
      hub.expireAddresses()
    }
    expect(hub.requests.filter(({ kind }) => kind === "resolve").map(({ range }) => range)).toEqual([
      undefined,
      undefined,
    ])
  })

  it("uses the Hub's cache: this commit's snapshot, or a blob that another commit brought", async () => {
    place(`hub/datasets--lab--set/snapshots/${commit}/rows.jsonl`, "{}\n")
    place(`hub/datasets--lab--set/blobs/${hash("sha256", archive)}`, archive)
    const storage = await at(`${SET}@${commit}`)
    expect((await readAll(storage, "rows.jsonl")).toString()).toBe("{}\n")
    expect((await readAll(storage, "media/a.zip")).equals(archive)).toBe(true)
    expect(hub.requests.map(({ status }) => status)).toEqual([302])
  })

  it("names a copy in the Hub's cache that is cut short", async () => {
    place(`hub/datasets--lab--set/snapshots/${commit}/rows.jsonl`, "{")
    await expect((await at(SET)).stat("rows.jsonl")).rejects.toThrow(/cache .* has 1 bytes, not 3/)
  })
})

describe("faults", () => {
  it("waits out the quota, once for all who hit it, and says so", async () => {
    const said = vi.spyOn(console, "error").mockImplementation(() => {})
    const names = ["a.bin", "b.bin", "c.bin", "d.bin", "e.bin"]
    const id = hub.repository("lab/set").commit(Object.fromEntries(names.map((name) => [name, name])))
    const storage = await at(`${SET}@${id}`)
    hub.quota = { requests: 3, seconds: 2 }
    expect((await Promise.all(names.map((name) => readAll(storage, name)))).map(String)).toEqual(names)
    expect(hub.requests.filter(({ status }) => status === 429)).toHaveLength(2)
    expect(said.mock.calls).toEqual([[expect.stringMatching(/quota is used up. Waiting [12] s/)]])
  })

  it.each([
    [{ ratelimit: '"resolvers";r=0;t=42' }, 42],
    [{ ratelimit: '"api";r=9;t=42', "retry-after": "7" }, 7],
    [{ ratelimit: '"api";r=10;t=42' }, undefined],
    [{ "retry-after": "Wed, 21 Oct 2015 07:28:00 GMT" }, 0],
    [{ "retry-after": "soon" }, undefined],
  ])("reads %o as a wait of %s", (headers, seconds) => {
    expect(secondsToWait({ header: (name) => headers[name] })).toBe(seconds)
  })

  it.each([
    ["You can retry this action in about 1 hour", 3600],
    ["you can retry this action in 44 minutes", 2640],
    ["You can retry this action in less than a minute", 60],
    ["You have exceeded the rate limit for repository commits (256 per hour)", 300],
    ["Too many requests in 5 minutes", undefined],
  ])("reads %j as a wait of %s", (words, seconds) => {
    expect(secondsToWaitIn(words)).toBe(seconds)
  })

  it("does not wait for a day", async () => {
    inTurn("api", { status: 429, headers: { "retry-after": "86400" } })
    expect(await failureOf(SET)).toMatch(/keeps asking to wait 1440 min.*HF_TOKEN/)
  })

  it.each(["api", "resolve", "cdn"])("retries what is transient at the %s, and gives up in the end", async (kind) => {
    inTurn(kind, ...[408, 429, 500, 502, 503, 504].map((status) => ({ status })))
    expect(await failureOf(SET)).toBe("no failure")
    hub.fault = (request) => (request.kind === kind ? { status: 503 } : undefined)
    expect(await failureOf(SET)).toMatch(/answered 503, 9 times in a row/)
  })

  it("takes up a broken body where it stopped, however often it breaks", async () => {
    const source = await (await at(SET)).open("media/a.zip")
    hub.fault = () => ({ breakAfter: 300_000 })
    expect((await source.read(7, 4_000_000)).equals(archive.subarray(7, 4_000_007))).toBe(true)
    expect(count("cdn")).toBeGreaterThan(13)
    expect(hub.requests.at(-1)?.range).toMatch(/^bytes=3\d{6}-4000006$/)
  })

  it.each<Fault>(["ignore-range", "wrong-range"])("gives the right bytes after %s", async (fault) => {
    const source = await (await at(SET)).open("media/a.zip")
    inTurn("cdn", fault)
    expect(await source.read(3_000_000, 100)).toEqual(archive.subarray(3_000_000, 3_000_100))
  })

  it("refuses to read deep into a file from a server that ignores ranges", async () => {
    hub.repository("lab/set").commit({ "large.zip": Buffer.alloc(70_000_000) })
    const source = await (await at(SET)).open("large.zip")
    hub.fault = () => "ignore-range"
    await expect(source.read(69_000_000, 10)).rejects.toThrow(/large.zip: the server ignores byte ranges/)
  })

  it("names an endpoint that is not the Hub, or not there", async () => {
    const portal = await listen((_, response) => response.end("<html>Sign in</html>"))
    vi.stubEnv("HF_ENDPOINT", portal.url)
    expect(await failureOf(SET)).toMatch(/does not answer as the Hub does/)
    await portal.close()
    expect(await failureOf(SET)).toMatch(/cannot be reached \(.*ECONNREFUSED.*HF_ENDPOINT/)
    vi.stubEnv("HF_ENDPOINT", "localhost")
    expect(await failureOf(SET)).toMatch(/HF_ENDPOINT: must be an address/)
  })
})

async function closing(server) {
  onTestFinished(async () => (await server).close())
  return server
}

describe("the way there", () => {
  it.each(["HOST", "http://HOST", "me:p%40ss@HOST"])("leads through the proxy %s, but for NO_PROXY", async (form) => {
    const proxy = await closing(startProxy())
    proxy.credentials = form.includes("@") ? "me:p@ss" : undefined
    vi.stubEnv("HTTP_PROXY", form.replace("HOST", new URL(proxy.url).host))
    expect(await failureOf(SET)).toBe("no failure")
    expect(new Set(proxy.asked.splice(0)).size).toBe(2)
    vi.stubEnv("NO_PROXY", "127.0.0.1,localhost")
    expect([await failureOf(SET), proxy.asked]).toEqual(["no failure", []])
  })

  it("takes a bare HTTPS_PROXY for an HTTP proxy, and names the variable for a private certificate", async () => {
    const [proxy, secure] = await Promise.all([startProxy(), listen(() => {}, selfSigned())].map(closing))
    vi.stubEnv("HF_ENDPOINT", secure.url)
    vi.stubEnv("HTTPS_PROXY", new URL(proxy.url).host)
    expect(await failureOf(SET)).toMatch(/certificate is not trusted.*NODE_EXTRA_CA_CERTS/)
    expect(proxy.asked).toEqual([new URL(secure.url).host])
  })

  it.each([
    ["socks5://me:secret@HOST", /^HTTP_PROXY: names a SOCKS proxy/, 0],
    ["http://me:secret@[HOST", /^HTTP_PROXY: is no proxy's address/, 0],
    ["https://me:secret@HOST", /does not speak TLS/, 0],
    ["http://me:secret@HOST", /the proxy refuses it \(407\)/, 1],
  ])("explains the proxy %s at once, and without its password", async (form, expected, requests) => {
    const proxy = Object.assign(await closing(startProxy()), { credentials: "me:other" })
    vi.stubEnv("HTTP_PROXY", form.replace("HOST", new URL(proxy.url).host))
    const message = await failureOf(SET)
    expect([message, proxy.asked.length]).toEqual([expect.stringMatching(expected), requests])
    expect(message).not.toContain("secret")
  })

  it("takes the token from a mirror to the Hub itself, and says why not to any other server", async () => {
    const mirror = await closing(
      listen(({ url }, response) => response.writeHead(308, { location: hub.endpoint + url }).end()),
    )
    hub.repository("lab/set").access = { kind: "gated", tokens: [TOKEN] }
    vi.stubEnv("HF_ENDPOINT", mirror.url)
    vi.stubEnv("HF_TOKEN", TOKEN)
    expect(await failureOf(SET)).toContain(
      `is not sent yours. If you trust that server, set HF_ENDPOINT to ${hub.endpoint}.`,
    )
    expect(hub.requests.filter(({ authorization }) => authorization)).toEqual([])

    const usual = settings.hubSettings(process.env, "read")
    const origins = usual.origins.map((origin) => (origin === "https://huggingface.co" ? hub.endpoint : origin))
    vi.spyOn(settings, "hubSettings").mockReturnValue({ ...usual, origins })
    expect(await failureOf(SET)).toBe("no failure")
    expect(hub.requests.at(-1)).toMatchObject({ kind: "cdn", authorization: undefined })
  })
})

describe("access", () => {
  it("sends no token with HF_HUB_DISABLE_IMPLICIT_TOKEN, and says so when one is needed", async () => {
    vi.stubEnv("HF_TOKEN", TOKEN)
    vi.stubEnv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "True")
    expect(await failureOf(SET)).toBe("no failure")
    hub.repository("lab/set").access = { kind: "private", tokens: [TOKEN] }
    expect(await failureOf(SET)).toMatch(/if it is private, unset HF_HUB_DISABLE_IMPLICIT_TOKEN/)
    expect(hub.requests.filter(({ authorization }) => authorization)).toEqual([])
  })

  it.each(["HF_TOKEN", "HUGGING_FACE_HUB_TOKEN", "file"])("sends the token from %s to the Hub alone", async (from) => {
    hub.repository("lab/set").access = { kind: "private", tokens: [TOKEN] }
    place("token", from === "file" ? `\ufeff${TOKEN}\r\n` : "hf_stale")
    if (from !== "file") vi.stubEnv(from, TOKEN)
    const storage = await at(SET)
    await readAll(storage, "rows.jsonl")
    await readAll(storage, "media/a.zip")
    hub.expireAddresses()
    await readAll(storage, "media/a.zip")
    expect(count("cdn")).toBe(3)
    for (const { kind, authorization } of hub.requests) {
      expect(authorization).toBe(kind === "cdn" ? undefined : `Bearer ${TOKEN}`)
    }
  })

  it.each([
    ["gated", "", SET, /is gated. Accept its terms at http.*\/datasets\/lab\/set, then set HF_TOKEN/],
    ["gated", TOKEN, SET, /is gated, and the token in HF_TOKEN has no access/],
    ["private", "", SET, /was not found. Check its name; if it is private/],
    ["private", TOKEN, SET, /was not found. Check its name, and that the token/],
    [undefined, "", "hf://datasets/lab/typo", /lab\/typo@main: the dataset was not found/],
    [undefined, "hf_revoked", SET, /token in HF_TOKEN is not authorised: it is wrong, expired or revoked/],
    [undefined, "hf_two words", SET, /HF_TOKEN: holds more than a Hub token/],
    [undefined, "", `${SET}@v9`, /set@v9: the dataset has no such branch, tag or commit/],
    [undefined, "", "hf://lab/set", /Did you mean hf:\/\/datasets\/lab\/set\?/],
    [undefined, "", "https://huggingface.co/datasets/lab/set/tree/main", /Did you mean hf:\/\/datasets\/lab\/set\?/],
    [undefined, "", "hf://datasets/set", /is named as hf:\/\/datasets\/OWNER\/NAME/],
  ])("has a message for a %s dataset, the token %j and %s", async (kind, token, address, expected) => {
    hub.repository("lab/set").access = kind && { kind, tokens: [] }
    vi.stubEnv("HF_TOKEN", token)
    const message = await failureOf(address)
    expect(message).toMatch(expected)
    expect(message).not.toMatch(/hf_[a-z]/)
  })
})
