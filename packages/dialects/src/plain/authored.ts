import { objectText } from "@trajmill/io/json/text"
import { inspectValue, isObject, parseJson } from "@trajmill/io/json/values"
import { BadRow } from "@trajmill/model/finding"
import { JsonSource, type PlainRowInput } from "@trajmill/model/plain"
import type { Draft } from "../dialect.ts"
import { asRowFault, Given } from "./given.ts"
import { readRow } from "./read.ts"

function printAuthored(value: unknown, field: string): string {
  if (value instanceof JsonSource) {
    asRowFault(() => parseJson(value.text), field)
    return value.text.trim()
  }
  if (Array.isArray(value)) return `[${Array.from(value, (item, at) => printAuthored(item, `${field}[${at}]`))}]`
  if (isObject(value)) {
    const members = Object.entries(value).filter(([, member]) => member !== undefined)
    return objectText(members.map(([key, member]) => [key, printAuthored(member, `${field}.${key}`)]))
  }
  if (typeof value === "bigint") return String(value)
  if (value === null || value === undefined) return "null"
  if (typeof value === "string" || typeof value === "boolean" || Number.isFinite(value) || value instanceof Date)
    return JSON.stringify(value)
  const what = typeof value === "number" ? value : `of the type ${Object(value).constructor?.name ?? typeof value}`
  throw new BadRow("json-invalid", `${field} is ${what}, which JSON cannot hold.`, field)
}

/** The draft of a plain row that a dialect built. `jsonSource` and bigints keep numbers exact. Throws `BadRow`. */
export function draftOfPlain(value: PlainRowInput): Draft {
  asRowFault(() => inspectValue(value))
  return readRow(new Given(value, { written: (part, { field }) => printAuthored(part, field) }))
}
