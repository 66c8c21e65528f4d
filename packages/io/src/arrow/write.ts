import { copyRange } from "../storage/writing.ts"
import { JSON_EXTENSION, schemaMetadata } from "../tables/arrow-metadata.ts"
import { columnarSizes, groupedWriter, membersOf } from "../tables/columnar.ts"
import { type Columns, type ColumnType, IMAGE_COLUMNS } from "../tables/columns.ts"
import type { TableFormat, TableRecord } from "../tables/format.ts"
import { arrow } from "./library.ts"

const LEAVES = {
  string: arrow.Utf8,
  json: arrow.Utf8,
  binary: arrow.Binary,
  int64: arrow.Int64,
  float64: arrow.Float64,
  bool: arrow.Bool,
} as const

function typeOf(type: ColumnType): arrow.DataType {
  if (type === "image") return new arrow.Struct(fieldsOf(IMAGE_COLUMNS))
  if (typeof type === "string") return new LEAVES[type]()
  return "list" in type ? new arrow.List(fieldOf("item", type.list)) : new arrow.Struct(fieldsOf(type.struct))
}

const fieldOf = (name: string, type: ColumnType) =>
  new arrow.Field(name, typeOf(type), true, type === "json" ? new Map(JSON_EXTENSION) : null)
const fieldsOf = (columns: Columns) => Object.entries(columns).map(([name, type]) => fieldOf(name, type))

/** A function that gives a value the form that a builder needs: every member present, and each int64 a bigint. */
function normaliser(type: ColumnType): (value: unknown) => unknown {
  if (type === "int64") return (value) => (value === null || value === undefined ? null : BigInt(value as number))
  if (typeof type === "object" && "list" in type) {
    const item = normaliser(type.list)
    return (value) => (value as unknown[] | null | undefined)?.map(item) ?? null
  }
  const members = Object.entries(membersOf(type) ?? {}).map(([name, member]) => [name, normaliser(member)] as const)
  if (members.length === 0) return (value) => value ?? null
  return (value) => {
    if (value === null || value === undefined) return null
    const record: Record<string, unknown> = {}
    for (const [name, normalise] of members) record[name] = normalise((value as TableRecord)[name])
    return record
  }
}

/** Hands over what has been written so far; the library's own writers keep it all, or queue it without bound. */
class DrainedWriter extends arrow.RecordBatchStreamWriter {
  private chunks: Uint8Array[] = []

  protected override _write(chunk: Uint8Array) {
    this.chunks.push(arrow.util.toUint8Array(chunk))
    this._position += chunk.byteLength
    return this
  }

  drain() {
    return this.chunks.splice(0)
  }
}

/** A message starts with a marker and the length of its header. With a length of 0, it ends the stream. */
const PREFIX_BYTES = 8
const END_OF_STREAM = Uint8Array.of(0xff, 0xff, 0xff, 0xff, 0, 0, 0, 0)

/** The IPC stream format, which is the one that `datasets` reads and writes. */
export const arrowFormat: TableFormat = {
  extension: "arrow",
  ...columnarSizes,
  async open(sink, columns) {
    const schema = new arrow.Schema(fieldsOf(columns), new Map(schemaMetadata(columns)))
    const writer = new DrainedWriter().reset(undefined, schema)
    const normalise = normaliser({ struct: columns })
    const drain = async () => {
      for (const chunk of writer.drain()) await sink.write(chunk)
    }
    const group: TableRecord[] = []
    return groupedWriter({
      add: (record) => group.push(record),
      async endGroup() {
        const builder = arrow.makeBuilder({ type: new arrow.Struct(schema.fields), nullValues: [null, undefined] })
        for (const record of group.splice(0)) builder.append(normalise(record) as never)
        writer.write(new arrow.RecordBatch(schema, builder.finish().flush()))
        await drain()
      },
      async end() {
        writer.finish()
        await drain()
      },
    })
  },
  join: async (sink) => ({
    async add(part) {
      const schemaBytes = PREFIX_BYTES + (await part.read(0, PREFIX_BYTES)).readUInt32LE(4)
      await copyRange(part, sink, sink.bytes === 0 ? 0 : schemaBytes, part.size - PREFIX_BYTES)
    },
    end: () => sink.write(END_OF_STREAM),
  }),
}
