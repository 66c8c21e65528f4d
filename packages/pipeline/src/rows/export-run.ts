import type { ExportPlan } from "../options/export-plan.ts"
import type { Step } from "../steps/step.ts"
import type { AddedValues } from "./added-values.ts"
import type { Catalog } from "./catalog.ts"
import type { CatalogEntry } from "./entry.ts"
import type { Ledger } from "./ledger.ts"
import type { MediaVersions } from "./media-versions.ts"
import type { Reading } from "./reading.ts"

/** What the stages of one export share. */
export interface ExportRun {
  readonly catalog: Catalog
  readonly plan: ExportPlan
  readonly steps: ReadonlyArray<Step>
  readonly reading: Reading
  readonly ledger: Ledger
  /** A row's record in a table of `--join`, as JSON. */
  joined(table: string, row: CatalogEntry): string | undefined
  /** Set with `--holdout`. */
  readonly mediaVersions?: MediaVersions
  /** Set with `--columns`. */
  readonly added?: AddedValues
}
