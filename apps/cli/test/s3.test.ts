import { mkdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { inline } from "@trajmill/engine/inline"
import { Notice } from "@trajmill/engine/services"
import { Storages } from "@trajmill/io/open/storages"
import { listFiles, readAll, writeAll } from "@trajmill/io/storage/storage"
import { convert } from "@trajmill/pipeline/convert"
import { selfSigned } from "@trajmill/testkit/servers/certificate"
import { s3Environment, s3Server } from "@trajmill/testkit/servers/external"
import { startProxy } from "@trajmill/testkit/servers/proxy"
import { startRelay } from "@trajmill/testkit/servers/relay"
import * as Effect from "effect/Effect"
import { beforeAll, describe, expect, it, onTestFinished } from "vitest"
import { parse } from "yaml"
import {
  CLI,
  editLines,
  FEW,
  hashesOf,
  ROOT,
  scratch,
  snapshot,
  start,
  succeed,
  trajmill,
  writeFile,
} from "./helpers.ts"
import { startHub } from "./hub-helpers.ts"
import { freshPrefix, hashesOn, storageAt, uploaded, useS3 } from "./s3-helpers.ts"

const server = s3Server("conversions")

async function watched() {
  const relay = await startRelay(server)
  onTestFinished(() => relay.close())
  /** The keys of the requests since the last call. */
  const spent = () => {
    const requests = relay.requests.splice(0)
    const keysOf = (method) =>
      requests.filter((request) => request.method === method).map(({ url }) => url.split("?")[0])
    return { put: keysOf("PUT"), get: keysOf("GET"), head: keysOf("HEAD") }
  }
  return { relay, spent, env: s3Environment(relay.url) }
}

/** For a run in this process, which costs a fraction of a new one. */
async function watchedHere() {
  const watching = await watched()
  useS3(watching.relay.url)
  onTestFinished(() => void useS3(server))
  return watching
}
const convertHere = (options, said = []) =>
  convert(options).pipe(
    Effect.provide(inline(new Storages())),
    Effect.provideService(Notice, (message) => said.push(message)),
    Effect.merge,
    Effect.runPromise,
  )

/** The hashes of a run to a local folder. */
async function localHashes(sources, options = {}) {
  const out = scratch()
  expect(await convertHere({ sources, out, ...options })).toHaveProperty("shards")
  return hashesOf(out)
}

const inDataset = (keys) => keys.filter((key) => !key.includes("/.trajmill/"))

describe.skipIf(!server)("S3", () => {
  beforeAll(() => useS3(server))

  it.each([
    [["openvistool", "vc-tooler", "onesearch"], [], {}],
    [["onesearch", "vc-tooler"], ["--media", "embed", "--format", "arrow"], { media: "embed", format: "arrow" }],
    [
      ["openvistool"],
      ["--media", "pack", "--split-by", "domain", "--shuffle"],
      { media: "pack", splitBy: ["domain"], shuffle: true },
    ],
    [["openvistool"], ["--to", "openvistool"], { to: "openvistool" }],
  ])("converts %j with %j from a bucket to a bucket, with the bytes of a local run", async (names, flags, options) => {
    const folders = await Promise.all(names.map((name) => snapshot(name, FEW)))
    const out = freshPrefix()
    await succeed(["convert", ...(await Promise.all(folders.map(uploaded))), "--out", out, ...flags])
    expect(await hashesOn(out)).toEqual(await localHashes(folders, options))
  })

  it("writes the manifest last, then reads and writes only what changes", async () => {
    const { env, spent } = await watched()
    const folder = await snapshot("openvistool", FEW)
    const [source, out] = [await uploaded(folder), freshPrefix()]
    const command = ["convert", source, "--out", out, "--split-by", "domain"]
    await succeed(command, { env })
    const first = spent()
    expect(inDataset(first.put).at(-1)).toMatch(/\/manifest.json$/)
    expect(first.head.filter((key) => key.includes("/images/"))).toEqual([])

    await succeed(command, { env })
    const again = spent()
    expect([inDataset(again.put), again.get.filter((key) => key.includes("/source/"))]).toEqual([[], []])

    editLines(join(folder, "data/chart.jsonl"), (rows) => rows.push({ ...rows[0], id: "added" }))
    await writeAll(await storageAt(source), "data/chart.jsonl", readFileSync(join(folder, "data/chart.jsonl")))
    await succeed(command, { env })
    expect(inDataset(spent().put).filter((key) => /\/(data|media)\//.test(key))).toEqual([
      expect.stringContaining("/data/chart/"),
    ])
    expect(await hashesOn(out)).toEqual(await localHashes([folder], { splitBy: ["domain"] }))
  })

  it.each([
    ["among the media", /\/media\//, 30],
    ["in the commit", /\/out\/data\//, 1],
  ])("goes on after a kill %s, and uploads no finished media again", async (_, key, allowed) => {
    const { relay, env, spent } = await watched()
    const [folder, out] = [await snapshot("openvistool", FEW), freshPrefix()]
    const command = ["convert", folder, "--out", out, "--split-by", "domain"]
    const run = start(process.execPath, [CLI, ...command], { env })
    let seen = 0
    relay.fault = ({ method, url }) => {
      if (method !== "PUT" || !key.test(url) || ++seen <= allowed) return undefined
      run.child.kill("SIGKILL")
      return { status: 500, code: "InternalError" }
    }
    expect((await run.done).signal).toBe("SIGKILL")
    const left = Object.keys(await hashesOn(out))
    expect(left).not.toContain("manifest.json")
    expect(left.length).toBeGreaterThan(5)
    relay.fault = () => undefined
    spent()
    await succeed(command, { env })
    expect(spent().put.filter((put) => left.some((path) => path.startsWith("media/") && put.endsWith(path)))).toEqual(
      [],
    )
    expect(await hashesOn(out)).toEqual(await localHashes([folder], { splitBy: ["domain"] }))
  })

  it.each(["absent", "present"])(
    "publishes nothing when another run replaces a manifest that was %s",
    async (state) => {
      const { relay, env } = await watched()
      const [folder, out] = [await snapshot("vc-tooler", FEW), freshPrefix()]
      if (state === "present")
        expect(await convertHere({ sources: [folder], out, format: "jsonl" })).toHaveProperty("shards")
      const before = await hashesOn(out)
      const storage = await storageAt(out)
      relay.fault = async ({ method, url }) => {
        if (method === "PUT" && url.includes("/manifest.json")) await writeAll(storage, "manifest.json", "the rival's")
      }
      const { status, stderr } = await trajmill(["convert", folder, "--out", out], { env })
      expect([status, stderr]).toEqual([3, expect.stringContaining("another run replaced manifest.json")])
      expect((await readAll(storage, "manifest.json")).toString()).toBe("the rival's")
      const { "manifest.json": _, ...kept } = before
      expect(await hashesOn(out)).toMatchObject(kept)
    },
  )

  it.each([
    ["refuses", "if-none-match", { status: 501, code: "NotImplemented" }, /conditional writes.*NotImplemented/],
    ["refuses", "if-match", { status: 400, code: "NotImplemented" }, /conditional writes.*NotImplemented/],
    ["fails", "if-match", { status: 412, code: "PreconditionFailed" }, /refuses conditional writes/],
  ])("finds before any upload that a server %s %s", async (_, header, refusal, message) => {
    const { relay, spent } = await watchedHere()
    relay.fault = ({ method, headers }) => (method === "PUT" && header in headers ? refusal : undefined)
    const out = freshPrefix()
    expect((await convertHere({ sources: [await snapshot("openvistool", FEW)], out })).message).toMatch(message)
    expect(spent().put.filter((key) => !/\/(locks\/.*|conditional-write)$/.test(key))).toEqual([])
    expect(await listFiles(await storageAt(out), "")).toEqual([])
  })

  it("replaces a dataset on a server that deletes no batches", async () => {
    const { relay } = await watchedHere()
    relay.fault = ({ method, url }) =>
      method === "POST" && /[?&]delete\b/.test(url) ? { status: 400, code: "NotImplemented" } : undefined
    const [sources, out, local] = [[await snapshot("vc-tooler", FEW)], freshPrefix(), scratch()]
    await convertHere({ sources, out })
    for (const place of [out, local]) await convertHere({ sources, out: place, media: "embed" })
    expect(await hashesOn(out)).toEqual(hashesOf(local))
  })

  it("warns of a server that ignores conditions, and only of that", async () => {
    const { relay } = await watchedHere()
    const [folder, said] = [await snapshot("vc-tooler", FEW), []]
    await convertHere({ sources: [folder], out: freshPrefix() }, said)
    expect(said).toEqual([])
    relay.fault = ({ method, url }) =>
      method === "PUT" && url.includes("conditional-write") ? { status: 200, body: "" } : undefined
    expect(await convertHere({ sources: [folder], out: freshPrefix() }, said)).toHaveProperty("shards")
    expect(said).toEqual([expect.stringContaining("ignores conditions on writes")])
  })

  it("aborts the uploads of every thread when one fails", async () => {
    const { relay, env } = await watched()
    const folder = await snapshot("vc-tooler", { preset: "bench", scale: 0.06 })
    const uploads = new Set()
    // The first upload is kept waiting, so that it is under way when the second is refused.
    relay.fault = ({ method, url }) => {
      const id = method === "PUT" && new URL(url, relay.url).searchParams.get("uploadId")
      if (!id) return undefined
      return [...uploads.add(id)][0] === id ? new Promise(() => {}) : { status: 403, code: "AccessDenied" }
    }
    const flags = ["--media", "embed", "--shard-size", "40MB", "--workers", "2"]
    const { status, stderr } = await trajmill(["convert", folder, "--out", freshPrefix(), ...flags], { env })
    expect([status, stderr]).toEqual([3, expect.stringContaining("access is denied")])
    const aborted = relay.requests
      .filter(({ method }) => method === "DELETE")
      .map(({ url }) => new URL(url, relay.url).searchParams.get("uploadId"))
    expect(uploads.size).toBeGreaterThan(1)
    expect(aborted).toEqual(expect.arrayContaining([...uploads]))
  })

  it("ends on SIGTERM when the server falls silent in the middle of a run", async () => {
    const { relay, env } = await watched()
    const run = start(process.execPath, [CLI, "convert", await snapshot("openvistool", FEW), "--out", freshPrefix()], {
      env: { ...env, AWS_MAX_ATTEMPTS: "1000" },
    })
    relay.fault = ({ method, url }) => {
      if (method !== "PUT" || !url.includes("/media/")) return undefined
      run.child.kill("SIGTERM")
      relay.fault = () => new Promise(() => {})
      return relay.fault()
    }
    expect((await run.done).status).toBe(143)
  })

  it("stops when a source object is replaced between two reads of it", async () => {
    const { relay, env } = await watched()
    const source = await uploaded(await snapshot("openvistool", FEW))
    const [storage, out] = [await storageAt(source), freshPrefix()]
    const rows = await readAll(storage, "data/chart.jsonl")
    relay.fault = async ({ method, url }) => {
      if (method === "PUT" && url.includes("/locks/")) await writeAll(storage, "data/chart.jsonl", `${rows}\n`)
    }
    const { status, stderr } = await trajmill(["convert", source, "--out", out], { env })
    expect([status, stderr]).toEqual([3, expect.stringContaining("chart.jsonl: changed during the run")])
  })

  it("refuses an output that holds its source", async () => {
    const out = freshPrefix()
    await convertHere({ sources: [await snapshot("vc-tooler", FEW)], out, to: "vc-tooler" })
    const { status, stderr } = await trajmill(["convert", `${out}/data`, "--out", out])
    expect([status, stderr]).toEqual([2, expect.stringContaining("is a source, and lies in")])
  })

  it("verifies a dataset, and mends a damaged one", async () => {
    const [folder, out] = [await snapshot("onesearch"), freshPrefix()]
    await convertHere({ sources: [folder], out })
    await succeed(["verify", out, "--full"])
    const whole = await hashesOn(out)
    const [changed, lost] = Object.keys(whole).filter((path) => path.startsWith("media/"))
    const storage = await storageAt(out)
    await writeAll(storage, changed, (await readAll(storage, changed)).reverse())
    await storage.remove([lost])
    const { status, stdout } = await trajmill(["verify", out, "--full"])
    expect([status, stdout.includes(changed), stdout.includes(lost)]).toEqual([1, true, true])
    await trajmill(["verify", out, "--full", "--repair"])
    await succeed(["convert", folder, "--out", out])
    expect(await hashesOn(out)).toEqual(whole)
  })

  it("refuses a missing bucket, reached through a proxy and TLS, and a prefix that holds other files", async () => {
    const folder = await snapshot("vc-tooler", FEW)
    const pem = selfSigned()
    const [proxy, secure] = [await startProxy(), await startRelay(server, pem)]
    onTestFinished(() => Promise.all([proxy.close(), secure.close()]))
    const NODE_EXTRA_CA_CERTS = writeFile(scratch("authority.pem"), pem)
    const env = { ...s3Environment(secure.url), https_proxy: proxy.url, NODE_EXTRA_CA_CERTS }
    const missing = await trajmill(["convert", folder, "--out", "s3://no-such-bucket/out"], { env })
    expect(proxy.asked).toContain(new URL(secure.url).host)
    expect([missing.status, missing.stderr]).toEqual([
      3,
      expect.stringContaining("s3://no-such-bucket/out: the bucket does not exist"),
    ])
    const taken = await uploaded(folder)
    expect((await trajmill(["convert", folder, "--out", taken])).status).toBe(2)
    expect(await hashesOn(taken)).toEqual(hashesOf(folder))
  })

  it("runs the hosted workflow twice on runners that keep nothing, and the second fetches and uploads no data", async () => {
    const [hub, s3] = [await startHub(), await watched()]
    const { jobs } = parse(readFileSync(join(ROOT, "examples/workflows/hub-to-s3.yml"), "utf8"))
    const scripts = jobs.convert.steps.map(({ run }) => run).filter((run) => /^trajmill /m.test(run))
    const sources = await Promise.all(
      ["onesearch", "openvistool"].map(async (name) => hub.publish(name, await snapshot(name, FEW)).source),
    )
    const OUT = freshPrefix()
    const runOnce = async () => {
      const cwd = scratch("runner")
      mkdirSync(cwd)
      const env = { ...hub.env, ...s3.env, HF_HOME: cwd, SOURCES: sources.join(" "), OUT }
      const script = [`trajmill() { "${process.execPath}" "${CLI}" "$@"; }`, ...scripts].join("\n")
      const { status, stderr } = await start("bash", ["-eo", "pipefail", "-c", script], { cwd, env }).done
      expect(status, stderr).toBe(0)
      return [hub.spent().fetched.length, inDataset(s3.spent().put).length]
    }
    expect(Math.min(...(await runOnce()))).toBeGreaterThan(20)
    expect(await runOnce()).toEqual([0, 0])
  })
})
