import type { RowLabels } from "@trajmill/dialects/exporter"
import { groupBy, sumOf } from "@trajmill/engine/collections"
import type { Columns } from "@trajmill/io/tables/columns"
import type { Finding } from "@trajmill/model/finding"
import type { Trajectory } from "@trajmill/model/trajectory"
import type { DigestedRow } from "@trajmill/pipeline/keyed/stale-marks"
import type { ExportPlan } from "@trajmill/pipeline/options/export-plan"
import type { SourceFile } from "@trajmill/store/source-files"
import { ITEM_DIGEST_LENGTH, type Items, type RowSummary, type Summary } from "@trajmill/store/summary"
import type { Exported, Reason, ShownRow } from "../api.ts"
import { type Condition, isBySourceAlone } from "../filter.ts"
import { Sharing } from "./sharing.ts"

export type RowContent = Omit<
  ShownRow,
  "summary" | "problems" | "markings" | "found" | "uses" | "weights" | "sideStarts" | "writtenFor"
> &
  Pick<Trajectory, "spelling">

export type Unchecked = {
  readonly [Field in "messages" | "targets" | "tools" | "extra" | "media" | "licence"]?: unknown
}

/** Reads the rows of some sources, each by its place in their summary. */
interface ContentReader {
  /** Reads no media. */
  content(place: number): Promise<RowContent>
  /** Every row in order, without holding up `content`. Checking their shape would take most of the time. */
  scan(): AsyncIterable<Unchecked>
  bytes(place: number, slot: number): Promise<Buffer>
}

/** For rows that can be exported to any target. */
export interface RowReader extends ContentReader {
  /** The row as an export gets it. Throws `Damage` if its media turns out to be bad. */
  whole(place: number): Promise<Trajectory>
  /** `positions` cost time, and only a dataset's own layout needs them. */
  labels(place: number, withPositions: boolean): Promise<RowLabels>
}

/** For rows that have been exported to a trainer. */
export interface WrittenReader extends ContentReader {
  readonly target: string
  written(place: number): Promise<Exported["records"]>
}

/** The start of the hash of each of a row's media items. */
export const digestsOf = ({ rows, items }: Summary, place: number): string[] =>
  (rows[place]?.items ?? []).map((item) =>
    items.digests.slice(item * ITEM_DIGEST_LENGTH, (item + 1) * ITEM_DIGEST_LENGTH),
  )

/** One dataset of ours, or all the raw sources together. */
export interface Part {
  readonly summary: Summary
  readonly findings: ReadonlyArray<Finding>
  /** How many rows each source has lost to errors. */
  readonly rejected: ReadonlyMap<string, number>
  readonly mediaRead: boolean
  /** Set if there are steps: the rows that they changed, as they were before. */
  readonly before?: ReadablePart
  /** Set if these are the rows that an export leaves out. By their ids. */
  readonly reasons?: ReadonlyMap<string, Reason>
}

/** The source digests that marks record. */
export interface PartDigests {
  /** Of the rows at these places of the summary. */
  at(places: ReadonlyArray<number>): Promise<ReadonlyArray<DigestedRow | undefined>>
  /** Of the rows whose digests have one of these as their `text`, be they shown or not. */
  withText(texts: ReadonlySet<string>): Promise<ReadonlyArray<DigestedRow>>
}

export interface ReadablePart extends Part {
  readonly reader: RowReader | WrittenReader
  readonly digests: PartDigests
  /** The files that its findings point into, as far as they are known. */
  readonly sourceFiles: ReadonlyArray<SourceFile>
  /** Set if its rows have been through an export's steps and choices. */
  readonly plan?: ExportPlan
  /** What that export's `columns` adds to the rows, with each row's as JSON. */
  readonly added?: { readonly types: Columns; recordAt(place: number): string }
  /** Set if there are steps. It gives undefined for a row that was left out before the first. */
  historyAt?(place: number): Promise<History | undefined>
}

export interface HistoryStep {
  readonly label: string
  /** With "invalid", the row cannot be shown until a later step has mended it. */
  readonly fate: "passed" | "left-out" | "invalid" | "not-reached"
  /** Unless the row has passed, this is its last state. */
  readonly after: Found<ReadablePart>
}

/** A row on its way through the steps. */
export interface History {
  readonly start: Found<ReadablePart>
  readonly steps: ReadonlyArray<HistoryStep>
}

