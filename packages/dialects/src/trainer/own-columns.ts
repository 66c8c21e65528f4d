import { NO_VALUE, typeOfText } from "@trajmill/io/json/inferred"
import { elementTexts, memberTexts, replaceStrings } from "@trajmill/io/json/text"
import { typedFromJson } from "@trajmill/io/json/to-columns"
import { printValue, SPREAD } from "@trajmill/io/json/write"
import type { Columns, ColumnType } from "@trajmill/io/tables/columns"
import type { TableRecord } from "@trajmill/io/tables/format"
import { quote } from "@trajmill/model/finding"
import type { Kind, Trajectory } from "@trajmill/model/trajectory"
import { answerJson } from "../conversation/accepted-answers.ts"
import { noteDroppedKeys } from "../conversation/turn-keys.ts"
import type { OwnColumns, RenderContext, Table } from "../exporter.ts"
import type { TrainerContext } from "./changes.ts"
import { JUDGE_COLUMNS, judgeFields } from "./judge.ts"

// The columns that a trainer's own rows bring. They go back where that trainer reads them, with their types.

export const isStruct = (type: ColumnType | undefined): type is { struct: Columns } =>
  typeof type === "object" && "struct" in type
export const isList = (type: ColumnType | undefined): type is { list: ColumnType } =>
  typeof type === "object" && "list" in type

/** The type that is written. Where no row has a value it is the usual one. Parquet holds no record without members. */
export function writtenType(found: ColumnType, usual: ColumnType | undefined, name: string): ColumnType | undefined {
  if (found === NO_VALUE) return usual ?? (name === "bytes" ? "binary" : "string")
  if (found === "json") return "string"
  if (isList(found)) {
    const item = writtenType(found.list, isList(usual) ? usual.list : undefined, "")
    return item && { list: item }
  }
  if (!isStruct(found)) return found
  const struct = writtenColumns(found.struct, isStruct(usual) ? usual.struct : {})
  return Object.keys(struct).length > 0 ? { struct } : undefined
}

const writtenColumns = (found: Columns, usual: Columns): Columns =>
  Object.fromEntries(
    Object.entries(found).flatMap(([name, type]) => {
      const written = writtenType(type, Object.hasOwn(usual, name) ? usual[name] : undefined, name)
      return written ? [[name, written]] : []
    }),
  )

function typedValue(json: string, type: ColumnType, path: string, context: TrainerContext): unknown {
  if (json === "null") return null
  if (type === "json") {
    context.changed(
      "column-as-text",
      `Rows disagree on the type of ${quote(path)}, so all but its strings are JSON text.`,
      [path],
    )
    return json[0] === '"' ? JSON.parse(json) : json
  }
  if (typeof type === "string") return typedFromJson(json, type)
  if (writtenType(type, undefined, "") === undefined && json !== "[]") noteDroppedKeys([path], context)
  if ("list" in type) return elementTexts(json).map((item) => typedValue(item, type.list, path, context))
  return typedValues(memberTexts(json), type.struct, `${path}.`, context)
}

const typedValues = (members: ReadonlyMap<string, string>, types: Columns, prefix: string, context: TrainerContext) =>
  Object.fromEntries(
    Array.from(members, ([name, json]) => [name, typedValue(json, types[name] as ColumnType, prefix + name, context)]),
  )

/** The types of one row's own columns. */
export const typesOfOwn = (own: OwnColumns, row: Trajectory, context: RenderContext): Columns =>
  Object.fromEntries(Array.from(own.of(row, context), ([name, json]) => [name, typeOfText(json)]))

/** A table with its rows' own columns, once their types are in the settings. */
export const withOwnColumns = (kind: Kind, own: OwnColumns, table: Table): Table => ({
  ...table,
  columns(settings) {
    const usual = table.columns(settings)
    return { ...usual, ...writtenColumns(settings.ownColumns?.[kind] ?? {}, usual) }
  },
  async render(row, context) {
    const records = await table.render(row, context)
    const types = context.settings.ownColumns?.[kind]
    if (!types) return records
    const values = typedValues(own.of(row, context), types, "", context)
    return records.map((record) => ({ ...record, ...values }))
  },
})

/** The members of a row's unknown keys, in which each path of the row's media leads to the stored file. */
export function withStoredPaths(extra: string | null | undefined, { media }: Trajectory, context: TrainerContext) {
  const byPath = new Map(media.map((item) => [item.path, item]))
  const stored = (text: string) => {
    const scheme = text.startsWith("file://") && !byPath.has(text) ? "file://" : ""
    const item = byPath.get(text.slice(scheme.length))
    if (item && context.settings.media !== "files")
      context.changed(
        "path-not-stored",
        `A column names ${quote(text)}, which is no file in this export. Use --media files.`,
      )
    if (!item || context.settings.media !== "files") return undefined
    const path = context.pathOf(item)
    return path.startsWith("/") ? scheme + path : path
  }
  const members = memberTexts(replaceStrings(extra ?? "{}", stored))
  for (const name of CONVERSATION_COLUMNS) members.delete(name)
  return members
}

/** These hold the conversation, whatever else a source had under their names. */
export const CONVERSATION_COLUMNS = ["id", "messages", "prompt", "images", "videos", "video_fps", "tools", SPREAD]

/** Some of a record's columns as JSON. */
export const printedColumns = (record: TableRecord, columns: Columns): Map<string, string> =>
  new Map(Object.entries(columns).map(([name, type]) => [name, printValue(record[name], type)]))

/** The keys with these names, of a trajectory. */
export const trainingColumns = (names: ReadonlyArray<string>): OwnColumns => ({
  trait: "training-columns",
  of: ({ extra }) => new Map([...memberTexts(extra ?? "{}")].filter(([name]) => names.includes(name))),
})

/** For a trainer that hands each column to the reward functions: the keys of tasks that were written for it. */
export const rewardColumns = (
  isOwn: (row: Trajectory) => boolean,
  alsoOfOthers: ReadonlyArray<string> = [],
): OwnColumns => ({
  trait: "task-columns",
  of(row, context) {
    const columns = printedColumns(judgeFields(row, context), JUDGE_COLUMNS).set("solution", answerJson(row.targets))
    for (const [name, json] of withStoredPaths(row.targets?.extra, row, context))
      if (name !== "solution" && (isOwn(row) || alsoOfOthers.includes(name))) columns.set(name, json)
    return columns
  },
})
