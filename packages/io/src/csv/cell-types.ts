import { Refusal } from "../errors.ts"

// What the cells of a sheet's column stand for. All of them decide together, so 7 among words is text.

/** No value, which includes a formula's error, such as #DIV/0!. */
const BLANK = /^(?:|n\/?a|#n\/a|#[a-z/0]+[!?]|nan|null|none)$/i
const FLAG = /^(?:true|false)$/i

const numeral = (mark: string, grouping: string) =>
  new RegExp(
    `^([-+−]?)(?=${mark}?\\d)(0|[1-9]\\d*|[1-9]\\d{0,2}(?:[${grouping} \u00a0\u202f'’]\\d{3})+|)(?:${mark}(\\d*))?(?:e([-+]?\\d+))?\\s?(%?)$`,
    "i",
  )

const NUMERALS = { point: numeral("\\.", ","), comma: numeral(",", ".") }
type DecimalMark = keyof typeof NUMERALS

/** As JSON. A number with a zero before it, as 007, is a code and no number. */
function numberIn(cell: string, mark: DecimalMark): string | undefined {
  const [found, sign, whole = "", fraction, exponent, percent] = NUMERALS[mark].exec(cell) ?? []
  if (found === undefined) return undefined
  const power = Number(exponent ?? 0) - (percent ? 2 : 0)
  const isFloat = fraction !== undefined || exponent !== undefined || percent
  const digits = `${sign === "" || sign === "+" ? "" : "-"}${whole.replace(/\D/g, "") || 0}`
  return isFloat ? `${digits}.${fraction || 0}e${power}` : digits
}

interface Cell {
  readonly text: string
  readonly row: number
}

const told = ({ text, row }: Cell) => `row ${row} has ${JSON.stringify(text.slice(0, 40))}`

/** Looks at each cell of one column. */
export class ColumnSurvey {
  /** For each decimal mark, the first cell that is no number under it. */
  private readonly misfits: { point?: Cell; comma?: Cell } = {}
  /** The first cell that is another number under each mark, as 1,234 is. */
  private ambiguous: Cell | undefined
  private numbers = 0
  private flags = 0
  private values = 0

  constructor(private readonly name: string) {}

  add(text: string, row: number): void {
    if (BLANK.test(text)) return
    const point = numberIn(text, "point")
    const comma = numberIn(text, "comma")
    if (point === undefined) this.misfits.point ??= { text, row }
    if (comma === undefined) this.misfits.comma ??= { text, row }
    if (point !== undefined && comma !== undefined && point !== comma) this.ambiguous ??= { text, row }
    this.values++
    if (point ?? comma) this.numbers++
    else if (FLAG.test(text)) this.flags++
  }

  /** The marks under which every cell is a number. */
  get marks(): DecimalMark[] {
    return (["point", "comma"] as const).filter((mark) => !this.misfits[mark])
  }

  /** Why a column that has numbers is text. */
  get whyText(): string | undefined {
    const { point, comma } = this.misfits
    if (!(point && comma) || this.numbers === 0) return undefined
    return this.numbers === this.values
      ? `${told(point)} and ${told(comma)}`
      : told(point.row > comma.row ? point : comma)
  }

  /** Gives a cell as JSON. Where the column does not show its decimal mark, the sheet's other columns may. */
  reader(sheet: ReadonlyArray<ColumnSurvey>, separator: string): (cell: string) => string {
    if (this.values > 0 && this.flags === this.values) return (cell) => (BLANK.test(cell) ? "null" : cell.toLowerCase())
    if (this.marks.length === 0) return (cell) => (cell === "" ? "null" : JSON.stringify(cell))
    const mark = this.markIn(sheet, separator)
    return (cell) => numberIn(cell, mark) ?? "null"
  }

  private markIn(sheet: ReadonlyArray<ColumnSurvey>, separator: string): DecimalMark {
    const { marks, ambiguous } = this
    if (marks.length === 1 || !ambiguous) return marks[0] as DecimalMark
    const shown = new Set(sheet.flatMap(({ marks }) => (marks.length === 1 ? marks : [])))
    if (shown.size === 1) return [...shown][0] as DecimalMark
    // Spreadsheets write semicolons where the decimal mark is a comma.
    if (separator !== ";" && ambiguous.text.includes(".")) return "point"
    throw new Refusal(
      `in the column ${JSON.stringify(this.name)}, ${told(ambiguous)}, whose mark may be a decimal or a thousands separator. Save the column with four decimals, or with no thousands separator.`,
    )
  }
}