export interface Found<P> {
  readonly row: RowSummary
  readonly part: P
  /** In the part's summary. */
  readonly place: number
}

export interface Troubles {
  readonly findings: ReadonlyArray<Finding>
  readonly rejected: number
}

/** Numbers the items of several parts anew, so that equal content has one number. */
function joined(parts: ReadonlyArray<Part>): { rows: ReadonlyArray<RowSummary>; items: Omit<Items, "digests"> } {
  if (parts.length === 1) return (parts[0] as Part).summary
  const items = { bytes: [] as number[], sides: [] as number[] }
  const known = new Map<string, number>()
  const rows = parts.flatMap(({ summary, mediaRead }, part) => {
    const numbers = summary.items.bytes.map((bytes, item) => {
      const start = item * ITEM_DIGEST_LENGTH
      const key = mediaRead ? summary.items.digests.slice(start, start + ITEM_DIGEST_LENGTH) : `${part}:${item}`
      if (!known.has(key)) {
        known.set(key, known.size)
        items.bytes.push(bytes)
        items.sides.push(summary.items.sides[item] as number)
      }
      return known.get(key) as number
    })
    return summary.rows.map((row) => ({ ...row, items: row.items.map((item) => numbers[item] as number) }))
  })
  return { rows, items }
}

/** All that the user named, as one list of rows. */
export class Dataset<P extends Part = Part> {
  readonly rows: ReadonlyArray<RowSummary>
  readonly items: Omit<Items, "digests">
  readonly findings: ReadonlyArray<Finding>
  readonly mediaRead: boolean
  private readonly warnings: ReadonlyMap<string | null, ReadonlyArray<Finding>>
  readonly before: Dataset<ReadablePart> | undefined
  private uses: Sharing | undefined
  private numbers: Map<string, number> | undefined

  constructor(readonly parts: ReadonlyArray<P>) {
    ;({ rows: this.rows, items: this.items } = joined(parts))
    const befores = parts.flatMap((part) => part.before ?? [])
    this.before = befores.length > 0 ? new Dataset(befores) : undefined
    this.findings = parts.flatMap((part) => part.findings)
    const warnings = this.findings.filter((finding) => finding.severity === "warning")
    this.warnings = groupBy(warnings, (warning) => warning.id)
    this.mediaRead = parts.every((part) => part.mediaRead)
  }

  get sharing(): Sharing {
    this.uses ??= new Sharing(this.rows, this.items.bytes.length)
    return this.uses
  }

  reasonOf(row: RowSummary): Reason | undefined {
    return this.parts.find(({ reasons }) => reasons)?.reasons?.get(row.id)
  }

  isChanged(row: RowSummary): boolean {
    return this.before?.numberOf(row.id) !== undefined
  }

  warningsOf(row: RowSummary): ReadonlyArray<Finding> {
    return this.warnings.get(row.id) ?? []
  }

  /** All that is wrong with these sources. An empty list stands for all of them. */
  troublesOfSources(sources: ReadonlyArray<string> = []): Troubles {
    const isMeant = (source: string): boolean => sources.length === 0 || sources.includes(source)
    const counts = this.parts.flatMap((part) => [...part.rejected])
    return {
      findings: this.findings.filter(({ source }) => isMeant(source)),
      rejected: sumOf(counts, ([source, rows]) => (isMeant(source) ? rows : 0)),
    }
  }

  /** A rejected row has no labels but its source, so any other filter has only the warnings of its `rows`. */
  troublesUnder(filter: ReadonlyArray<Condition>, rows: ReadonlyArray<RowSummary>): Troubles {
    if (isBySourceAlone(filter)) return this.troublesOfSources(filter.map(([, source]) => source))
    return { findings: rows.flatMap((row) => this.warningsOf(row)), rejected: 0 }
  }

  /** A row's place among all rows. */
  numberOf(id: string): number | undefined {
    this.numbers ??= new Map(this.rows.map((row, number) => [row.id, number]))
    return this.numbers.get(id)
  }

  find(id: string): Found<P> | undefined {
    let place = this.numberOf(id)
    if (place === undefined) return undefined
    const row = this.rows[place] as RowSummary
    for (const part of this.parts) {
      if (place < part.summary.rows.length) return { row, part, place }
      place -= part.summary.rows.length
    }
    return undefined
  }
}
