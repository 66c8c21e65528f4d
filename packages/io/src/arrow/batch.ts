import type { DataType, Field } from "apache-arrow"
import type { RecordBatch } from "apache-arrow/ipc/metadata/message"
import { inflateLz4Frame } from "../compression/lz4.ts"
import { loadZstd } from "../compression/zstd.ts"
import { Refusal } from "../errors.ts"
import { tooManyValues } from "../json/text.ts"
import { asBuffer } from "../json/values.ts"
import { dayOf, decimalOf, textOf, timeOf } from "../records/typed.ts"
import { arrow } from "./library.ts"
import { refuseLargeBatch } from "./messages.ts"

// The library's vectors trust a file's offsets and text, and round its times. These readers check each read:
// one that leaves its buffer throws a RangeError.

export type ValueAt = (index: number) => unknown

const NOT_COMPRESSED = -1
const INLINE_BYTES = 12

function within(bytes: Buffer, start: number, end: number) {
  if (start >= 0 && start <= end && end <= bytes.length) return bytes.subarray(start, end)
  throw new RangeError("a value lies outside its buffer")
}

export async function buffersOf({ buffers, compression }: RecordBatch, body: Buffer): Promise<Buffer[]> {
  const stored = buffers.map(({ offset, length }) => within(body, offset, offset + length))
  if (!compression) return stored
  const inflate = compression.type === arrow.CompressionType.ZSTD ? await loadZstd() : inflateLz4Frame
  const lengths = stored.map((bytes) => (bytes.length === 0 ? 0 : Number(bytes.readBigInt64LE(0))))
  refuseLargeBatch(lengths.reduce((sum, length) => sum + Math.abs(length), 0))
  return stored.map((bytes, index) => {
    const length = lengths[index] as number
    if (length === NOT_COMPRESSED) return bytes.subarray(8)
    const inflated = length === 0 ? Buffer.alloc(0) : asBuffer(inflate(bytes.subarray(8), length))
    if (inflated.length !== length) throw new Error("a buffer is not as long as its batch says")
    return inflated
  })
}

function integerAt(bytes: Buffer, bits: number, signed = true): (index: number) => number | bigint {
  const width = bits / 8
  if (bits === 64) return (index) => (signed ? bytes.readBigInt64LE(index * 8) : bytes.readBigUInt64LE(index * 8))
  return (index) => (signed ? bytes.readIntLE(index * width, width) : bytes.readUIntLE(index * width, width))
}

const bitAt = (bytes: Buffer, index: number) => (bytes.readUInt8(index >> 3) & (1 << (index & 7))) !== 0

/** The reader of a type whose values lie side by side in one buffer. */
function fixedWidth(type: DataType, bytes: Buffer): ValueAt | undefined {
  const is = arrow.DataType
  const slice = (width: number, index: number) => within(bytes, index * width, (index + 1) * width)
  if (is.isBool(type)) return (index) => bitAt(bytes, index)
  if (is.isInt(type)) return integerAt(bytes, type.bitWidth, type.isSigned)
  if (is.isTime(type)) return integerAt(bytes, type.bitWidth)
  if (is.isDuration(type)) return integerAt(bytes, 64)
  if (is.isFixedSizeBinary(type)) return (index) => slice(type.byteWidth, index)
  if (is.isTimestamp(type)) return (index) => timeOf(bytes.readBigInt64LE(index * 8), type.unit * 3, !!type.timezone)
  if (is.isDate(type)) {
    if (type.unit === arrow.DateUnit.DAY) return (index) => dayOf(bytes.readInt32LE(index * 4))
    return (index) => dayOf(Number(bytes.readBigInt64LE(index * 8)) / 86_400_000)
  }
  if (is.isDecimal(type)) {
    return (index) => decimalOf(Uint8Array.from(slice(type.bitWidth / 8, index)).reverse(), type.precision, type.scale)
  }
  if (!is.isFloat(type)) return undefined
  if (type.precision === arrow.Precision.DOUBLE) return (index) => bytes.readDoubleLE(index * 8)
  if (type.precision === arrow.Precision.SINGLE) return (index) => bytes.readFloatLE(index * 4)
  return (index) => arrow.util.uint16ToFloat64(bytes.readUInt16LE(index * 2))
}

/** Takes a batch's nodes and buffers in the order in which the format lays out the fields. */
export class BatchReader {
  private readonly taken = { nodes: 0, buffers: 0, variadic: 0 }

