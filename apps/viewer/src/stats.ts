import type { SourceNeeds } from "@trajmill/pipeline/needs/report"
import type { SelectionReport } from "@trajmill/pipeline/operations/report"
import type { Histogram } from "./histogram.ts"

export interface Share {
  readonly name: string
  readonly rows: number
}

export interface MediaStats {
  readonly references: number
  readonly referencedBytes: number
  readonly distinct: number
  readonly distinctBytes: number
  /** For each pair of sources that has any, the distinct items that both use. */
  readonly overlap: ReadonlyArray<{
    readonly sources: readonly [string, string]
    readonly items: number
    /** Those of the two sources that use one of the items. */
    readonly rows: number
    readonly bytes: number
  }>
}

/** What `trajmill stats --json` prints. Lists have the largest first. */
export interface Stats {
  /** Rows that passed validation. All other figures but `rejected` and `findings` are of these. */
  readonly rows: number
  readonly rejected: number
  readonly sources: ReadonlyArray<Share>
  readonly domains: ReadonlyArray<Share>
  readonly modalities: ReadonlyArray<Share>
  readonly kinds: ReadonlyArray<Share>
  /** Empty without a holdout. */
  readonly splits: ReadonlyArray<Share>
  readonly tools: ReadonlyArray<Share & { readonly calls: number }>
  readonly sequences: ReadonlyArray<{ readonly calls: ReadonlyArray<string>; readonly rows: number }>
  readonly histograms: {
    readonly turns: Histogram
    readonly calls: Histogram
    readonly images: Histogram
    /** The longer side of each distinct image, in pixels. Null when media was not read. */
    readonly imageSizes: Histogram | null
    /** An estimate. */
    readonly tokens: Histogram
  }
  /** Media that was not read is not among the tokens. That of a converted dataset always is. */
  readonly tokensCount: "all" | "text" | "some media"
  readonly media: MediaStats | null
  /** Only with a token option. */
  readonly tokens?: SelectionReport["tokens"]
  /** For each source whose rows were read. The viewer has none. */
  readonly needs?: ReadonlyArray<SourceNeeds>
  readonly findings: ReadonlyArray<{
    readonly code: string
    readonly severity: "error" | "warning"
    readonly count: number
  }>
}
