import type { MediaTable } from "@trajmill/media/table"
import type { Problem } from "@trajmill/model/finding"
import type { NamedSource, SourcePlan } from "../sources/source-plan.ts"
import type { CatalogEntry, Entries } from "./entry.ts"
import type { PlacedProblem } from "./findings.ts"
import type { RememberedRows } from "./remembered-rows.ts"
import type { RowTable } from "./row-table.ts"

export interface SourceCount {
  read: number
  rejected: number
  /** See `Draft`. */
  takenKeys?: Readonly<Record<string, string>>
}

/** A record that a reading script left out. */
export interface PassedOver extends Pick<CatalogEntry, "id" | "source" | "ordinal"> {
  readonly reason: string
  readonly script: string
}

/** All rows of a run's sources, in their order. It does not depend on what is exported. */
export interface Catalog {
  /** Each with the sources that its rows turned out to have. */
  readonly plans: ReadonlyArray<SourcePlan>
  readonly sources: ReadonlyArray<NamedSource>
  readonly counts: ReadonlyMap<NamedSource, Readonly<SourceCount>>
  readonly table: RowTable
  readonly rows: Entries
  readonly problems: ReadonlyArray<PlacedProblem>
  readonly passedOver: ReadonlyArray<PassedOver>
  /** What the row index of each canonical dataset says. */
  readonly remembered: ReadonlyMap<SourcePlan, RememberedRows>
  readonly media: MediaTable
  /** Gives the media id of a path that a row of this source uses. */
  findMedia(path: string, source: NamedSource): number | Problem | Promise<number | Problem>
}
