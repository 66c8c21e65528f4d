import type { Data, DataType, Field } from "apache-arrow"
import { unreadable } from "../errors.ts"
import { LIMITS } from "../limits.ts"
import { type Container, type RecordBatch, wholeFile } from "../records/container.ts"
import type { ByteSource } from "../storage/storage.ts"
import type { Columns, ColumnType } from "../tables/columns.ts"
import { requireDistinct, typedRecord } from "../typed/values.ts"
import { loadColumns } from "./batch.ts"
import { arrow } from "./library.ts"
import { openIpc } from "./messages.ts"
import { structReader, type ValueAt, valueReader } from "./values.ts"

const BATCH_ROWS = 64
const BATCH_VALUES = 1 << 18

/** What has no column type of its own, such as a map or a time, is `json`. */
function typeOf(type: DataType): ColumnType {
  const is = arrow.DataType
  if (is.isDictionary(type)) return typeOf(type.dictionary)
  if (is.isUtf8(type) || is.isLargeUtf8(type) || is.isUtf8View(type) || is.isNull(type)) return "string"
  if (is.isBinary(type) || is.isLargeBinary(type) || is.isBinaryView(type)) return "binary"
  if (is.isInt(type) && (type.isSigned || type.bitWidth < 64)) return "int64"
  if (is.isFloat(type)) return "float64"
  if (is.isBool(type)) return "bool"
  if (is.isList(type) || is.isLargeList(type) || is.isFixedSizeList(type)) return { list: typeOf(type.valueType) }
  return is.isStruct(type) ? { struct: columnsOf(type.children) } : "json"
}

function columnsOf(fields: ReadonlyArray<Field>): Columns {
  requireDistinct(fields.map(({ name }) => name))
  return Object.fromEntries(fields.map((field) => [field.name, typeOf(field.type)]))
}

async function* batchesOf(source: ByteSource): AsyncGenerator<RecordBatch> {
  const { schema, messages } = await openIpc(source)
  if (Object.keys(columnsOf(schema.fields)).length === 0) return
  const dictionaries = new Map<number, ValueAt>()
  const types = schema.fields.map(({ type }) => type)
  const sizes = new Map<number, number>()
  const reading = { dictionaries, valuesLeft: 0 }
  for await (const { message, body } of messages) {
    if (message.isDictionaryBatch()) {
      const { id, data, isDelta } = message.header()
      const [entries] = await loadColumns(data, body, [schema.dictionaries.get(id) as DataType])
      const added = valueReader(entries as Data, reading)
      const [earlier = added, before = 0] = isDelta ? [dictionaries.get(id), sizes.get(id)] : []
      dictionaries.set(id, (index) => (index < before ? earlier(index) : added(index - before)))
      sizes.set(id, before + data.length)
      continue
    }
    if (!message.isRecordBatch()) throw new Error("a message is neither a batch nor a dictionary")
    const header = message.header()
    if (header.length !== header.nodes[0]?.length) throw new Error("its row counts disagree")
    const rowAt = structReader(schema.fields, await loadColumns(header, body, types), reading)
    for (let row = 0; row < header.length; ) {
      const records = []
      for (let values = 0; row < header.length && records.length < BATCH_ROWS && values < BATCH_VALUES; row++) {
        reading.valuesLeft = LIMITS.recordValues
        records.push(typedRecord(() => rowAt(row)))
        values += LIMITS.recordValues - reading.valuesLeft
      }
      yield { records, lines: 0 }
    }
  }
}

export const arrowIpc: Container = {
  slices: wholeFile,
  async *read(source) {
    try {
      yield* batchesOf(source)
    } catch (cause) {
      throw unreadable(source.name, "Arrow", cause)
    }
  },
  async columns(source) {
    try {
      return columnsOf((await openIpc(source)).schema.fields)
    } catch (cause) {
      throw unreadable(source.name, "Arrow", cause)
    }
  },
}
