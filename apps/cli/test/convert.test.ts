import { existsSync, readFileSync, renameSync, statSync, symlinkSync } from "node:fs"
import { dirname, join } from "node:path"
import { inspect } from "node:util"
import { DATASETS } from "@trajmill/testkit/snapshots"
import { beforeAll, describe, expect, it } from "vitest"
import { parse } from "yaml"
import {
  convertedOn,
  editLines,
  filesOf,
  hashesOf,
  manifestOf,
  readLines,
  readTable,
  rowsOf,
  scratch,
  sha256,
  snapshot,
  succeed,
  trajmill,
  writeFile,
  writeLines,
} from "./helpers.ts"
import { converted } from "./in-process.ts"

let sources
beforeAll(async () => {
  sources = await Promise.all(DATASETS.map((name) => snapshot(name)))
})

const chat = (text, others = {}) => ({
  ...others,
  messages: [
    { role: "user", content: text },
    { role: "assistant", content: "Yes." },
  ],
})

describe("a canonical dataset", () => {
  it("has every row once, each content once, and every reference in order", async () => {
    const out = scratch()
    const report = await succeed(["convert", ...sources, "--out", out])
    expect(report.rows).toMatchObject({ read: 116, written: 116, rejected: 0, filtered: 0 })
    const rows = new Map((await rowsOf(out)).map((row) => [row.id, row]))
    expect(rows.size).toBe(116)
    expect(rows.has("vc-tooler/9007199254740993")).toBe(true)
    for (const row of readLines(join(sources[0], "data/chart.jsonl"))) {
      const hashes = row.images.map((path) => sha256(readFileSync(join(sources[0], path))))
      expect(rows.get(`openvistool/${row.id}`).media.map((item) => item.sha256)).toEqual(hashes)
    }

    const references = [...rows.values()].flatMap((row) => row.media)
    const stored = Object.entries(hashesOf(join(out, "media")))
    expect(stored.map(([, hash]) => hash)).toEqual([...new Set(references.map((item) => item.sha256))].sort())
    for (const [path, hash] of stored) expect(path).toMatch(new RegExp(`^${hash.slice(0, 2)}/${hash}\\.`))
    const storedBytes = stored.reduce((sum, [path]) => sum + statSync(join(out, "media", path)).size, 0)
    expect(report.media.savedBytes).toBe(references.reduce((sum, item) => sum + Number(item.bytes), 0) - storedBytes)
    expect(report.media.savedBytes).toBeGreaterThan(0)
    expect(readFileSync(join(out, "rejects.jsonl"), "utf8")).toBe("")
  })

  it("has the same bytes whatever the workers, and no path of this machine", async () => {
    const [one, three] = [await convertedOn(1, sources), await convertedOn(3, sources)]
    expect(hashesOf(three)).toEqual(hashesOf(one))
    for (const path of filesOf(one)) expect(readFileSync(join(one, path), "latin1")).not.toContain("trajmill-test-")
    // Parquet's pages are compressed.
    expect(inspect(await rowsOf(one), { depth: null, maxArrayLength: null, maxStringLength: null })).not.toContain(
      "trajmill-test-",
    )
  })

  it.each(["parquet", "jsonl"])("is split into %s shards within the size, which the card lists", async (format) => {
    const out = await converted(sources, "--split-by", "domain,modality", "--shard-size", "120kB", "--format", format)
    const { shards } = manifestOf(out)
    expect(shards.map(({ path }) => path).sort()).toEqual(filesOf(out).filter((path) => path.startsWith("data/")))
    expect(shards.length).toBeGreaterThan(new Set(shards.map(({ partition }) => partition)).size)
    for (const { path, bytes, rows, sha256: hash } of shards) {
      const records = await readTable(join(out, path))
      expect([records.length, sha256(readFileSync(join(out, path)))]).toEqual([rows, hash])
      expect(bytes).toBeLessThanOrEqual(120_000)
      for (const row of records)
        expect(dirname(path)).toBe(`data/${row.domain.toLowerCase().replaceAll(" ", "_")}/${row.modality}`)
    }
    const { configs } = parse(readFileSync(join(out, "README.md"), "utf8").split(/^---$/m)[1])
    const [joined, ...named] = configs
    expect(joined.data_files).toEqual([{ split: "train", path: shards.map(({ path }) => path) }])
    const listed = named.flatMap(({ config_name, data_files }) => data_files[0].path.map((path) => [config_name, path]))
    expect(listed).toEqual(shards.map(({ partition, path }) => [partition, path]))
  })
})

