import type { ExportPlan } from "../options/export-plan.ts"
import type { Step } from "../steps/step.ts"
import type { Catalog } from "./catalog.ts"
import type { Ledger } from "./ledger.ts"
import type { Reading } from "./reading.ts"

/** What the stages of one export share. */
export interface ExportRun {
  readonly catalog: Catalog
  readonly plan: ExportPlan
  readonly steps: ReadonlyArray<Step>
  readonly reading: Reading
  readonly ledger: Ledger
}
