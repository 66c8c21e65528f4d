import { createHash } from "node:crypto"
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { asyncBufferFromFile, parquetReadObjects } from "hyparquet"
import { afterAll, describe, expect, test } from "vitest"
import { DATASETS, type DatasetName, type SnapshotOptions, writeSnapshot } from "../src/snapshots.ts"

const scratch = mkdtempSync(join(tmpdir(), "trajmill-testkit-"))
afterAll(() => rmSync(scratch, { recursive: true }))

async function write(name: DatasetName, options?: SnapshotOptions) {
  const folder = mkdtempSync(join(scratch, name))
  return { folder, ...(await writeSnapshot(name, folder, options)) }
}

function hashes(folder: string): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) =>
    statSync(join(folder, file)).isFile(),
  )
  const hash = (file: string) =>
    createHash("sha256")
      .update(readFileSync(join(folder, file)))
      .digest("hex")
  return Object.fromEntries(files.map((file) => [file, hash(file)]))
}

async function rowsByFile(folder: string): Promise<Record<string, number>> {
  const count = async (path: string) =>
    path.endsWith(".parquet")
      ? (await parquetReadObjects({ file: await asyncBufferFromFile(path), columns: ["id"] })).length
      : readFileSync(path, "utf8").trimEnd().split("\n").length
  const files = readdirSync(join(folder, "data"))
  return Object.fromEntries(
    await Promise.all(files.map(async (file) => [file, await count(join(folder, "data", file))])),
  )
}

const SMALL_ROWS = {
  openvistool: {
    "chart.jsonl": 19,
    "gui_grounding.jsonl": 15,
    "table.jsonl": 6,
    "web_to_html.jsonl": 15,
    "visual_search.jsonl": 5,
  },
  "vc-tooler": { "train-00000-of-00002.parquet": 20, "train-00001-of-00002.parquet": 20 },
  onesearch: { "single_image.jsonl": 6, "multi_image.jsonl": 5, "video.jsonl": 5 },
}

describe.each(DATASETS)("%s", (name) => {
  test("the small preset holds its rows, and reports their number", async () => {
    const { folder, rows } = await write(name)
    expect(await rowsByFile(folder)).toEqual(SMALL_ROWS[name])
    expect(rows).toBe(Object.values(SMALL_ROWS[name]).reduce((sum, count) => sum + count))
  })

  test.each<SnapshotOptions>([{ preset: "small" }, { preset: "counts", scale: 0.002 }])(
    "the seed decides every byte of $preset",
    async (options) => {
      const withSeed = async (seed: number) => hashes((await write(name, { ...options, seed })).folder)
      const first = await withSeed(1)
      expect(await withSeed(1)).toEqual(first)
      expect(await withSeed(2)).not.toEqual(first)
    },
  )
})

test("no two files of a large preset are equal", async () => {
  const { folder, rows } = await write("openvistool", { preset: "bench", scale: 0.01 })
  const all = Object.values(hashes(folder))
  expect(rows).toBe(20)
  expect(all.length).toBeGreaterThan(rows)
  expect(new Set(all).size).toBe(all.length)
})
