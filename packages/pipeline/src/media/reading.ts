import type { ContentStore } from "@trajmill/engine/files"
import type { MediaCheck } from "@trajmill/io/media/probe"
import type { Storage } from "@trajmill/io/storage/storage"
import type { Filter } from "../options/filters.ts"

/** How a run reads media, and where it keeps what it has in hand. */
export interface Reading {
  readonly check?: MediaCheck
  /** Media that rows embed is not hashed or stored while they are decoded, because few of them will be wanted. */
  readonly defersEmbedded?: boolean
  /** The storage that gets each item under its hash as it is read. */
  readonly mediaDestination?: ContentStore
  /** For each export, the filters that a row must pass for its embedded media to be worth storing. */
  readonly filters?: ReadonlyArray<ReadonlyArray<Filter>>
  /** Loose media of our own outputs is taken to be what their rows say, and is not read. */
  readonly trustsRecords?: boolean
  /** Without that, where to keep an item that would cost a second request of a quota. */
  readonly quotaSpill?: ContentStore
  /** The export points to media in its sources, and so can hold none that a step makes. */
  readonly isReferenced?: boolean
  /** Where earlier work may have left media. */
  readonly stores?: ReadonlyArray<Storage>
  /** Where the run replaces and removes files, and so where no media of the rows may lie. */
  readonly outputs?: ReadonlyArray<Storage>
}
