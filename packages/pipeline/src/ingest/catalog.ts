import type { RowLabels } from "@trajmill/dialects/exporter"
import { type Finding, type Problem, SEVERITIES } from "@trajmill/model/finding"
import type { NamedSource } from "../plan/source-plan.ts"
import type { RowPointer } from "../units/fragment.ts"
import type { Address, RowKey } from "../units/unit.ts"
import type { MediaTable } from "./media-table.ts"

/** Where a record was read in this run. */
export interface Place extends Pick<Finding, "file" | "row" | "line" | "id"> {
  readonly source: NamedSource
  /** Rises with the order of the sources. */
  readonly ordinal: number
}

/** A valid row, as the steps that see all rows know it. The row itself waits in a fragment. */
export interface Row extends Place, RowLabels, Omit<RowKey, "media"> {
  readonly id: string
  /** Null unless a holdout, in this run or the one that wrote the source, gave the row a side. */
  readonly split: string | null
  /** Set on an extra copy that a mix made. It counts as repeated, and under nothing else. */
  readonly isCopy?: true
  readonly fragment: Address
  /** For each media item, a slot of the run's `MediaTable`, or `LEFT_OUT`. */
  readonly slots: ReadonlyArray<number>
}

/** Each field is named: a row that is put together with spreads takes several times the memory. */
const compact = (row: Row): Row => ({
  id: row.id,
  positions: row.positions,
  slots: row.slots,
  fragment: row.fragment,
  source: row.source,
  ordinal: row.ordinal,
  file: row.file,
  row: row.row,
  line: row.line,
  split: row.split,
  isCopy: row.isCopy,
  kind: row.kind,
  domain: row.domain,
  modality: row.modality,
  dialect: row.dialect,
  licence: row.licence,
  calls: row.calls,
  kinds: row.kinds,
  shown: row.shown,
  videos: row.videos,
  videoFps: row.videoFps,
  offset: row.offset,
  length: row.length,
  weight: row.weight,
  digests: row.digests,
  preview: row.preview,
  turns: row.turns,
  textTokens: row.textTokens,
  question: row.question,
})

export const changedRow = (row: Row, changes: Partial<Row>): Row => Object.assign(compact(row), changes)

export interface PlacedFinding {
  readonly ordinal: number
  readonly finding: Finding
}

/** What the row pass learns. It does not depend on what is exported. */
export interface Catalog {
  readonly sources: ReadonlyArray<NamedSource>
  readonly counts: ReadonlyMap<NamedSource, { readonly read: number; readonly rejected: number }>
  readonly rows: ReadonlyArray<Row>
  readonly findings: ReadonlyArray<PlacedFinding>
  readonly media: MediaTable
}

export const pointerOf = ({ fragment, offset, length }: Row): RowPointer => ({
  uri: fragment.uri,
  file: fragment.file,
  offset,
  length,
})

/** A row's problems as findings. Of many with one code, such as 64 missing frames, the first speaks for all. */
export function findingsAt(place: Place, problems: ReadonlyArray<Problem>): PlacedFinding[] {
  const { ordinal, source, file, row, line, id } = place
  const byCode = new Map<Problem["code"], { first: Problem; others: number }>()
  for (const problem of problems) {
    const seen = byCode.get(problem.code)
    if (seen) seen.others++
    else byCode.set(problem.code, { first: problem, others: 0 })
  }
  return Array.from(byCode, ([code, { first, others }]) => {
    const message = others > 0 ? `${first.message} The row has ${others} more like this.` : first.message
    const field = first.field ?? null
    const finding = { code, severity: SEVERITIES[code], message, source: source.name, file, row, line, id, field }
    return { ordinal, finding }
  })
}