  constructor(
    private readonly header: RecordBatch,
    private readonly buffers: ReadonlyArray<Buffer>,
    private readonly dictionaries: ReadonlyMap<number, ValueAt>,
    /** How many more values the record in hand may have. */
    private readonly allowance: { values: number },
  ) {}

  struct(fields: ReadonlyArray<Field>): ValueAt {
    const members = fields.map((field) => [field.name, this.column(field.type)] as const)
    return (index) => Object.fromEntries(members.map(([name, valueAt]) => [name, valueAt(index)]))
  }

  column(type: DataType): ValueAt {
    const node = this.header.nodes[this.taken.nodes++]
    if (!node) throw new Error("a batch lacks a column")
    const isNull = arrow.DataType.isNull(type)
    const validity = isNull ? undefined : this.buffer()
    const valueAt = isNull ? () => null : this.values(type)
    return (index) => {
      if (!(index >= 0 && index < node.length)) throw new RangeError("a value lies outside its column")
      if (--this.allowance.values < 0) throw tooManyValues()
      return validity && node.nullCount > 0 && !bitAt(validity, index) ? null : valueAt(index)
    }
  }

  private buffer() {
    const bytes = this.buffers[this.taken.buffers++]
    if (!bytes) throw new Error("a batch lacks a buffer")
    return bytes
  }

  private spans(large: boolean) {
    const offsetAt = integerAt(this.buffer(), large ? 64 : 32)
    return (index: number) => [Number(offsetAt(index)), Number(offsetAt(index + 1))] as const
  }

  private list(type: DataType, spanAt: (index: number) => readonly [number, number]) {
    const itemAt = this.column((type.children[0] as Field).type)
    return (index: number) => {
      const [start, end] = spanAt(index)
      if (end < start) throw new RangeError("a list ends before it starts")
      const items = []
      for (let at = start; at < end; at++) items.push(itemAt(at))
      return items
    }
  }

  private bytes(large: boolean) {
    const [spanAt, data] = [this.spans(large), this.buffer()]
    return (index: number) => within(data, ...spanAt(index))
  }

  private views() {
    const views = this.buffer()
    const data: Buffer[] = []
    for (let left = this.header.variadicBufferCounts[this.taken.variadic++] ?? 0; left > 0; left--) {
      data.push(this.buffer())
    }
    return (index: number) => {
      const at = index * 16
      const length = views.readInt32LE(at)
      if (length <= INLINE_BYTES) return within(views, at + 4, at + 4 + length)
      const start = views.readInt32LE(at + 12)
      return within(data[views.readInt32LE(at + 8)] ?? Buffer.alloc(0), start, start + length)
    }
  }

  private values(type: DataType): ValueAt {
    const is = arrow.DataType
    const text = (bytesAt: (index: number) => Buffer) => (index: number) => textOf(bytesAt(index))
    if (is.isUtf8(type) || is.isLargeUtf8(type)) return text(this.bytes(is.isLargeUtf8(type)))
    if (is.isBinary(type) || is.isLargeBinary(type)) return this.bytes(is.isLargeBinary(type))
    if (is.isUtf8View(type)) return text(this.views())
    if (is.isBinaryView(type)) return this.views()
    if (is.isStruct(type)) return this.struct(type.children)
    if (is.isList(type) || is.isLargeList(type)) return this.list(type, this.spans(is.isLargeList(type)))
    if (is.isFixedSizeList(type)) return this.list(type, (at) => [at * type.listSize, (at + 1) * type.listSize])
    if (is.isMap(type)) {
      const entriesAt = this.list(type, this.spans(false))
      return (index) => Object.fromEntries(entriesAt(index).map((entry) => Object.values(entry as object)))
    }
    if (is.isDictionary(type)) {
      const keyAt = integerAt(this.buffer(), type.indices.bitWidth, type.indices.isSigned)
      const entryAt = this.dictionaries.get(type.id)
      if (!entryAt) throw new Error("a dictionary is missing")
      return (index) => entryAt(Number(keyAt(index)))
    }
    const valueAt = is.isUnion(type) ? undefined : fixedWidth(type, this.buffer())
    if (valueAt) return valueAt
    throw new Refusal(`has a column of type ${arrow.Type[type.typeId]}, which is not read. Drop it, or cast it.`)
  }
}
