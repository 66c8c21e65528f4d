import { cpSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { expect, it } from "vitest"
import { hashesOf, manifestOf, readLines, rowsOf, scratch, succeed, trajmill, writeFile } from "./helpers.ts"
import { converted } from "./in-process.ts"

// Each fixture was written by the release that brought its format version, and is never written again.
const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url))

const byId = (rows) => rows.toSorted((a, b) => (a.id < b.id ? -1 : 1))

it.each(["format-1/files", "format-1/pack", "format-1/embed"])("opens %s whole", async (name) => {
  expect(await succeed(["verify", fixture(name), "--full"])).toMatchObject({ ok: true })
  const again = await converted(fixture(name), "--format", "jsonl")
  expect(byId(await rowsOf(again))).toMatchObject(byId(readLines(fixture("format-1/rows.jsonl"))))
  expect(hashesOf(join(again, "media"))).toEqual(hashesOf(fixture("format-1/files/media")))
  expect((await succeed(["diff", fixture(name), again])).rows).toMatchObject({ added: [], removed: [], changed: [] })
  expect((await succeed(["stats", fixture(name)])).rows).toBe(manifestOf(again).rows.written)
})

it("writes a layout back from format 1, with its attachment", async () => {
  const restored = await converted(fixture("format-1/files"), "--to", "openvistool")
  expect(readFileSync(join(restored, "metadata/tools.json"))).toEqual(
    readFileSync(fixture("format-1/files/sources/2002da91-0026a7fb.bin")),
  )
  const expected = readLines(fixture("format-1/rows.jsonl")).filter(({ source }) => source === "openvistool")
  expect(byId(await rowsOf(await converted(restored, "--format", "jsonl")))).toMatchObject(byId(expected))
})

it("opens format 2 whole, with its pair", async () => {
  expect(await succeed(["verify", fixture("format-2/files"), "--full"])).toMatchObject({ ok: true })
  const again = await converted(fixture("format-2/files"), "--format", "jsonl")
  const expected = byId(readLines(fixture("format-2/rows.jsonl")))
  expect(expected.map(({ kind }) => kind)).toEqual(["pair", "trajectory"])
  expect(byId(await rowsOf(again))).toMatchObject(expected)
  expect(hashesOf(join(again, "media"))).toEqual(hashesOf(fixture("format-2/files/media")))
})

it("refuses a newer format by name, as a source and as an output", async () => {
  const newer = scratch()
  cpSync(fixture("format-1/pack"), newer, { recursive: true })
  writeFile(join(newer, "manifest.json"), JSON.stringify({ ...manifestOf(newer), formatVersion: 99 }))
  for (const words of [
    ["verify", newer],
    ["convert", newer, "--out", scratch()],
    ["convert", fixture("format-1/files"), "--out", newer],
  ]) {
    expect(await trajmill(words)).toMatchObject({
      status: 3,
      stderr: expect.stringContaining("newer format version 99"),
    })
  }
})
