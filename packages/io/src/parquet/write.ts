import type { SchemaElement } from "hyparquet"
import { ByteWriter, ParquetWriter } from "hyparquet-writer"
import { compressSync } from "snappy"
import { columnarSizes, groupedWriter, leavesOf, normaliser } from "../tables/columnar.ts"
import { type Columns, type ColumnType, IMAGE_COLUMNS } from "../tables/columns.ts"
import { featuresJson } from "../tables/features.ts"
import type { TableFormat } from "../tables/format.ts"

const LEAVES = {
  string: { type: "BYTE_ARRAY", converted_type: "UTF8", logical_type: { type: "STRING" } },
  json: { type: "BYTE_ARRAY", logical_type: { type: "JSON" } },
  binary: { type: "BYTE_ARRAY" },
  int64: { type: "INT64" },
  float64: { type: "DOUBLE" },
  bool: { type: "BOOLEAN" },
} as const

// `datasets` applies a declared feature only if the field is nullable all the way down.
function elementsOf(name: string, type: ColumnType): SchemaElement[] {
  const field = { name, repetition_type: "OPTIONAL" } as const
  if (type === "image") return elementsOf(name, { struct: IMAGE_COLUMNS })
  if (typeof type === "string") return [{ ...field, ...LEAVES[type] }]
  if ("struct" in type) return [{ ...field, num_children: Object.keys(type.struct).length }, ...fieldsOf(type.struct)]
  return [
    { ...field, converted_type: "LIST", logical_type: { type: "LIST" }, num_children: 1 },
    { name: "list", repetition_type: "REPEATED", num_children: 1 },
    ...elementsOf("element", type.list),
  ]
}

const fieldsOf = (columns: Columns) => Object.entries(columns).flatMap(([name, type]) => elementsOf(name, type))

// Media is compressed already, and never repeats enough for a dictionary.
const BLOBS = { codec: "UNCOMPRESSED", encoding: "PLAIN" } as const

export const parquetFormat: TableFormat = {
  extension: "parquet",
  ...columnarSizes,
  async open(sink, columns) {
    const bytes = new ByteWriter(1 << 20)
    const writer = new ParquetWriter({
      writer: bytes,
      schema: [{ name: "schema", num_children: Object.keys(columns).length }, ...fieldsOf(columns)],
      compressors: { SNAPPY: (page) => compressSync(page, { copyOutputData: true }) },
      statistics: false,
      kvMetadata: [{ key: "huggingface", value: featuresJson(columns) }],
      createdBy: "trajmill",
    })
    const drain = async () => {
      await sink.write(bytes.getBytes())
      bytes.index = 0
    }
    const fields = Object.entries(columns).map(([name, type]) => ({
      name,
      normalise: normaliser(type),
      options: leavesOf(type).includes("binary") ? BLOBS : {},
    }))
    return groupedWriter(
      async (group) => {
        const columnData = fields.map(({ name, normalise, options }) => ({
          name,
          data: group.map((record) => normalise(record[name])),
          ...options,
        }))
        await writer.write({ columnData, rowGroupSize: group.length })
        await drain()
      },
      async () => {
        // Older readers need the converted type. Given it any sooner, the writer would print the text as JSON again.
        for (const element of writer.schema) if (element.logical_type?.type === "JSON") element.converted_type = "JSON"
        await writer.finish()
        await drain()
      },
    )
  },
}