describe("a dataset's own layout", () => {
  const ways = [
    ["--split-by", "modality,domain", "--shard-size", "60kB"],
    ["--format", "jsonl", "--media", "pack", "--shard-size", "200kB"],
    ["--format", "arrow", "--media", "embed", "--split-by", "none"],
    ["--media", "reference"],
  ]
  const tablesOf = async (root) => {
    const paths = filesOf(root).filter((path) => /^(data\/|evgr_gt\/|train\.)/.test(path))
    return Object.fromEntries(await Promise.all(paths.map(async (path) => [path, await readTable(join(root, path))])))
  }

  let directOneSearch
  beforeAll(async () => {
    directOneSearch = hashesOf(await converted(sources[DATASETS.indexOf("onesearch")]))
  })

  it.each(ways.map((flags) => [flags]))("comes back equal through %j", async (flags) => {
    const between = await converted(sources, ...flags)
    for (const [index, name] of DATASETS.entries()) {
      const [source, restored] = [sources[index], await converted(between, "--to", name)]
      expect(await tablesOf(restored)).toEqual(await tablesOf(source))
      const loose = Object.entries(hashesOf(source)).filter(([path]) => /^(images|metadata)\//.test(path))
      expect(hashesOf(restored)).toMatchObject(Object.fromEntries(loose))
      if (name === "onesearch") expect(hashesOf(await converted(restored))).toEqual(directOneSearch)
    }
  })

  it("is refused for rows of another dataset", async () => {
    const { status, stderr } = await trajmill(["convert", sources[0], "--to", "onesearch", "--out", scratch()])
    expect([status, stderr]).toEqual([2, expect.stringContaining("there are none in openvistool")])
  })
})

describe("referenced media", () => {
  it("is found after a move with --media-root, and checked against its hash", async () => {
    const source = await snapshot("openvistool")
    const expected = hashesOf(join(await converted(source), "media"))
    const referring = await converted(source, "--media", "reference")
    expect(existsSync(join(referring, "media"))).toBe(false)
    const moved = scratch("moved")
    renameSync(source, moved)
    expect((await trajmill(["convert", referring, "--out", scratch()])).stderr).toContain(
      "--media-root openvistool=PATH",
    )
    expect(hashesOf(join(await converted(referring, "--media-root", `openvistool=${moved}`), "media"))).toEqual(
      expected,
    )

    const [first, second] = readLines(join(moved, "data/table.jsonl"))
    writeFile(join(moved, first.images[0]), readFileSync(join(moved, second.images.at(-1))))
    const { stdout } = await trajmill(["validate", referring, "--media-root", `openvistool=${moved}`])
    expect(stdout).toContain("media-hash-mismatch")
  })
})

describe("bad rows", () => {
  it("cost only themselves, and validate finds the same", async () => {
    const source = await snapshot("openvistool")
    editLines(join(source, "data/chart.jsonl"), (rows) => {
      rows[1].images[0] = "images/absent.png"
      rows[4].id = rows[3].id
    })
    const out = await converted(source, "--max-rejects", "2")
    const rejects = readLines(join(out, "rejects.jsonl"))
    expect(rejects).toMatchObject([
      { code: "media-missing", source: "openvistool", file: "data/chart.jsonl", row: 2 },
      { code: "id-repeated", row: 5, message: expect.stringContaining("row 4") },
    ])
    expect(manifestOf(out).rows).toMatchObject({ read: 60, written: 58, rejected: 2 })
    const used = new Set((await rowsOf(out)).flatMap((row) => row.media.map((item) => item.sha256)))
    expect(filesOf(join(out, "media"))).toHaveLength(used.size)

    const validation = await trajmill(["validate", source, "--json"])
    expect(validation.status).toBe(1)
    expect(JSON.parse(validation.stdout).findings.filter(({ severity }) => severity === "error")).toEqual(rejects)
  })

  it("fail the gate of their own source, before any media is copied", async () => {
    const small = writeLines(scratch("mine.jsonl"), [chat("Fine?"), { messages: "none" }])
    const out = scratch()
    const { status, stderr } = await trajmill(["convert", sources[2], small, "--out", out, "--max-rejects", "10%"])
    expect([status, stderr]).toEqual([1, expect.stringContaining("mine: 1 of 2 rows rejected")])
    expect(filesOf(out)).toEqual([])
    expect(readLines(join(out, ".trajmill/rejects.jsonl"))).toMatchObject([{ source: "mine", row: 2 }])
  })
})

it("names a source by its file or as given, and a row without an id by its number", async () => {
  const file = writeLines(scratch("mine.jsonl"), [chat("One?"), chat("Two?", { id: "b" }), chat("Three?")])
  const ids = (await rowsOf(await converted([file, `again=${file}`]))).map(({ id }) => id)
  expect(ids).toEqual(["again/1", "again/b", "again/3", "mine/1", "mine/b", "mine/3"])
})

describe("wrong usage", () => {
  it.each([
    [["--to", "ms-swfit"], 'Did you mean "ms-swift"'],
    [["--shard-size", "big"], "--shard-size"],
    [["--workers", "0"], "--workers"],
    [["--split-by", "source,colour"], "colour"],
    [["--media", "embed", "--format", "jsonl"], "--format parquet"],
    [["--media-root", "nobody=/tmp"], "nobody"],
    [["--shard-sise", "1MB"], "--shard-size"],
  ])("%j exits with 2", async (flags, said) => {
    const out = scratch()
    const { status, stdout, stderr } = await trajmill(["convert", sources[0], "--out", out, ...flags])
    expect([status, stdout, stderr, existsSync(out)]).toEqual([2, "", expect.stringContaining(said), false])
  })

  it("covers two sources of one name, and an output that is its own source", async () => {
    expect((await trajmill(["convert", sources[0], sources[0], "--out", scratch()])).status).toBe(2)
    const [out, alias] = [await converted(sources[1]), scratch("alias")]
    symlinkSync(out, alias)
    expect(await trajmill(["convert", out, "--out", alias])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`is a source, and lies in ${alias}`),
    })
  })
})

it("runs the demo, and each command that it suggests next", async () => {
  const cwd = dirname(scratch())
  const { status, stdout } = await trajmill(["demo"], { cwd, env: { npm_lifecycle_event: "" } })
  expect([status, stdout]).toEqual([0, expect.stringContaining("Wrote 116 rows")])
  const suggested = [...stdout.matchAll(/^ {2}trajmill (?!view)(.*)$/gm)].map(([, words]) => words.split(" "))
  expect(suggested.length).toBeGreaterThan(1)
  for (const words of suggested) expect((await trajmill(words, { cwd })).status, words.join(" ")).toBe(0)
})
