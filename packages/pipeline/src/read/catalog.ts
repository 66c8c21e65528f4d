import type { MediaTable } from "@trajmill/media/table"
import type { Problem } from "@trajmill/model/finding"
import type { MendedImages } from "../media/mended-images.ts"
import type { Pictures } from "../media/pictures.ts"
import type { PassedOver } from "../operations/accounts.ts"
import type { PlacedProblem } from "../operations/findings.ts"
import type { NamedSource, SourcePlan } from "../sources/source-plan.ts"
import type { Table } from "../table/table.ts"
import type { RememberedRows } from "./remembered-rows.ts"

export interface SourceCount {
  read: number
  rejected: number
  /** By a reading script. */
  added: number
  merged: number
  /** See `Draft`. */
  takenKeys?: Readonly<Record<string, string>>
}

/** All rows of a run's sources, in their order. It does not depend on what is exported. */
export interface Catalog {
  /** Each with the sources that its rows turned out to have. */
  readonly plans: ReadonlyArray<SourcePlan>
  readonly sources: ReadonlyArray<NamedSource>
  readonly counts: ReadonlyMap<NamedSource, Readonly<SourceCount>>
  readonly rows: Table
  readonly problems: ReadonlyArray<PlacedProblem>
  readonly passedOver: ReadonlyArray<PassedOver>
  /** What the row index of each canonical dataset says. */
  readonly remembered: ReadonlyMap<SourcePlan, RememberedRows>
  readonly media: MediaTable
  /** What the run has learnt of that media so far. Its exports share both. */
  readonly pictures: Pictures
  readonly mendedImages: MendedImages
  /** Gives the media id of a path that a row of this source uses. */
  findMedia(path: string, source: NamedSource): number | Problem | Promise<number | Problem>
}
