import type { ParquetParsers, SchemaElement } from "hyparquet"
import { DEFAULT_PARSERS } from "hyparquet/src/convert.js"
import { dayOf, decimalOf, textOf, timeOf } from "../typed/values.ts"

export const parsersFor = (utc: boolean): ParquetParsers => ({
  ...DEFAULT_PARSERS,
  stringFromBytes: textOf,
  jsonFromBytes: textOf,
  dateFromDays: dayOf,
  timestampFromMilliseconds: (ticks) => timeOf(ticks, 3, utc),
  timestampFromMicroseconds: (ticks) => timeOf(ticks, 6, utc),
  timestampFromNanoseconds: (ticks) => timeOf(ticks, 9, utc),
})

interface Reading {
  /** What hyparquet is told that the column is. */
  readonly element: SchemaElement
  readonly parsers: ParquetParsers
  readonly finish?: (value: number | bigint | Uint8Array) => unknown
}

/** How to get a leaf column's exact values. hyparquet alone would round decimals and times. */
export function readingOf(element: SchemaElement): Reading {
  const { converted_type: converted, logical_type: logical } = element
  const parsers = parsersFor(logical?.type === "TIMESTAMP" ? logical.isAdjustedToUTC : element.type !== "INT96")
  if (converted === "ENUM") return { element: { ...element, converted_type: "UTF8" }, parsers }
  if (converted !== "DECIMAL" && logical?.type !== "DECIMAL") return { element, parsers }
  const { precision = 0, scale = 0 } = logical?.type === "DECIMAL" ? logical : element
  return {
    element: { ...element, converted_type: undefined, logical_type: undefined },
    parsers,
    finish: (value) => decimalOf(typeof value === "number" ? BigInt(value) : value, precision, scale),
  }
}
