import { elementTexts, memberTexts, objectText } from "@trajmill/io/json/text"
import { printTyped } from "@trajmill/io/json/values"

// Between JSON text and the values of CEL, in which an int is a bigint and a double is a number.

/** A key that is null counts as absent, because a typed file gives every row every key. */
export function fromJson(json: string): unknown {
  if (json[0] === "[") return elementTexts(json).map(fromJson)
  if (json[0] === "{") {
    const members = new Map<string, unknown>()
    for (const [key, member] of memberTexts(json)) if (member !== "null") members.set(key, fromJson(member))
    return members
  }
  return /^-?\d+$/.test(json) ? BigInt(json) : JSON.parse(json)
}

/** Throws for a value that JSON has no form for. */
export function toJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(toJson).join(",")}]`
  if (typeof value === "number" && !Number.isFinite(value)) throw new Error(`it gives ${value}`)
  if (typeof value !== "object" || value === null) return printTyped(value)
  if (!(value instanceof Map || [Object.prototype, null].includes(Object.getPrototypeOf(value))))
    throw new Error("its value is not text, a number, true or false, a list or a map")
  const members: [unknown, unknown][] = value instanceof Map ? [...value] : Object.entries(value)
  return objectText(members.map(([key, member]) => [String(key), toJson(member)]))
}
