import { copyRange } from "../storage/writing.ts"
import { type Columns, type ColumnType, IMAGE_COLUMNS } from "../tables/columns.ts"
import type { TableFormat, TableRecord } from "../tables/format.ts"
import { NO_VALUE, typeOfJson, widest } from "./inferred.ts"
import { oneLine, withoutSeparators } from "./text.ts"
import { printJson } from "./values.ts"

/** A `json` column of this name holds an object whose members are written as the record's own. */
export const SPREAD = "..."

export function printValue(value: unknown, type: ColumnType): string {
  if (value === null || value === undefined) return "null"
  if (type === "string") return JSON.stringify(value)
  if (type === "json") return oneLine(value as string)
  // Readers infer a column's type from its first rows.
  if (type === "float64" && Number.isSafeInteger(value)) return `${value}.0`
  if (type === "image") return printRecord(value as TableRecord, IMAGE_COLUMNS)
  if (typeof type === "string") return printJson(value)
  if ("struct" in type) return printRecord(value as TableRecord, type.struct)
  return `[${(value as unknown[]).map((item) => printValue(item, type.list)).join(",")}]`
}

/** A member that is undefined is left out; null is written. */
export function printRecord(record: TableRecord, columns: Columns): string {
  const members: string[] = []
  for (const name in columns) {
    const value = record[name]
    if (value === undefined) continue
    if (name !== SPREAD) members.push(`${JSON.stringify(name)}:${printValue(value, columns[name] as ColumnType)}`)
    else if (value !== null) members.push(oneLine(value as string).slice(1, -1))
  }
  return `{${members.filter((member) => member !== "").join(",")}}`
}

// A record is weighed and then written, and printing it twice would double the cost.
let last: { record: TableRecord; line: string } | undefined

function lineOf(record: TableRecord, columns: Columns) {
  if (last?.record !== record) last = { record, line: withoutSeparators(`${printRecord(record, columns)}\n`) }
  return last.line
}

export const jsonlFormat: TableFormat = {
  extension: "jsonl",
  weigh: (record, columns) => Buffer.byteLength(lineOf(record, columns)),
  overhead: () => 0,
  async open(sink, columns) {
    // Before version 4.7 `datasets` has no type for any JSON, so it must be told the shape that the values had.
    const open = Object.keys(columns).filter((name) => columns[name] === "json" && name !== SPREAD)
    const found = Object.fromEntries(open.map((name) => [name, NO_VALUE]))
    const previous: Record<string, unknown> = {}
    return {
      add(record) {
        for (const name of open) {
          const text = record[name]
          if (typeof text !== "string" || text === previous[name] || found[name] === "json") continue
          found[name] = widest(found[name] as ColumnType, typeOfJson(JSON.parse(text)))
          previous[name] = text
        }
        return sink.write(lineOf(record, columns))
      },
      end: async () => found,
    }
  },
  join: async (sink) => ({ add: (part) => copyRange(part, sink), async end() {} }),
}
