import type { Storage } from "@trajmill/io/storage/storage"
import type { Jobs } from "../execution/jobs.ts"
import type { MediaTable } from "../ingest/media-table.ts"
import type { ExportPlan } from "../options/settings.ts"
import type { Product } from "../output/commit.ts"
import type { Output } from "../output/output.ts"
import { findMedia } from "./found-media.ts"
import { Holdings } from "./holdings.ts"

/** What the steps that write one export share. */
export interface Writing {
  readonly plan: ExportPlan
  readonly jobs: Jobs
  readonly media: MediaTable
  readonly output: Output
  /** Surveyed on first use, which a run with nothing to write never comes to. */
  holdings(): Promise<Holdings>
  /** A flag for each content that is in the output once the media pass has ended. */
  found(): Promise<Uint8Array>
}

/** `stores` are where earlier work may have left media. */
export function writingOf(shared: Omit<Writing, "holdings" | "found">, stores: ReadonlyArray<Storage>): Writing {
  const { media, output } = shared
  let holdings: Promise<Holdings> | undefined
  let found: Promise<Uint8Array> | undefined
  return {
    ...shared,
    holdings: () => (holdings ??= Holdings.of(media, stores)),
    found: () => (found ??= findMedia(output.storage, media, output.doubts, output.hadMedia)),
  }
}

/** Whether a file that a receipt names is in its place, or still waits for the commit. */
export const isAtHand = async (output: Output, product: Product): Promise<boolean> =>
  (await output.has(product)) || (await output.storage.stat(product.staged))?.size === product.bytes
