import type { Finding, Problem } from "@trajmill/model/finding"
import type { Convention, Shape } from "@trajmill/model/geometry/convention"
import type { Mark } from "@trajmill/model/marks"
import type { SideStarts } from "@trajmill/model/pairs"
import type { MediaFacts, MediaReference, Trajectory } from "@trajmill/model/trajectory"
import type { FilteredRow } from "@trajmill/pipeline/operations/accounts"
import type { Condition, Label } from "./filter.ts"
import type { Share, Stats } from "./stats.ts"

// What the server tells the app. It is private to the two, which ship together.

export const PAGE_SIZE = 50
export const LONGEST_NOTE = 2000

/** Names the reading of the sources that a response comes from. Another may come to be served at the same address. */
export const READING_HEADER = "trajmill-reading"
export const MARK_PATH = "/api/mark"

export interface Status {
  readonly title: string
  /** Rises when the rows change, as they do once their media has been read. */
  readonly revision: number
  /** Null without `--marks`. */
  readonly marks: { readonly file: string; readonly revision: number; readonly problem: string | null } | null
  /** What is going on in the background, if anything. */
  readonly work: { readonly label: string; readonly share: number | null } | null
  /** Null until there are rows to show. `filtered` is set if they are those of an export. */
  readonly counts: { readonly rows: number; readonly rejected: number; readonly filtered: number | null } | null
  /** Whether all media has been hashed, so that equal content is known. */
  readonly mediaRead: boolean
  /** What to know of the export, such as that this is a sample of it. */
  readonly notes: ReadonlyArray<string>
  /** Set once a dataset on show has been written again or removed. */
  readonly renewal: string | null
  readonly targets: ReadonlyArray<string>
}

export interface MarkRequest {
  /** The file that it is meant for. */
  readonly file: string
  /** With the `digest` of the row that the reviewer saw, if the page knows it. */
  readonly mark: Mark
  /** The row's mark as the reviewer saw it. */
  readonly seen: Mark | null
}

/** Why an export leaves a row out, as `filtered.jsonl` has it. */
export type Reason = Omit<FilteredRow, "id">

export interface ListedRow extends Pick<Trajectory, "id" | "source" | "domain" | "modality" | "kind"> {
  readonly split: string | null
  readonly turns: number
  readonly calls: ReadonlyArray<string>
  readonly images: number
  readonly tokens: number
  /** Whether a step has changed it. */
  readonly isChanged: boolean
  readonly filtered: Reason | null
  /** Whether its media has been read, and so is among the tokens. */
  readonly countsMedia: boolean
  /** How many of its media items other rows use too. */
  readonly sharedItems: number
  readonly warnings: ReadonlyArray<string>
  /** The start of the question, or the text around what was searched for. */
  readonly preview: string
  /** The slot of its first picture. */
  readonly cover: number | null
}

interface Filtered {
  /** The share of the rows that a search has covered, while it is under 1. */
  readonly searched: number | null
}

/** A mark that has a row's id, and was made for another row. */
export interface StaleMark {
  readonly mark: Mark
  /** The id that the marked row has now, if it is still there. */
  readonly movedTo: string | null
}

export interface MarkedRow extends ListedRow {
  readonly mark: Mark | null
  readonly stale: StaleMark | null
}

export interface Facet {
  /** The commonest first. */
  readonly shares: ReadonlyArray<Share>
  /** How many other values there are. */
  readonly unlisted: number
}

export interface RowList extends Filtered {
  readonly total: number
  readonly page: number
  readonly rows: ReadonlyArray<MarkedRow>
  /** For each label, the rows that each value would give with the rest of the filter. */
  readonly facets: Readonly<Record<Label, Facet>>
  /** For each part of the filter that is about media, how many distinct items of these rows it means. */
  readonly itemCounts: ReadonlyArray<{ readonly part: ReadonlyArray<Condition>; readonly items: number }>
}

/** Shapes on an image, with x before y. A number as `scale` is the coordinate of the right and the bottom edge. */
export interface Drawing {
  readonly scale: number | Convention
  readonly shapes: ReadonlyArray<Shape>
}

/** How a convention is known. With "schema-scale", the schema words no order, and the usual one is taken. */
export type Basis = "record" | "dataset" | "crops" | "schema" | "schema-scale"

export type Marking =
  | (Omit<Drawing, "scale"> & { readonly scale: Convention; readonly media: number; readonly basis: Basis })
  | { readonly unknown: "image" | "scale" | "order" }

