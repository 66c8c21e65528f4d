import { NO_VALUE } from "@trajmill/io/json/inferred"
import { memberTexts } from "@trajmill/io/json/text"
import { typedFromJson } from "@trajmill/io/json/to-columns"
import { isObject } from "@trajmill/io/json/values"
import type { Columns, ColumnType } from "@trajmill/io/tables/columns"
import type { TableRecord } from "@trajmill/io/tables/format"
import { quote } from "@trajmill/model/finding"
import type { ExportSettings, Table } from "../exporter.ts"
import { CONVERSATION_COLUMNS, isList, isStruct, writtenType } from "./own-columns.ts"

// The columns that the user adds to a trainer's records. A record merges with the trainer's, and a value replaces its.

const RESERVED = [...CONVERSATION_COLUMNS, "conversations", "system", "completion", "step"]

const memberOf = <A>(record: Readonly<Record<string, A>>, name: string) =>
  Object.hasOwn(record, name) ? record[name] : undefined

/** A record without members is fine where it merges with one that has some. */
function objectionAt(type: ColumnType, usual: ColumnType | undefined, path: string): string | undefined {
  if (isStruct(usual) && !isStruct(type) && type !== NO_VALUE)
    return `${quote(path)} is a record that the trainer reads. Set its members, as ${quote(`${path}.NAME`)}`
  if (isList(type)) return objectionAt(type.list, undefined, path)
  if (!isStruct(type)) return undefined
  if (!isStruct(usual) && Object.keys(type.struct).length === 0)
    return `${quote(path)} is an empty record, which Parquet cannot hold. Give it a member, as ${quote(`${path}.unused: ""`)}`
  return Object.entries(type.struct)
    .map(([name, member]) =>
      objectionAt(member, isStruct(usual) ? memberOf(usual.struct, name) : undefined, `${path}.${name}`),
    )
    .find((found) => found !== undefined)
}

/** Why a table that has the `usual` columns cannot take these. */
export function objectionToAdded(added: Columns, usual: Columns): string | undefined {
  return Object.entries(added)
    .map(([name, type]) =>
      RESERVED.includes(name)
        ? `${quote(name)} is part of the conversation, which only --transform can change`
        : objectionAt(type, memberOf(usual, name), name),
    )
    .find((found) => found !== undefined)
}

function mergedColumns(usual: Columns, added: Columns): Columns {
  const merged = Object.entries(added).map(([name, type]) => {
    const own = memberOf(usual, name)
    return [
      name,
      isStruct(own) && isStruct(type)
        ? { struct: mergedColumns(own.struct, type.struct) }
        : writtenType(type, own, name),
    ]
  })
  return { ...usual, ...Object.fromEntries(merged) }
}

/** A table's columns, with those that were added. */
export const columnsWithAdded = (table: Table, settings: ExportSettings): Columns =>
  settings.addedColumns ? mergedColumns(table.columns(settings), settings.addedColumns) : table.columns(settings)

/** `json` is what was added to this row. */
export function withAdded(record: TableRecord, json: string, added: Columns): TableRecord {
  const members = Array.from(memberTexts(json), ([name, text]) => {
    const type = memberOf(added, name) ?? NO_VALUE
    const own = memberOf(record, name)
    if (!(isStruct(type) && isObject(own))) return [name, typedFromJson(text, type)]
    return [name, text === "null" ? own : withAdded(own, text, type.struct)]
  })
  return { ...record, ...Object.fromEntries(members) }
}
