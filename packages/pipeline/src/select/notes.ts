import { getOrAdd, Tally } from "@trajmill/engine/collections"
import type { Expression } from "../expressions/expression.ts"
import type { KeyedFile } from "../keyed/keyed-file.ts"
import type { CatalogEntry } from "../rows/entry.ts"
import { RowNumbers } from "../rows/row-numbers.ts"
import { TOKEN_PARTS } from "../rows/token-parts.ts"
import type { ContentGroups } from "./content-groups.ts"
import type { BenchmarkFacts, CheckedCrops, Contamination, SelectionReport } from "./report.ts"

/** What the steps of a selection learn on the way, for its report. */
export class Notes {
  readonly warnings = new Set<string>()
  /** The rows that the exporter has no use for. */
  readonly unused: CatalogEntry[] = []
  readonly duplicates: { readonly row: CatalogEntry; readonly original: CatalogEntry }[] = []
  /** The train rows that showed the query image of a held-out row. */
  readonly leaks: { readonly row: CatalogEntry; readonly holder: CatalogEntry }[] = []
  readonly contaminated: Contamination[] = []
  readonly benchmarks: BenchmarkFacts[] = []
  readonly crops = new Map<string, { -readonly [K in keyof CheckedCrops]: CheckedCrops[K] }>()
  /** Rows by SOURCE/DOMAIN. */
  readonly measured = new Tally()
  readonly tooLong = new Tally()
  readonly tokenParts = new RowNumbers(TOKEN_PARTS.length)
  /** The id lists and the tables, each with the numbers of its ids that name no row. */
  readonly keyedFiles: { readonly file: KeyedFile; readonly unmatched: Uint32Array }[] = []
  /** How many rows each expression was asked about, and how many of them lacked a value. */
  readonly evaluations = new Map<Expression, { rows: number; missing: number; example?: string }>()
  bestOf: SelectionReport["bestOf"]
  /** The rows that got a side, and the number that gave it to each. The rows of one group have the same. */
  readonly drawn = { rows: [] as CatalogEntry[], draws: [] as number[] }
  /** Of the rows as they were before any step. */
  nearDuplicates: ContentGroups | undefined
  /** A row's licence, once `--licence` has had its say. */
  licenceOf: ((row: CatalogEntry) => string | null) | undefined
  /** A row's name in `--mix`. */
  mixNameOf: ((row: CatalogEntry) => string | undefined) | undefined

  constructor(private readonly notice: (message: string) => void) {}

  countEvaluation(expression: Expression, row: CatalogEntry, isMissing: boolean): void {
    const counts = getOrAdd(this.evaluations, expression, () => ({ rows: 0, missing: 0, example: undefined }))
    counts.rows++
    if (isMissing && counts.missing++ === 0) counts.example = row.id
  }

  readonly warn = (message: string): void => {
    if (this.warnings.size < this.warnings.add(message).size) this.notice(`warning: ${message}`)
  }
}
