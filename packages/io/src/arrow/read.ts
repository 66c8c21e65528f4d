import { unreadable } from "../errors.ts"
import { type Container, wholeFile } from "../records/container.ts"
import { typedRecord } from "../records/typed.ts"
import { chunksOf } from "../storage/reading.ts"
import type { ByteSource } from "../storage/storage.ts"
import type { Columns, ColumnType } from "../tables/columns.ts"
import { arrow } from "./library.ts"

const BATCH_ROWS = 64
const FILE_MAGIC = "ARROW1\0\0"
const END_OF_STREAM = Buffer.from([255, 255, 255, 255, 0, 0, 0, 0])

/** The file format is a stream between a magic number and a footer, so both are read as streams. */
async function openStream(source: ByteSource) {
  const isFile = (await source.read(0, 8)).toString("latin1") === FILE_MAGIC
  // The reader takes a stream that stops between two batches for a whole one.
  const tail = await source.read(source.size - 8, 8)
  if (isFile ? !tail.includes("ARROW1") : !tail.equals(END_OF_STREAM)) throw new Error("it has no end marker")
  return (await arrow.RecordBatchReader.from(chunksOf(source, isFile ? 8 : 0))).open()
}

function plain(value: unknown): unknown {
  if (value instanceof arrow.Vector) return Array.from(value, plain)
  if (!(value instanceof arrow.StructRow || value instanceof arrow.MapRow)) return value
  return Object.fromEntries(Array.from(value as Iterable<[string, unknown]>, ([key, member]) => [key, plain(member)]))
}

function typeOf(type: arrow.DataType): ColumnType {
  const { DataType } = arrow
  if (DataType.isUtf8(type) || DataType.isLargeUtf8(type)) return "string"
  if (DataType.isBinary(type) || DataType.isLargeBinary(type)) return "binary"
  if (DataType.isInt(type) && (type.isSigned || type.bitWidth < 64)) return "int64"
  if (DataType.isFloat(type)) return "float64"
  if (DataType.isBool(type)) return "bool"
  if (DataType.isList(type)) return { list: typeOf(type.valueType) }
  return DataType.isStruct(type) ? { struct: columnsOf(type.children) } : "json"
}

const columnsOf = (fields: ReadonlyArray<arrow.Field>): Columns =>
  Object.fromEntries(fields.map((field) => [field.name, typeOf(field.type)]))

export const arrowIpc: Container = {
  slices: wholeFile,
  async *read(source) {
    try {
      for await (const batch of await openStream(source)) {
        for (let start = 0; start < batch.numRows; start += BATCH_ROWS) {
          const rows = batch.slice(start, start + BATCH_ROWS)
          yield { records: Array.from(rows, (row) => typedRecord(plain(row))), lines: 0 }
        }
      }
    } catch (cause) {
      throw unreadable(source.name, "Arrow", cause)
    }
  },
  async columns(source) {
    try {
      const reader = await openStream(source)
      const columns = columnsOf(reader.schema.fields)
      await reader.cancel()
      return columns
    } catch (cause) {
      throw unreadable(source.name, "Arrow", cause)
    }
  },
}
