import type { RowChange } from "@trajmill/model/finding"

// What a selection adds to a run's report and to the manifest. Shares are in percent.

export interface Duplicate {
  readonly id: string
  readonly duplicateOf: string
}

export interface Contamination {
  readonly id: string
  readonly benchmark: string
  readonly by: "image" | "near-image" | "question"
  /** The id of the benchmark's row, or the path of its file. */
  readonly matched: string
  /** Of the row's own image. */
  readonly sha256?: string
}

export interface NearDuplicates {
  readonly images: ReadonlyArray<{ readonly sha256: string; readonly rows: ReadonlyArray<string> }>
}

export interface UnmatchedId {
  readonly file: string
  readonly id: string
}

export interface SelectionLists {
  readonly unmatchedIds?: ReadonlyArray<UnmatchedId>
  readonly duplicates?: ReadonlyArray<Duplicate>
  readonly contaminated?: ReadonlyArray<Contamination>
  readonly nearDuplicates?: ReadonlyArray<NearDuplicates>
}

export interface BenchmarkFacts extends Readonly<Record<"items" | "images" | "questions", number>> {
  readonly name: string
  /** Of its images and questions. */
  readonly digest: string
}

type Figures<Name extends string> = Readonly<Record<Name, number>>

/** `compared` are the calls that returned an image with enough in it to compare. */
export interface CheckedCrops extends Figures<"calls" | "compared" | "matching"> {
  readonly source: string
  readonly tool: string
  readonly argument: string
  readonly convention: string | null
  /** `record`, `dataset`, `crops` for a proof, or `most crops` for less than one. */
  readonly knownBy: string | null
}

/** The tokens that the target's trainer gets, by whether they carry loss. Extra copies count, and so does each step's record. */
export interface DomainTokens extends Figures<"rows" | "loss" | "otherText" | "toolLists" | "vision"> {
  readonly source: string
  readonly domain: string
}

export interface SelectionReport {
  /** The id lists and the tables that were used. */
  readonly files?: ReadonlyArray<Figures<"ids" | "unmatched"> & Readonly<Record<"option" | "file" | "sha256", string>>>
  readonly bestOf?: Figures<"groups" | "largestGroup">
  /** The most used first. */
  readonly crops?: ReadonlyArray<CheckedCrops>
  /** Written rows by licence. */
  readonly licences?: Readonly<Record<string, number>>
  readonly tokens?: Figures<"text" | "vision" | "longest"> & {
    /** Whether text was counted without a tokenizer. */
    readonly estimated: boolean
    readonly tokenizerSha256?: string
    readonly visionModel: string
    readonly tooLong: ReadonlyArray<Figures<"rows" | "of"> & { readonly domain: string }>
    readonly parts: ReadonlyArray<DomainTokens>
  }
  readonly nearDuplicates?: Figures<"groups" | "images">
  readonly benchmarks?: ReadonlyArray<BenchmarkFacts & Figures<"matched">>
  readonly holdout?: Figures<"groups" | "largestGroup"> & {
    /** `rows` and `percent` count all rows that were given a side, before later steps left any out. */
    readonly splits: ReadonlyArray<Figures<"asked" | "rows" | "percent" | "written"> & { readonly name: string }>
  }
  readonly mix?: {
    readonly by: string
    readonly total: number
    readonly parts: ReadonlyArray<
      Figures<"asked" | "rows" | "repeated" | "amount" | "percent"> & { readonly name: string }
    >
  }
  readonly warnings?: ReadonlyArray<string>
}

/** One operation's part of all that. */
export interface Report {
  readonly selection?: Omit<SelectionReport, "warnings">
  readonly lists?: SelectionLists
  readonly warnings?: ReadonlyArray<string>
  /** The rows that the target has no use for. Only `validate` lists them. */
  unused?(): RowChange[]
}

/** What a selection came to. `selection` is absent if no option asked for one. */
export interface MergedReport {
  readonly selection?: SelectionReport
  readonly lists: SelectionLists
  unused(): RowChange[]
}

/** Where two parts have a list of one name, the result has both. */
function merged<A extends object>(parts: ReadonlyArray<A | undefined>): A {
  const all: Record<string, unknown> = {}
  for (const [name, value] of parts.flatMap((part) => Object.entries(part ?? {}))) {
    const earlier = all[name]
    all[name] = Array.isArray(earlier) ? earlier.concat(value) : value
  }
  return all as A
}

export function mergeReports(reports: ReadonlyArray<Report>, warnings: ReadonlyArray<string>): MergedReport {
  const selection = merged<SelectionReport>([
    ...reports.map((report) => report.selection),
    warnings.length > 0 ? { warnings } : undefined,
  ])
  return {
    selection: Object.keys(selection).length > 0 ? selection : undefined,
    lists: merged(reports.map(({ lists }) => lists)),
    unused: () => reports.flatMap((report) => report.unused?.() ?? []),
  }
}
