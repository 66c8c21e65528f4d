import type { RowLabels } from "@trajmill/dialects/exporter"
import { getOrAdd, groupBy } from "@trajmill/engine/collections"
import type { Address } from "@trajmill/engine/files"
import type { MediaTable } from "@trajmill/media/table"
import { type Finding, isError, type Problem, SEVERITIES } from "@trajmill/model/finding"
import type { NamedSource, SourcePlan } from "../sources/source-plan.ts"
import type { RowFacts } from "./facts.ts"
import type { RowPointer } from "./fragment.ts"
import { expandRoles, type MediaRole, type ShowsMedia } from "./media-roles.ts"

/** Where a record was read in this run. */
export interface Place extends Pick<Finding, "file" | "row" | "line" | "id"> {
  readonly source: NamedSource
  /** Rises with the order of the sources, and stays with a row whatever changes it. */
  readonly ordinal: number
}

/** What a row gets from the run, and not from its own content. */
interface Placed extends Place, Pick<RowLabels, "positions">, Pick<ShowsMedia, "mediaIds"> {
  readonly id: string
  readonly fragment: Address
  /** Null unless a holdout, in this run or the one that wrote the source, gave the row a side. */
  readonly split: string | null
  /** Set on an extra copy that a mix made. It counts as repeated, and under nothing else. */
  readonly isCopy?: true
  /** The row as it was before any step, if one changed it. */
  readonly before?: CatalogEntry
}

type SharedFacts = Omit<RowFacts, "roleRuns"> & Pick<ShowsMedia, "mediaRoles">

/** A valid row, as the main thread knows it. */
export interface CatalogEntry extends Placed, SharedFacts {}

export type Entries = ReadonlyArray<CatalogEntry>

/** Each field is named: an entry that is put together with spreads takes several times the memory. */
export const makeEntry = (placed: Placed, facts: SharedFacts): CatalogEntry => ({
  id: placed.id,
  positions: placed.positions,
  mediaIds: placed.mediaIds,
  fragment: placed.fragment,
  source: placed.source,
  ordinal: placed.ordinal,
  file: placed.file,
  row: placed.row,
  line: placed.line,
  split: placed.split,
  isCopy: placed.isCopy,
  before: placed.before,
  kind: facts.kind,
  domain: facts.domain,
  modality: facts.modality,
  dialect: facts.dialect,
  licence: facts.licence,
  calls: facts.calls,
  mediaRoles: facts.mediaRoles,
  videos: facts.videos,
  videoFps: facts.videoFps,
  offset: facts.offset,
  length: facts.length,
  weight: facts.weight,
  digests: facts.digests,
  preview: facts.preview,
  turns: facts.turns,
  textTokens: facts.textTokens,
  question: facts.question,
})

export const changedEntry = (entry: CatalogEntry, changes: Partial<CatalogEntry>): CatalogEntry =>
  Object.assign(makeEntry(entry, entry), changes)

/** Keeps one copy of what many rows have in common. Each output from a thread brings its own copy of everything. */
export class Interner {
  private readonly texts = new Map<string, string>()
  private readonly callLists = new Map<string, RowFacts["calls"]>()
  private readonly roleLists = new Map<string, ReadonlyArray<MediaRole>>()

  text<Text extends string>(text: Text): Text {
    return getOrAdd(this.texts, text, () => text) as Text
  }

  /** Changes `facts` in place. */
  facts(facts: RowFacts): SharedFacts {
    const { calls, roleRuns } = facts
    return Object.assign(facts, {
      kind: this.text(facts.kind),
      domain: this.text(facts.domain),
      modality: this.text(facts.modality),
      dialect: this.text(facts.dialect),
      licence: facts.licence && this.text(facts.licence),
      calls: getOrAdd(this.callLists, JSON.stringify(calls), () => calls),
      mediaRoles: getOrAdd(this.roleLists, JSON.stringify(roleRuns), () => expandRoles(roleRuns)),
    })
  }
}

export interface PlacedFinding {
  readonly ordinal: number
  readonly finding: Finding
}

export interface SourceCount {
  read: number
  rejected: number
}

/** All rows of a run's sources, in their order. It does not depend on what is exported. */
export interface Catalog {
  /** Each with the sources that its rows turned out to have. */
  readonly plans: ReadonlyArray<SourcePlan>
  readonly sources: ReadonlyArray<NamedSource>
  readonly counts: ReadonlyMap<NamedSource, Readonly<SourceCount>>
  readonly rows: Entries
  readonly findings: ReadonlyArray<PlacedFinding>
  readonly media: MediaTable
  /** Gives the media id of a path that a row of this source uses. */
  findMedia(path: string, source: NamedSource): number | Problem | Promise<number | Problem>
}

export const pointerOf = ({ fragment, offset, length }: CatalogEntry): RowPointer => ({
  uri: fragment.uri,
  file: fragment.file,
  offset,
  length,
})

export const inSourceOrder = (rows: Entries): CatalogEntry[] => rows.toSorted((a, b) => a.ordinal - b.ordinal)

/** A row's problems as findings. Errors hide warnings, and the first of many with one code speaks for all. */
export function findingsAt(
  place: Omit<Place, "source"> & { source: { name: string } },
  problems: ReadonlyArray<Problem>,
): PlacedFinding[] {
  const { ordinal, source, file, row, line, id } = place
  const told = problems.some(isError) ? problems.filter(isError) : problems
  return Array.from(
    groupBy(told, ({ code }) => code),
    ([code, alike]) => {
      const [first, others] = [alike[0] as Problem, alike.length - 1]
      const message = others > 0 ? `${first.message} The row has ${others} more like this.` : first.message
      const field = first.field ?? null
      const finding = { code, severity: SEVERITIES[code], message, source: source.name, file, row, line, id, field }
      return { ordinal, finding }
    },
  )
}
