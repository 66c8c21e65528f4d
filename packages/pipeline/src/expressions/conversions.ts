import { isUtf8 } from "node:buffer"
import { quote } from "@trajmill/model/finding"

// The library converts as JavaScript does, for which "" is 0, "0b11" is 3, and 30 February is in March.

/** Gives the value that a conversion is to get, and throws for one that CEL refuses. */
type Guard = (value: unknown) => unknown

const cannotConvert = (value: unknown, type: string): Error =>
  new Error(`${typeof value === "string" ? quote(value) : value} cannot be converted to ${type}`)

const INTEGER = /^[+-]?\d+$/
const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i
const NOT_FINITE = /^(?:[+-]?inf(?:inity)?|nan)$/i
const DURATION = /^[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)[a-zµ]+)+$/
const RFC_3339 = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:(\.\d{1,3})\d*)?(Z|[+-]\d\d:\d\d)$/

const wholeNumber =
  (type: string, isInRange: (value: number) => boolean): Guard =>
  (value) => {
    if (typeof value === "string" && !INTEGER.test(value)) throw cannotConvert(value, type)
    if (typeof value === "number" && !isInRange(value)) throw cannotConvert(value, type)
    return value
  }

function double(value: unknown): unknown {
  if (typeof value !== "string" || NOT_FINITE.test(value)) return value
  if (DECIMAL.test(value) && Number.isFinite(Number(value))) return value
  throw cannotConvert(value, "a double")
}

function string(value: unknown): unknown {
  if (value instanceof Uint8Array && !isUtf8(value)) throw new Error("the bytes are not UTF-8 text")
  return value
}

function duration(value: unknown): unknown {
  if (typeof value === "string" && !DURATION.test(value)) throw cannotConvert(value, "a duration")
  return value
}

/** A time without a zone would be read in the machine's own. */
function timestamp(value: unknown): unknown {
  if (typeof value !== "string") return value
  const [, time, milliseconds = "", zone] = RFC_3339.exec(value) ?? []
  const exists = time !== undefined && new Date(`${time}Z`).toJSON()?.startsWith(time)
  if (exists) return time + milliseconds + zone
  throw cannotConvert(value, 'a timestamp, which is written as "2025-01-31T12:00:00Z"')
}

/** By the name of the conversion. */
export const CONVERSION_GUARDS: Readonly<Record<string, Guard>> = {
  int: wholeNumber("an int", (value) => Math.abs(value) < 2 ** 63),
  uint: wholeNumber("a uint", (value) => value >= 0 && value < 2 ** 64),
  double,
  string,
  duration,
  timestamp,
}
