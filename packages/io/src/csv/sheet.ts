import { Readable } from "node:stream"
import { parse } from "csv-parse"
import { parse as parseAll } from "csv-parse/sync"
import { Refusal } from "../errors.ts"
import { LIMITS } from "../limits.ts"

// A table as a spreadsheet saves it: with any separator, and perhaps with a title above its header.

const SEPARATORS = [",", ";", "\t", "|"]
const MOST_TITLE_LINES = 20

const OPTIONS = {
  relax_column_count: true,
  relax_quotes: true,
  trim: true,
  record_delimiter: ["\r\n", "\n", "\r"],
  max_record_size: LIMITS.recordBytes,
}

export interface Header {
  readonly separator: string
  readonly names: ReadonlyArray<string>
  /** The records before it. */
  readonly skipped: number
}

/** The first record that names `column`, under the separator that gives it most cells. */
export function findHeader(start: string, column: string): Header | undefined {
  const found = SEPARATORS.flatMap((separator) => {
    const options = { ...OPTIONS, delimiter: separator, to: MOST_TITLE_LINES, skip_records_with_error: true }
    const records: string[][] = parseAll(start, options)
    const skipped = records.findIndex((cells) => cells.some((cell) => cell.trim().toLowerCase() === column))
    return skipped === -1
      ? []
      : [{ separator, skipped, names: (records[skipped] as string[]).map((name) => name.trim()) }]
  })
  return found.sort((a, b) => a.skipped - b.skipped || b.names.length - a.names.length)[0]
}

/** Excel keeps the zeros of `="007"`. */
const cellText = (cell: string) => (cell.startsWith('="') ? (/^="(.*)"$/s.exec(cell)?.[1] ?? cell) : cell.trim())

/** Visits each record below the header that has a value. `row` is its number in a spreadsheet. */
export async function readSheet(
  text: AsyncIterable<string>,
  { separator, names, skipped }: Header,
  visit: (cells: ReadonlyArray<string>, row: number) => void,
): Promise<void> {
  let row = 0
  for await (const record of Readable.from(text).compose(parse({ ...OPTIONS, delimiter: separator }))) {
    const cells = (record as string[]).map(cellText)
    // Files that were put end to end repeat their header.
    if (row++ <= skipped || cells.every((cell) => cell === "") || names.every((name, at) => cells[at] === name))
      continue
    if (cells.some((cell, at) => at >= names.length && cell !== "")) {
      const remedy =
        separator === "," ? "A decimal comma, or text with a comma, needs quotes." : "Quote text with that sign."
      throw new Refusal(`row ${row} has ${cells.length} cells, and the header has ${names.length}. ${remedy}`)
    }
    visit(cells, row)
  }
}
