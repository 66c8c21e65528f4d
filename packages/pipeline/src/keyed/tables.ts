import { PackedTexts } from "@trajmill/engine/packed-texts"
import { memberTexts, objectText } from "@trajmill/io/json/text"
import { isObject, printTyped } from "@trajmill/io/json/values"
import { recordsOf } from "@trajmill/io/open/containers"
import type { ByteSource } from "@trajmill/io/storage/storage"
import { quote } from "@trajmill/model/finding"
import { type OpenFile, textOf } from "./keyed-file.ts"

/** A table with an `id` column. Only the columns that were asked for are held. */
export interface KeyedTable {
  readonly ids: PackedTexts
  readonly columns: ReadonlyArray<string>
  /** The record of the id with this number, as JSON. */
  recordAt(number: number): string
  /** For a sheet's column that has numbers and is text, the cell that makes it so. */
  whyText?(column: string): string | undefined
}

const ID = "id"

function addId(ids: PackedTexts, id: string | undefined, place: string) {
  if (!id) throw new Error(`${place} has no ${ID}`)
  ids.add(id)
}

/** pandas writes NaN where a number is missing. */
const typedMembers = (record: Readonly<Record<string, unknown>>) =>
  new Map(Object.entries(record).map(([name, value]) => [name, Number.isNaN(value) ? "null" : printTyped(value)]))

async function readRecords(source: ByteSource, isWanted: (column: string) => boolean): Promise<KeyedTable> {
  const ids = new PackedTexts()
  const records = new PackedTexts()
  const columns = new Set<string>()
  for await (const { value, text, line, damage } of recordsOf(source)) {
    const place = line ? `line ${line}` : `record ${ids.length + 1}`
    if (!isObject(value)) throw new Error(`${place}: ${damage?.message ?? "is not an object"}`)
    const members = text === undefined ? typedMembers(value) : memberTexts(text.trim())
    const id = members.get(ID) ?? ""
    addId(ids, id[0] === '"' ? JSON.parse(id) : /^(-?\d+)(?:\.0)?$/.exec(id)?.[1], place)
    for (const name of members.keys()) columns.add(name)
    records.add(objectText([...members].filter(([name]) => isWanted(name))))
  }
  return { ids, columns: [...columns], recordAt: (number) => records.get(number) }
}

/** Undefined if no line near the top is a header with an id. */
export async function readIfTable(
  { source, start, hasRecords }: OpenFile,
  wanted?: ReadonlyArray<string>,
): Promise<KeyedTable | undefined> {
  const isWanted = (column: string) => wanted?.includes(column) ?? true
  if (hasRecords) return readRecords(source, isWanted)
  const [{ findHeader, sheetRows }, { ColumnSurvey }] = await Promise.all([
    import("@trajmill/io/csv/sheet"),
    import("@trajmill/io/csv/cell-types"),
  ])
  const header = findHeader(start, ID)
  if (!header) return undefined
  const names = header.names.map((name) => (name.toLowerCase() === ID ? ID : name))
  const twice = names.find((name, at) => name !== "" && (name === ID || isWanted(name)) && names.indexOf(name) !== at)
  if (twice) throw new Error(`has two columns named ${quote(twice)}`)

  const idAt = names.indexOf(ID)
  const columns = names.flatMap((name, at) =>
    name === "" || at === idAt ? [] : [{ name, at, survey: new ColumnSurvey(name) }],
  )
  const kept = columns.filter(({ name }) => isWanted(name))
  const ids = new PackedTexts()
  const cells = new PackedTexts()
  for await (const { cells: record, row, misfit } of sheetRows(textOf(source), header, true)) {
    if (misfit) throw new Error(`row ${row} ${misfit}`)
    addId(ids, record[idAt], `row ${row}`)
    for (const { at, survey } of columns) survey.add(record[at] ?? "", row)
    for (const { at } of kept) cells.add(record[at] ?? "")
  }
  const surveys = columns.map(({ survey }) => survey)
  const readers = kept.map(({ name, survey }) => [name, survey.reader(surveys, header.separator)] as const)
  return {
    ids,
    columns: names.filter((name) => name !== ""),
    recordAt: (number) =>
      objectText([
        ...(isWanted(ID) ? [[ID, JSON.stringify(ids.get(number))] as const] : []),
        ...readers.map(([name, read], at) => [name, read(cells.get(number * kept.length + at))] as const),
      ]),
    whyText: (column) => kept.find(({ name }) => name === column)?.survey.whyText,
  }
}

export async function readTable(file: OpenFile, wanted: ReadonlyArray<string> | undefined): Promise<KeyedTable> {
  const table = await readIfTable(file, wanted)
  if (table) return table
  const [first = ""] = file.start.trim().split(/[\r\n]/)
  throw new Error(`has no header with a column named ${quote(ID)}. It begins with ${quote(first.slice(0, 80))}`)
}
