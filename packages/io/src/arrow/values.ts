import type { Data, Field } from "apache-arrow"
import { Refusal } from "../errors.ts"
import { tooManyValues } from "../json/text.ts"
import { dayOf, decimalOf, textOf, timeOf } from "../typed/values.ts"
import { within } from "./batch.ts"
import { arrow, getters } from "./library.ts"

// The library's getters clip bad offsets, replace invalid UTF-8 and round times, so we read from its arrays.

export type ValueAt = (index: number) => unknown

interface Reading {
  readonly dictionaries: ReadonlyMap<number, ValueAt>
  /** How many more values the record in hand may have. */
  valuesLeft: number
}

const is = arrow.DataType
const INLINE_BYTES = 12

export function structReader(fields: ReadonlyArray<Field>, columns: ReadonlyArray<Data>, reading: Reading): ValueAt {
  const members = fields.map(({ name }, at) => [name, valueReader(columns[at] as Data, reading)] as const)
  // A copy of this already has each key, so that one named __proto__ is assigned like any other.
  const blank: Record<string, unknown> = Object.fromEntries(members)
  return (index) => {
    const struct = { ...blank }
    for (const [name, valueAt] of members) struct[name] = valueAt(index)
    return struct
  }
}

export function valueReader(data: Data, reading: Reading): ValueAt {
  const valueAt = nonNullReader(data, reading)
  const { length, nullCount, nullBitmap } = data
  if (nullCount > 0 && nullBitmap?.length * 8 < length) throw new RangeError("a column's nulls lie outside its buffer")
  return (index) => {
    if (!(index >= 0 && index < length)) throw new RangeError("a value lies outside its column")
    if (--reading.valuesLeft < 0) throw tooManyValues()
    return nullCount === 0 || data.getValid(index) ? valueAt(index) : null
  }
}

function nonNullReader(data: Data, reading: Reading): ValueAt {
  const { type, values, valueOffsets, stride, children } = data
  const offsetAt = (index: number) => (valueOffsets ? Number(valueOffsets[index]) : index * stride)
  const bytesAt = (index: number) => within(values, offsetAt(index), offsetAt(index + 1))
  if (is.isNull(type)) return () => null
  if (is.isUtf8(type) || is.isLargeUtf8(type)) return (index) => textOf(bytesAt(index))
  if (is.isBinary(type) || is.isLargeBinary(type) || is.isFixedSizeBinary(type)) return bytesAt
  if (is.isUtf8View(type)) return (index) => textOf(viewAt(data, index))
  if (is.isBinaryView(type)) return (index) => viewAt(data, index)
  if (is.isStruct(type)) return structReader(type.children, children, reading)
  if (is.isList(type) || is.isLargeList(type) || is.isFixedSizeList(type) || is.isMap(type)) {
    const itemAt = valueReader(children[0] as Data, reading)
    return (index) => {
      const start = offsetAt(index)
      const end = offsetAt(index + 1)
      if (!(start <= end)) throw new RangeError("a list ends before it starts")
      const items = []
      for (let at = start; at < end; at++) items.push(itemAt(at))
      return is.isMap(type) ? Object.fromEntries(items.map((entry) => Object.values(entry as object))) : items
    }
  }
  if (is.isUnion(type) || is.isInterval(type)) {
    throw new Refusal(`has a column of type ${arrow.Type[type.typeId]}, which is not read. Drop it, or cast it.`)
  }
  if (values.length * (is.isBool(type) ? 8 : 1) < data.length * stride) throw new RangeError("a column is cut short")
  if (is.isTimestamp(type)) return (index) => timeOf(values[index], type.unit * 3, !!type.timezone)
  if (is.isDate(type)) return (index) => dayOf(Number(values[index]) / (type.unit === arrow.DateUnit.DAY ? 1 : 864e5))
  if (is.isDecimal(type)) {
    const bytes = arrow.util.toUint8Array(values)
    const width = type.bitWidth / 8
    const bigEndianAt = (index: number) => within(bytes, index * width, (index + 1) * width).toReversed()
    return (index) => decimalOf(bigEndianAt(index), type.precision, type.scale)
  }
  if (is.isDictionary(type)) {
    const entryAt = reading.dictionaries.get(type.id)
    if (!entryAt) throw new Error("a dictionary is missing")
    return (index) => entryAt(Number(values[index]))
  }
  if (!(is.isBool(type) || is.isFloat(type))) return (index) => values[index]
  // A `Vector` would do this too, but keeps its batch in memory until a full garbage collection.
  const get = getters.getVisitFn(data)
  return (index) => get(data, index)
}

function viewAt({ values, variadicBuffers }: Data, index: number): Buffer {
  const view = within(values, index * 16, (index + 1) * 16)
  const length = view.readInt32LE(0)
  const buffer = view.readInt32LE(8)
  const start = view.readInt32LE(12)
  if (length <= INLINE_BYTES) return within(view, 4, 4 + length)
  return within(variadicBuffers[buffer] ?? Buffer.alloc(0), start, start + length)
}
