import { CsvError } from "csv-parse"
import { Damage, Refusal, unreadable } from "../errors.ts"
import { unpackedChunks } from "../json/gzip.ts"
import { objectText } from "../json/text.ts"
import { VISUAL_FILE } from "../media/file-names.ts"
import { type Container, type RecordBatch, type SourceRecord, wholeFile } from "../records/container.ts"
import type { ByteSource } from "../storage/storage.ts"
import { guessHeader, type Header, type SheetRow, sheetRows } from "./sheet.ts"

// A CSV or TSV file as a source of rows. Its cells are what a model is trained on, so none is respelled: unlike a
// joined table's, a cell such as 1,250 or None stays as it was written.

const START_CHARACTERS = 1 << 16
const LONGEST_NAME = 150
const BATCH_CHARACTERS = 1 << 16
/** The first rows decide which columns hold numbers. */
const SURVEYED = { rows: 1000, characters: 1 << 20 }

const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d{1,2})?$/
const QUOTED_NAME = /'([^'\\]+)'|"([^"\\]+)"/g

async function* textOf(source: ByteSource): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true })
  for await (const chunk of unpackedChunks(source)) yield decoder.decode(chunk, { stream: true })
  yield decoder.decode()
}

async function headerOf(source: ByteSource): Promise<Header | undefined> {
  let start = ""
  for await (const piece of textOf(source)) {
    start += piece
    if (start.length >= START_CHARACTERS) break
  }
  const header = guessHeader(start.slice(0, START_CHARACTERS))
  if (header?.names.some(({ length }) => length > LONGEST_NAME))
    throw new Refusal(
      'has text where its header should be. Add a first line that names the columns, as "question,answer".',
    )
  const twice = header?.names.find((name, at, names) => name !== "" && names.indexOf(name) !== at)
  if (twice) throw new Refusal(`has two columns named ${JSON.stringify(twice)}. Rename one, or add a header.`)
  return header
}

/** The files of a cell such as `['a.png', 'b.png']`, which is how pandas writes a list. */
function filesIn(cell: string): string[] | undefined {
  if (cell[0] !== "[" || !/^\[[\s,]*\]$/.test(cell.replace(QUOTED_NAME, ""))) return undefined
  const names = Array.from(cell.matchAll(QUOTED_NAME), ([, single, double]) => (single ?? double) as string)
  return names.length > 0 && names.every((name) => VISUAL_FILE.test(name)) ? names : undefined
}

type CellKind = "number" | "files" | "text"

function kindOfColumn(rows: ReadonlyArray<SheetRow>, at: number): CellKind {
  const cells = rows.flatMap(({ cells, misfit }) => (misfit ? [] : cells[at] || []))
  if (cells.every((cell) => JSON_NUMBER.test(cell))) return cells.length > 0 ? "number" : "text"
  return cells.some(filesIn) ? "files" : "text"
}

function cellValue(cell: string, kind: CellKind): unknown {
  if (cell === "") return null
  if (kind === "number") return JSON_NUMBER.test(cell) ? Number(cell) : cell
  return (kind === "files" && cell === "[]" ? [] : filesIn(cell)) ?? cell
}

function recordOf({ cells, row, misfit }: SheetRow, { names }: Header, kinds: ReadonlyArray<CellKind>): SourceRecord {
  const isShort = names.some((name, at) => name !== "" && at >= cells.length)
  const problem = isShort
    ? `has ${cells.length} of the header's ${names.length} cells. Text with a line break needs quotes.`
    : misfit
  if (problem) return { value: undefined, damage: new Damage("row-shape", `Row ${row} of the sheet ${problem}`) }
  // pandas writes its index as a column with no name.
  const members = names.flatMap((name, at) => {
    const cell = cells[at] ?? ""
    const value = cellValue(cell, kinds[at] as CellKind)
    return name === "" ? [] : [{ name, value, json: typeof value === "number" ? cell : JSON.stringify(value) }]
  })
  return {
    value: Object.fromEntries(members.map(({ name, value }) => [name, value])),
    text: objectText(members.map(({ name, json }) => [name, json])),
  }
}

async function* batchesOf(source: ByteSource): AsyncGenerator<RecordBatch> {
  const header = await headerOf(source)
  if (!header) return
  let kinds: CellKind[] | undefined
  let rows: SheetRow[] = []
  let characters = 0
  const takeBatch = (): RecordBatch => {
    const known = kinds ?? header.names.map((_, at) => kindOfColumn(rows, at))
    const records = rows.map((row) => recordOf(row, header, known))
    kinds = known
    rows = []
    characters = 0
    return { records, lines: 0 }
  }
  for await (const row of sheetRows(textOf(source), header, header.isPadded)) {
    rows.push(row)
    for (const cell of row.cells) characters += cell.length + 1
    const isFull = kinds
      ? characters >= BATCH_CHARACTERS
      : characters >= SURVEYED.characters || rows.length >= SURVEYED.rows
    if (isFull) yield takeBatch()
  }
  yield takeBatch()
}

function explained(cause: unknown): unknown {
  if ((cause as { code?: string }).code === "ERR_ENCODING_INVALID_ENCODED_DATA")
    return new Refusal('is not UTF-8 text. Save it as "CSV UTF-8".')
  if (cause instanceof CsvError && cause.code === "CSV_QUOTE_NOT_CLOSED")
    return new Refusal(
      `row ${Number(cause.records) + 1} opens a quote that is never closed. The file is cut short, or that cell needs quotes around it, with its own written twice.`,
    )
  return cause
}

export const sheet: Container = {
  slices: wholeFile,
  async *read(source) {
    try {
      yield* batchesOf(source)
    } catch (cause) {
      throw unreadable(source.name, "a table", explained(cause))
    }
  },
}
