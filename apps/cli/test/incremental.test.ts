import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { DATASETS } from "@trajmill/testkit/snapshots"
import { expect, it } from "vitest"
import {
  editLines,
  FEW,
  filesOf,
  hashesOf,
  manifestOf,
  readLines,
  scratch,
  snapshot,
  stampsOf,
  succeed,
  writtenSince,
} from "./helpers.ts"
import { converted } from "./in-process.ts"

/** Converts once. `again` converts anew, checks the result against a clean run, and says what was done. */
async function exported(sources, ...flags) {
  const out = await converted(sources, ...flags)
  const inputsWith = (more) => JSON.stringify([[sources].flat().map(hashesOf), more])
  // The same inputs need no second clean run.
  const clean = new Map([[inputsWith([]), hashesOf(out)]])
  const again = async (...more) => {
    const stamps = stampsOf(out)
    const { work } = await succeed(["convert", ...[sources].flat(), "--out", out, ...flags, ...more])
    const written = writtenSince(stamps, out)
    const inputs = inputsWith(more)
    if (!clean.has(inputs)) clean.set(inputs, hashesOf(await converted(sources, ...flags, ...more)))
    expect(hashesOf(out)).toEqual(clean.get(inputs))
    return { written, redone: work.filter(({ units, cached }) => cached < units).map(({ step }) => step) }
  }
  return { out, again }
}

const all = () => Promise.all(DATASETS.map((name) => snapshot(name, FEW)))

it.each([[[]], [["--media", "pack"]]])(
  "does nothing when nothing changed, and rewrites nothing for a touch: %j",
  async (flags) => {
    const sources = await all()
    const { again } = await exported(sources, ...flags)
    expect(await again()).toEqual({ written: [], redone: [] })
    for (const source of sources) for (const path of filesOf(source)) utimesSync(join(source, path), 1e9, 1e9)
    expect(await again()).toEqual({ written: [], redone: ["rows", "media"] })
  },
)

it("rewrites at most three shards for an edited, an added and a removed row", async () => {
  const source = await snapshot("openvistool", { scale: 4 })
  const { out, again } = await exported(source, "--shard-size", "150kB")
  expect(manifestOf(out).shards.length).toBeGreaterThan(20)
  const changes = [
    (rows) => Object.assign(rows[9].messages.at(-1), { content: "Another answer." }),
    (rows) => rows.splice(3, 0, { ...rows[20], id: "added" }),
    (rows) => rows.splice(30, 1),
  ]
  for (const change of changes) {
    editLines(join(source, "data/chart.jsonl"), change)
    const shards = (await again()).written.filter((path) => /^(data|media)\//.test(path))
    expect([1, 2, 3]).toContain(shards.length)
  }
})

it("notices a changed image and a changed option, and removes what is no longer named", async () => {
  const source = await snapshot("openvistool", { scale: 0.5 })
  const { again } = await exported(source)
  const [first, , third] = readLines(join(source, "data/table.jsonl"))
  writeFileSync(join(source, first.images.at(-1)), readFileSync(join(source, third.images[0])))
  expect((await again()).redone).toEqual(["media", "write", "index"])
  expect((await again("--check-media", "decode")).redone).toEqual(["rows", "media"])
  for (const flags of [
    ["--format", "jsonl", "--split-by", "domain"],
    ["--to", "openvistool"],
    ["--media", "pack"],
    [],
  ]) {
    expect((await again(...flags)).redone).toContain("write")
  }
})

it("takes an archive again that was damaged and then downloaded afresh", async () => {
  const source = await snapshot("onesearch")
  const archive = join(
    source,
    filesOf(source).find((path) => /video-.*zip$/.test(path)),
  )
  const whole = readFileSync(archive)
  writeFileSync(
    archive,
    whole.map((byte, at) => (at % 500 === 499 && at < whole.length / 2 ? byte ^ 1 : byte)),
  )
  const { out, again } = await exported(source, "--max-rejects", "100%")
  expect(readLines(join(out, "rejects.jsonl"))).toContainEqual(expect.objectContaining({ code: "media-crc" }))
  writeFileSync(archive, whole)
  await again()
  expect(manifestOf(out).rows.rejected).toBe(0)
})

it("loses only time to a damaged or deleted cache, and restores deleted files", async () => {
  const cache = scratch("cache")
  const { out, again } = await exported(await all(), "--cache-dir", cache)
  const cached = readdirSync(cache, { recursive: true })
    .map((path) => join(cache, path))
    .filter((path) => statSync(path).isFile())
  for (const path of cached.filter((path) => path.includes("fragments")))
    writeFileSync(path, readFileSync(path).reverse())
  expect(await again()).toEqual({ written: [], redone: ["rows"] })
  for (const [index, path] of cached.entries()) writeFileSync(path, index % 2 ? "" : readFileSync(path).fill(32, 6, 9))
  expect((await again()).written).toEqual([])
  rmSync(cache, { recursive: true })
  expect((await again()).written).toEqual([])

  const lost = filesOf(out).filter(
    (path, index) => path.startsWith("data/") || (path.startsWith("media/") && index % 9 === 0),
  )
  for (const path of lost) rmSync(join(out, path))
  expect((await again()).written).toEqual(lost)
})
