import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { parquetWriteBuffer } from "hyparquet-writer"
import { afterAll, expect, it } from "vitest"
import { RecordCursor } from "../src/open/cursor.ts"
import { Storages } from "../src/open/storages.ts"
import { withSource } from "../src/storage/storage.ts"

const folder = mkdtempSync(join(tmpdir(), "trajmill-cursor-"))
afterAll(() => rmSync(folder, { recursive: true }))

const rows = Array.from({ length: 2000 }, (_, at) => ({
  text: at % 7 === 0 ? null : `${at} `.repeat(1200),
  list: at % 5 === 0 ? null : Array.from({ length: at % 4 }, (_, item) => (item === 1 ? null : `${at}.${item}`)),
}))
const optional = { repetition_type: "OPTIONAL" }
const text = { ...optional, type: "BYTE_ARRAY", converted_type: "UTF8" }
const files = {
  "rows.jsonl": () => rows.map((row) => `${JSON.stringify(row)}\n\n`).join(""),
  "rows.parquet": () =>
    Buffer.from(
      parquetWriteBuffer({
        columnData: ["text", "list"].map((name) => ({ name, data: rows.map((row) => row[name]) })),
        schema: [
          { name: "root", num_children: 2 },
          { name: "text", ...text },
          { name: "list", ...optional, converted_type: "LIST", num_children: 1 },
          { name: "list", repetition_type: "REPEATED", num_children: 1 },
          { name: "element", ...text },
        ],
        rowGroupSize: 700,
      }),
    ),
}

it.each(Object.keys(files))("finds the records of %s in any order", async (name) => {
  writeFileSync(join(folder, name), files[name]())
  const storages = new Storages()
  await withSource(await storages.open(await storages.resolve(folder)), name, async (source) => {
    const cursor = new RecordCursor(source)
    for (const row of [1999, 2000, 2001, 1, 1, 700, 701, 1404, 1403, 3, 1950, 699, 702]) {
      const value = (await cursor.at(row))?.value
      expect(value && { text: value.text ?? null, list: value.list ?? null }, `row ${row}`).toEqual(rows[row - 1])
    }
  })
})
