import type { Storage } from "@trajmill/io/storage/storage"
import type { Jobs } from "../execution/jobs.ts"
import type { MediaTable } from "../ingest/media-table.ts"
import type { ExportPlan } from "../options/settings.ts"
import type { Product } from "../output/commit.ts"
import type { Output } from "../output/output.ts"
import { type FoundMedia, findMedia } from "./found-media.ts"
import { Holdings } from "./holdings.ts"

/** What the steps that write one export share. */
export interface Writing {
  readonly plan: ExportPlan
  readonly jobs: Jobs
  readonly media: MediaTable
  readonly output: Output
  /** Surveyed on first use, which a run with nothing to write never comes to. */
  holdings(): Promise<Holdings>
  /** The output's media files once the media pass has ended. They are listed once. */
  found(): Promise<FoundMedia>
}

/** `stores` are where earlier work may have left media. */
export function writingOf(shared: Omit<Writing, "holdings" | "found">, stores: ReadonlyArray<Storage>): Writing {
  const { media, output } = shared
  let holdings: Promise<Holdings> | undefined
  let found: Promise<FoundMedia> | undefined
  return {
    ...shared,
    holdings: () => (holdings ??= Holdings.of(media, stores)),
    found: () => (found ??= findMedia(output.storage, media, output.doubts)),
  }
}

/** Whether a file that a receipt names is in its place, or still waits for the commit. */
export const isAtHand = async (output: Output, product: Product): Promise<boolean> =>
  (await output.has(product)) || (await output.storage.stat(product.staged))?.size === product.bytes
