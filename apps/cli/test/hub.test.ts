import { cpSync, existsSync, readFileSync, statSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import {
  editLines,
  FEW,
  filesOf,
  manifestOf,
  rowsOf,
  scratch,
  snapshot,
  succeed,
  trajmill,
  writeFile,
  writeLines,
} from "./helpers.ts"
import { contentOf, startHub } from "./hub-helpers.ts"
import { converted } from "./in-process.ts"

const NAMES = ["openvistool", "vc-tooler", "onesearch"]
const sizeOf = (folder) => filesOf(folder).reduce((sum, path) => sum + statSync(join(folder, path)).size, 0)

it("converts the three datasets as from folders, records their commits, and then fetches no data", async () => {
  const { hub, env, publish, spent } = await startHub()
  hub.pageSize = 50
  const folders = await Promise.all(NAMES.map((name) => snapshot(name, FEW)))
  const published = NAMES.map((name, at) => publish(name, folders[at]))
  const out = scratch()
  const command = ["convert", ...published.map(({ source }) => source), "--out", out]
  await succeed(command, { env })
  expect(contentOf(out)).toEqual(contentOf(await converted(folders)))
  expect(manifestOf(out).sources.map(({ revision }) => revision)).toEqual(published.map(({ commit }) => commit))

  expect(spent().bytes).toBeGreaterThan(0)
  await succeed(command, { env })
  expect(spent().fetched).toEqual([])
})

it("fetches only the file that a new commit changed", async () => {
  const { env, publish, spent } = await startHub()
  const [folder, out] = [await snapshot("openvistool", FEW), scratch()]
  const command = ["convert", publish("set", folder).source, "--out", out]
  await succeed(command, { env })
  editLines(join(folder, "data/chart.jsonl"), (rows) => rows.push({ ...rows[0], id: "added" }))
  const { commit } = publish("set", folder)
  spent()
  await succeed(command, { env })
  expect(spent().fetched).toEqual(["data/chart.jsonl"])
  expect(manifestOf(out).sources[0].revision).toBe(commit)
  expect(contentOf(out)).toEqual(contentOf(await converted(folder)))
})

it("lists no more for four threads than for one, and reads archives by few requests", async () => {
  const { env, publish, spent } = await startHub()
  const folder = await snapshot("onesearch", { scale: 4 })
  const { source } = publish("set", folder)
  const listings = []
  for (const workers of ["1", "4"]) {
    const { media } = await succeed(["convert", source, "--out", scratch(), "--workers", workers], { env })
    const { requests } = spent()
    listings.push(requests.filter(({ kind }) => kind === "api").length)
    const archives = filesOf(folder).filter((path) => path.endsWith(".zip"))
    expect(media.distinct).toBeGreaterThan(archives.length * 20)
    expect(requests.filter(({ path }) => path.endsWith(".zip")).length).toBeLessThanOrEqual(archives.length * 5)
  }
  expect(listings[1]).toBe(listings[0])
})

it.each(["files", "embed"])(
  "says how many requests loose images need, and keeps to it with --media %s",
  async (media) => {
    const { env, publish, spent } = await startHub()
    const { source } = publish("set", await snapshot("openvistool", FEW))
    const { stderr, stdout } = await trajmill(["convert", source, "--out", scratch(), "--media", media, "--json"], {
      env,
    })
    const made = spent().requests.filter(({ kind, path }) => kind === "resolve" && path.startsWith("images/"))
    expect(stderr).toContain(`loose files, so reading them needs up to ${made.length} requests.`)
    expect(JSON.parse(stdout).work.find(({ step }) => step === "media").requests).toBe(made.length)
  },
)

it("gives the same dataset through a quota, errors, broken bodies, ignored ranges and expired addresses", async () => {
  const { hub, env, publish } = await startHub()
  const folders = [await snapshot("onesearch"), await snapshot("vc-tooler")]
  const sources = folders.map((folder, at) => publish(`set${at}`, folder).source)
  const faults = [{ status: 503 }, { breakAfter: 3000 }, "ignore-range", { status: 500 }, "wrong-range"]
  hub.quota = { requests: 12, seconds: 1 }
  hub.fault = ({ range }) => {
    const count = hub.requests.length
    if (count % 25 === 0) hub.expireAddresses()
    const fault = count % 5 === 0 ? faults[(count / 5) % faults.length] : undefined
    return typeof fault === "string" && !range ? undefined : fault
  }
  const out = scratch()
  await succeed(["convert", ...sources, "--out", out], { env })
  expect(contentOf(out)).toEqual(contentOf(await converted(folders)))
})

it("stops when the Hub refuses a file, rejects no row for it, and goes on later", async () => {
  const { hub, env, publish, spent } = await startHub()
  const [folder, out] = [await snapshot("openvistool", FEW), scratch()]
  const command = ["convert", publish("set", folder).source, "--out", out, "--max-rejects", "100%"]
  hub.fault = ({ path }) => (path.startsWith("images/table") && path.includes(".") ? { status: 403 } : undefined)
  const refused = await trajmill(command, { env })
  expect([refused.status, refused.stderr]).toEqual([3, expect.stringMatching(/images\/table.*not authorised/)])
  hub.fault = () => undefined
  spent()
  expect((await succeed(command, { env })).rows.rejected).toBe(0)
  expect(spent().fetched.filter((path) => path.startsWith("data/"))).toEqual([])
})

it("reads what the Hub's cache has, and fetches the rest", async () => {
  const { env, publish, spent } = await startHub()
  const folder = await snapshot("onesearch", FEW)
  const { source, commit } = publish("set", folder)
  const filter = (path) => !path.endsWith("train.jsonl")
  cpSync(folder, join(env.HF_HOME, "hub/datasets--lab--set/snapshots", commit), { recursive: true, filter })
  await succeed(["convert", source, "--out", scratch()], { env })
  expect(spent().fetched).toEqual(["train.jsonl"])
})

it("names rows after the repository, and not its commit, and takes a single file", async () => {
  const { env, publish } = await startHub()
  const folder = scratch()
  const messages = [
    { role: "user", content: "Hello" },
    { role: "assistant", content: "Hi" },
  ]
  writeLines(join(folder, "my rows.jsonl"), [{ id: "a", messages }])
  const { source } = publish("chats", folder)
  for (const [address, id] of [
    [source, "chats/a"],
    [`${source}@main/my rows.jsonl`, "my rows/a"],
    [`own=${source}`, "own/a"],
  ]) {
    const out = scratch()
    await succeed(["convert", address, "--out", out], { env })
    expect((await rowsOf(out)).map((row) => row.id)).toEqual([id])
  }
})

it("reads a published output, and one whose media stayed on the Hub", async () => {
  const { env, publish } = await startHub()
  const folder = await snapshot("onesearch", FEW)
  const mediaOf = (out) => filesOf(out).filter((path) => path.startsWith("media/"))
  const referenced = scratch()
  await succeed(["convert", publish("set", folder).source, "--out", referenced, "--media", "reference"], { env })
  const expected = mediaOf(await converted(folder))
  for (const source of [referenced, publish("packed", await converted(folder, "--media", "pack")).source]) {
    const out = scratch()
    await succeed(["convert", source, "--out", out], { env })
    expect(mediaOf(out)).toEqual(expected)
  }
})

it("verifies a published output", async () => {
  const { env, publish } = await startHub()
  const out = await converted(await snapshot("onesearch", FEW), "--media", "pack")
  await succeed(["verify", publish("set", out).source, "--full"], { env })
  const [{ path }] = manifestOf(out).archives
  writeFile(join(out, path), readFileSync(join(out, path)).reverse())
  const { status, stdout } = await trajmill(["verify", publish("set", out).source, "--full"], { env })
  expect([status, stdout]).toEqual([1, expect.stringContaining(`${path} does not match its checksum`)])
})

it("keeps the token out of all that it prints and writes", async () => {
  const { hub, env, publish } = await startHub()
  const { source } = publish("set", await snapshot("onesearch", FEW))
  const HF_TOKEN = "hf_testTokenOfOurOwn"
  hub.tokens.add(HF_TOKEN)
  hub.repository("lab/set").access = { kind: "gated", tokens: [HF_TOKEN] }
  const out = scratch()
  const command = ["convert", source, "--out", out, "--media", "reference"]
  const gated = await trajmill(command, { env })
  expect([gated.status, gated.stderr]).toEqual([3, expect.stringContaining("the dataset is gated")])
  const { status, stdout, stderr } = await trajmill(command, { env: { ...env, HF_TOKEN } })
  const work = join(out, ".trajmill")
  const written = [out, work].flatMap((top) => filesOf(top).map((path) => readFileSync(join(top, path), "latin1")))
  expect(status).toBe(0)
  expect([stdout, stderr, ...written].filter((text) => text.includes(HF_TOKEN))).toEqual([])
})

it("fetches only the media that --limit needs", async () => {
  const { env, publish, spent } = await startHub()
  const folder = await snapshot("onesearch", { preset: "bench", scale: 0.1 })
  const { rows, media } = await succeed(
    ["convert", publish("set", folder).source, "--out", scratch(), "--limit", "2"],
    { env },
  )
  expect(rows.written).toBe(2)
  expect(media.distinct).toBeGreaterThan(0)
  expect(spent().bytes - media.distinctBytes).toBeLessThan(sizeOf(folder) / 10)
})

it("refuses the Hub as an output, before any request", async () => {
  const { hub, env } = await startHub()
  const { status, stderr } = await trajmill(
    ["convert", await snapshot("vc-tooler", FEW), "--out", "hf://datasets/lab/new"],
    { env },
  )
  expect([status, stderr, hub.requests]).toEqual([2, expect.stringContaining("trajmill publish"), []])
})

it("publishes a recipe's export once it has a token, and lists in a dry run what another would take", async () => {
  const { hub, env, writerEnv } = await startHub()
  const [source, out, to] = [await snapshot("vc-tooler", { scale: 0.1 }), scratch(), "hf://datasets/lab/new"]
  const recipe = writeFile(
    scratch("trajmill.yaml"),
    JSON.stringify({ sources: [source], exports: [{ out, publish: to, public: true }] }),
  )
  const refused = await trajmill(["run", recipe], { env })
  expect([refused.status, refused.stderr, existsSync(out)]).toEqual([
    2,
    expect.stringContaining("needs a token"),
    false,
  ])
  const { stdout } = await trajmill(["run", recipe], { env: writerEnv })
  const { id, files } = hub.repository("lab/new").at("main")
  expect(stdout).toContain(`Published to the new public repository ${to}, at commit ${id}.`)
  expect([...files.keys()].sort()).toEqual([".gitattributes", ...filesOf(out)])
  const planned = await trajmill(["publish", out, `${to}-2`, "--dry-run"], { env })
  expect(planned.stdout).toMatch(/^send +manifest.json \(.*Would create .*-2 as a private repository/ms)
})
