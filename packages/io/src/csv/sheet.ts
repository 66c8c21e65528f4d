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
  record_delimiter: ["\r\n", "\n", "\r"],
  max_record_size: LIMITS.recordBytes,
}

export interface Header {
  readonly separator: string
  readonly names: ReadonlyArray<string>
  /** The records before it. */
  readonly skipped: number
  /** It has spaces around its separators, as a table that was typed may. */
  readonly isPadded: boolean
}

/** The parser leaves the quotes on a cell that has spaces around them. */
function unpadded(cell: string): string {
  const quoted = /^\s+"(.*)"\s*$|^"(.*)"\s+$/s.exec(cell)
  return (quoted?.[1] ?? quoted?.[2] ?? cell).trim()
}

type Fits = (names: ReadonlyArray<string>) => boolean

/** Under each separator, the first record that `fits`, and how many of those below it have as many cells. */
function headersIn(start: string, fits: Fits): (Header & { readonly alike: number })[] {
  return SEPARATORS.flatMap((separator) => {
    const options = { ...OPTIONS, delimiter: separator, to: MOST_TITLE_LINES, skip_records_with_error: true }
    const records: string[][] = parseAll(start, options)
    const skipped = records.findIndex((cells) => fits(cells.map(unpadded)))
    const cells = records[skipped]
    if (!cells) return []
    const isPadded = cells.slice(1).some((cell) => /^\s+\S/.test(cell))
    const alike = records.slice(skipped + 1).filter(({ length }) => length === cells.length).length
    return [{ separator, skipped, names: cells.map(unpadded), isPadded, alike }]
  })
}

/** The first record that names `column`, under the separator that gives it most cells. */
export const findHeader = (start: string, column: string): Header | undefined =>
  headersIn(start, (names) => names.some((name) => name.toLowerCase() === column)).sort(
    (a, b) => a.skipped - b.skipped || b.names.length - a.names.length,
  )[0]

/** For a table of unknown columns. A title has one cell, and the right separator gives the rows the header's width. */
export function guessHeader(start: string): Header | undefined {
  const wide = headersIn(start, (names) => names.filter(Boolean).length > 1)
  const weight = ({ skipped, alike }: (typeof wide)[number]): number => alike - skipped
  const [best] = wide.sort((a, b) => weight(b) - weight(a) || b.names.length - a.names.length)
  return best ?? headersIn(start, (names) => names.some(Boolean))[0]
}

/** Excel keeps the zeros of `="007"`. */
const withoutFormula = (cell: string): string =>
  cell.startsWith('="') ? (/^="([^"]*)"$/.exec(cell)?.[1] ?? cell) : cell

/** In a file that quotes nothing, a cell that opens a quotation and never closes it takes in the rows after it. */
const holdsRows = (cell: string, { separator, names }: Header): boolean =>
  separator === "\t" && cell[0] === '"' && /[\r\n]/.test(cell) && cell.split("\t", names.length).length === names.length

export interface SheetRow {
  readonly cells: ReadonlyArray<string>
  /** Its number in a spreadsheet. */
  readonly row: number
  /** Set if it has more cells than the header, so that its values may be in the wrong columns. */
  readonly misfit?: string
}

/** Each record below the header that has a value. Without `trims`, a cell keeps the spaces at its ends. */
export async function* sheetRows(
  text: AsyncIterable<string>,
  header: Header,
  trims: boolean,
): AsyncGenerator<SheetRow> {
  const { separator, names, skipped } = header
  let row = 0
  for await (const record of Readable.from(text).compose(parse({ ...OPTIONS, delimiter: separator, ltrim: trims }))) {
    const cells = (record as string[]).map((cell) => withoutFormula(trims ? unpadded(cell) : cell))
    // Files that were put end to end repeat their header.
    const isHeader = row++ <= skipped || names.every((name, at) => cells[at]?.trim() === name)
    if (isHeader || cells.every((cell) => cell.trim() === "")) continue
    if (cells.some((cell) => holdsRows(cell, header)))
      throw new Refusal(`row ${row} opens a quote that runs on into other rows. Write it twice, in a quoted cell.`)
    if (cells.some((cell, at) => at >= names.length && cell.trim() !== "")) {
      const remedy =
        separator === "," ? "A decimal comma, or text with a comma, needs quotes." : "Quote text with that sign."
      yield { cells, row, misfit: `has ${cells.length} cells, and the header has ${names.length}. ${remedy}` }
    } else yield { cells, row }
  }
}
