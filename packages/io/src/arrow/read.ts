import type { Data, DataType, Field } from "apache-arrow"
import type { RecordBatch as BatchHeader } from "apache-arrow/ipc/metadata/message"
import { unreadable } from "../errors.ts"
import { LIMITS } from "../limits.ts"
import type { Container, RecordBatch, Slice } from "../records/container.ts"
import { inShares } from "../records/container.ts"
import type { ByteSource } from "../storage/storage.ts"
import type { Columns, ColumnType } from "../tables/columns.ts"
import { requireDistinct, typedRecord } from "../typed/values.ts"
import { loadColumns } from "./batch.ts"
import { arrow } from "./library.ts"
import { openIpc } from "./messages.ts"
import { readShare } from "./share.ts"
import { structReader, type ValueAt, valueReader } from "./values.ts"

const OVERSIZED_BATCH_BYTES = 128 << 20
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

const SLICE_BYTES = 8 << 20

/** A compressed buffer must be inflated whole, and a view can point anywhere. */
const canShare = (header: BatchHeader) => !header.compression && header.variadicBufferCounts.length === 0

/** A slice is a run of batches, or a share of the rows of one large batch. `also` has the dictionaries that it needs. */
async function slicesOf(source: ByteSource): Promise<Slice[]> {
  const slices: Slice[] = []
  let dictionaries: { readonly id: number; readonly offset: number }[] = []
  let open: Slice | undefined
  for await (const { message, offset, end } of (await openIpc(source)).messages()) {
    if (message.isDictionaryBatch()) {
      const { id, isDelta } = message.header()
      dictionaries = [...dictionaries.filter((earlier) => isDelta || earlier.id !== id), { id, offset }]
      open = undefined
      continue
    }
    if (!message.isRecordBatch()) throw new Error("a message is neither a batch nor a dictionary")
    const header = message.header()
    const bytes = end - offset
    const also = open?.also ?? dictionaries.map(({ offset }) => offset)
    const shares = canShare(header) ? Math.min(header.length, Math.floor(bytes / SLICE_BYTES)) : 1
    if (shares > 1) {
      slices.push(...inShares({ start: offset, end, bytes, also }, header.length, shares))
      open = undefined
      continue
    }
    const start = open?.end === offset && open.bytes < SLICE_BYTES ? (slices.pop() as Slice).start : offset
    open = { start, end, bytes: end - start, also, oversized: bytes > OVERSIZED_BATCH_BYTES }
    slices.push(open)
  }
  return slices
}

async function* batchesOf(source: ByteSource, { start, end, also = [], share }: Slice): AsyncGenerator<RecordBatch> {
  const { schema, messageAt } = await openIpc(source)
  if (Object.keys(columnsOf(schema.fields)).length === 0) return
  const dictionaries = new Map<number, ValueAt>()
  const types = schema.fields.map(({ type }) => type)
  const sizes = new Map<number, number>()
  const reading = { dictionaries, valuesLeft: 0 }
  for (let at = start, next = 0; at < end; next++) {
    const { message, bodyStart, end: bodyEnd } = await messageAt(also[next] ?? at)
    if (next >= also.length) at = bodyEnd
    const isShared = share !== undefined && message.isRecordBatch()
    const body = isShared ? Buffer.alloc(message.bodyLength) : await source.read(bodyStart, message.bodyLength)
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
    const columns = await loadColumns(header, body, types)
    if (share) await readShare(source, bodyStart, body, columns, share)
    const rowAt = structReader(schema.fields, columns, reading)
    const [first, rows] = share ?? [0, header.length]
    for (let row = first; row < rows; ) {
      const records = []
      for (let values = 0; row < rows && records.length < BATCH_ROWS && values < BATCH_VALUES; row++) {
        reading.valuesLeft = LIMITS.recordValues
        records.push(typedRecord(() => rowAt(row)))
        values += LIMITS.recordValues - reading.valuesLeft
      }
      yield { records, lines: 0 }
    }
  }
}

export const arrowIpc: Container = {
  slices: (source) => slicesOf(source).catch((cause) => Promise.reject(unreadable(source.name, "Arrow", cause))),
  async *read(source, slice) {
    try {
      yield* batchesOf(source, slice)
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
