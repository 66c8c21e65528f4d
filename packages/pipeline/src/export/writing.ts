import type { Jobs } from "../execution/jobs.ts"
import type { MediaTable } from "../ingest/media-table.ts"
import type { ExportPlan } from "../options/settings.ts"
import type { Product } from "../output/commit.ts"
import type { Output } from "../output/output.ts"
import type { Holdings } from "./holdings.ts"

/** What the steps that write one export share. */
export interface Writing {
  readonly plan: ExportPlan
  readonly jobs: Jobs
  readonly media: MediaTable
  readonly output: Output
  /** Surveyed on first use, which a run with nothing to write never comes to. */
  holdings(): Promise<Holdings>
}

/** Whether a file that a receipt names is in its place, or still waits for the commit. */
export const isAtHand = async (output: Output, product: Product): Promise<boolean> =>
  (await output.has(product)) || (await output.storage.stat(product.staged))?.size === product.bytes
