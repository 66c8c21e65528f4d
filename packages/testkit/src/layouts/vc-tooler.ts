import { join } from "node:path"
import { fileWriter, ParquetWriter, type SchemaElement } from "hyparquet-writer"
import { withParent } from "../files/output.ts"
import type { Job } from "./job.ts"
import { shareOf } from "./presets.ts"
import { rowInventor, type VcToolerRow } from "./vc-tooler-rows.ts"

const ROWS_PER_FILE = 1200
const COLUMNS = ["id", "messages", "images", "tools"] as const

const text = (name: string): SchemaElement => ({
  name,
  type: "BYTE_ARRAY",
  converted_type: "UTF8",
  repetition_type: "OPTIONAL",
})
const struct = (name: string, num_children: number): SchemaElement => ({
  name,
  num_children,
  repetition_type: "OPTIONAL",
})
const list = (name: string): SchemaElement[] => [
  { ...struct(name, 1), converted_type: "LIST" },
  { name: "list", num_children: 1, repetition_type: "REPEATED" },
]

const schema = (): SchemaElement[] => [
  { name: "schema", num_children: COLUMNS.length },
  { name: "id", type: "INT64", repetition_type: "OPTIONAL" },
  struct("messages", 2),
  ...list("role"),
  text("element"),
  ...list("content"),
  text("element"),
  ...list("images"),
  struct("element", 2),
  { name: "bytes", type: "BYTE_ARRAY", repetition_type: "OPTIONAL" },
  text("path"),
  text("tools"),
]

const columnsOf = (rows: readonly VcToolerRow[]) =>
  COLUMNS.map((name) => ({
    name,
    data: rows.map((row) => row[name]),
    // Looking for a dictionary among images is slow and finds nothing.
    ...(name === "images" && { encoding: "PLAIN" as const, statistics: false }),
  }))

export async function writeVcTooler(job: Job): Promise<number> {
  const { vcToolerRows, rowGroupRows } = job.plan
  const files = Math.max(2, Math.round(vcToolerRows / ROWS_PER_FILE))
  const padded = (n: number) => String(n).padStart(5, "0")
  const nextRow = rowInventor(job)
  for (let file = 0; file < files; file++) {
    const path = withParent(join(job.folder, `data/train-${padded(file)}-of-${padded(files)}.parquet`))
    const parquet = new ParquetWriter({ writer: fileWriter(path), schema: schema(), codec: "SNAPPY" })
    for (let left = shareOf(vcToolerRows, files, file); left > 0; left -= rowGroupRows) {
      const rows = await Promise.all(Array.from({ length: Math.min(left, rowGroupRows) }, nextRow))
      await parquet.write({ columnData: columnsOf(rows), rowGroupSize: rowGroupRows })
    }
    await parquet.finish()
  }
  return vcToolerRows
}
