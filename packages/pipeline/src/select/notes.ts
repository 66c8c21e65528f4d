import { Tally } from "@trajmill/engine/collections"
import type { RowChange } from "@trajmill/model/finding"
import type { CatalogEntry } from "../rows/catalog.ts"
import type { ContentGroups } from "./content-groups.ts"
import type { BenchmarkFacts, Contamination, Duplicate } from "./report.ts"

/** What the steps of a selection learn on the way, for its report. */
export class Notes {
  readonly warnings = new Set<string>()
  /** The rows that the exporter has no use for. */
  readonly unused: RowChange[] = []
  readonly duplicates: Duplicate[] = []
  readonly contaminated: Contamination[] = []
  readonly benchmarks: BenchmarkFacts[] = []
  /** Rows by SOURCE/DOMAIN. */
  readonly measured = new Tally()
  readonly tooLong = new Tally()
  /** By id, the number that gave a row its side. The rows of one group have the same. */
  readonly draws = new Map<string, number>()
  /** Of the rows as they were before any step. */
  nearDuplicates: ContentGroups | undefined
  /** A row's licence, once `--licence` has had its say. */
  licenceOf: ((row: CatalogEntry) => string | null) | undefined
  /** A row's name in `--mix`. */
  mixNameOf: ((row: CatalogEntry) => string | undefined) | undefined

  constructor(private readonly notice: (message: string) => void) {}

  readonly warn = (message: string): void => {
    if (this.warnings.size < this.warnings.add(message).size) this.notice(`warning: ${message}`)
  }
}
