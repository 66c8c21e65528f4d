import { isObject } from "@trajmill/io/json/values"
import type { SourceRecord } from "@trajmill/io/records/container"
import { Fields } from "../fields.ts"
import type { Mapping } from "../mapping.ts"
import { memberAt } from "./row-reading.ts"

/** Anything longer is the row's own text, and no name that rows share. */
const LONGEST_VALUE = 80

/** What a record has under `split`, or where a mapping says. It stays among the row's unknown keys. */
export function splitColumnOf(record: SourceRecord, mapping: Mapping | undefined): string | undefined {
  if (!isObject(record.value) || mapping?.split === null) return undefined
  const value = mapping?.split ? memberAt(Fields.of(record), mapping.split)?.value : record.value.split
  return typeof value === "string" && value !== "" && value.length <= LONGEST_VALUE ? value : undefined
}