/** What the pixels add to a call's text. */
export interface CheckedCall {
  readonly marking: Marking | null
  /** Why a box shows nothing of its image. */
  readonly flaw: string | null
  /** Null unless a crop came back. `matches` is null if it tells nothing, and `fits` are the conventions that give it. */
  readonly crop: { readonly matches: boolean | null; readonly fits: ReadonlyArray<string> } | null
}

export interface ShownRow extends Pick<Trajectory, "messages" | "tools" | "targets" | "licence" | "dialect" | "extra"> {
  readonly summary: ListedRow & { readonly isBefore: boolean }
  /** The target of the export that it was read from, if that is a trainer. */
  readonly writtenFor: string | null
  readonly media: ReadonlyArray<MediaReference>
  /** For each media item, how many rows use it, this one too. */
  readonly uses: ReadonlyArray<number>
  readonly problems: ReadonlyArray<Problem>
  /** What steps have found out, such as a judge's answer. `extra` is without these keys. */
  readonly found: ReadonlyArray<{ readonly key: string; readonly json: string }>
  /** For each part of each message, its weight in the loss. Null for what the assistant did not write. */
  readonly weights: ReadonlyArray<ReadonlyArray<number | null>>
  /** Null unless the row is a pair. */
  readonly sideStarts: SideStarts | null
  /** For each call. */
  readonly markings: ReadonlyArray<Marking | null>
}

/** Where a row stands in a filtered list. `position` is from 1, and null if the filter leaves the row out. */
export interface Place extends Filtered {
  readonly id: string
  readonly mark: Mark | null
  readonly stale: StaleMark | null
  /** What a mark on the row records. Absent without `--marks`. */
  readonly digest?: string
  readonly position: number | null
  readonly total: number
  readonly previous: string | null
  readonly next: string | null
}

export interface ChangeSide {
  readonly spans: ReadonlyArray<{ readonly text: string; readonly isChanged: boolean }>
  /** Set for a picture. */
  readonly slot: number | null
}

/** A piece of a row before and after the steps. */
export interface Change {
  readonly title: string
  readonly isSame: boolean
  readonly before: ChangeSide | null
  readonly after: ChangeSide | null
}

/** With "invalid", the row cannot be shown until a later step has mended it. */
export type StepEffect = "changed" | "unchanged" | "left-out" | "invalid" | "not-reached"

export interface RowChanges {
  readonly steps: ReadonlyArray<{ readonly label: string; readonly effect: StepEffect }>
  /** The step that `changes` are of, from 1. Null for all steps. */
  readonly step: number | null
  /** How many steps the row has behind it on either side of the changes. */
  readonly from: number
  readonly to: number
  readonly changes: ReadonlyArray<Change>
}

export interface Remark {
  readonly code: string
  readonly detail: string
}

export interface Exported {
  /** The options that it was rendered with. */
  readonly flags: string
  readonly canPerStep: boolean
  /** Each as JSON text. */
  readonly records: ReadonlyArray<{ readonly place: string; readonly json: string }>
  /** Null for records that were written earlier. */
  readonly changes: ReadonlyArray<Remark> | null
  /** What the trainer would get wrong if it were given the source's row. */
  readonly unconverted: ReadonlyArray<Remark>
  /** Why the export would not hold the row. */
  readonly absent: (Remark & { readonly as: "filtered" | "rejected" }) | null
}

/** Media items that several rows use, each named by one of its uses. */
export interface SharedList extends Filtered {
  readonly total: number
  readonly page: number
  readonly items: ReadonlyArray<{
    readonly id: string
    readonly slot: number
    readonly rows: number
    readonly sources: ReadonlyArray<string>
    readonly isVideo: boolean
  }>
}

export interface FindingList extends Filtered {
  readonly total: number
  readonly page: number
  readonly findings: ReadonlyArray<Finding & { readonly number: number; readonly kept: boolean }>
  readonly codes: Stats["findings"]
}

export type SourceRow = { readonly text: string; readonly cut: boolean } | { readonly unavailable: string }

export interface Api {
  readonly status: Status
  readonly stats: Filtered & { readonly stats: Stats }
  readonly rows: RowList
  readonly row: ShownRow
  readonly crops: { readonly calls: ReadonlyArray<CheckedCall> }
  readonly changes: RowChanges
  readonly place: Place
  readonly facts: Omit<MediaFacts, "fps" | "frame_count">
  readonly export: Exported
  readonly shared: SharedList
  readonly findings: FindingList
  readonly "source-row": SourceRow
}
