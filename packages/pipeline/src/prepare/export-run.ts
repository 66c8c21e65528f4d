import type { Match } from "../keyed/matching.ts"
import type { Measuring } from "../measures/measure.ts"
import type { Reading } from "../media/reading.ts"
import type { ExportPlan } from "../options/export-plan.ts"
import type { Catalog } from "../read/catalog.ts"
import type { Step } from "../steps/step.ts"
import type { Row } from "../table/row.ts"
import type { SelectionFiles } from "./selection-files.ts"

/** All that is fixed for one export, once the sources have been read. */
export interface ExportRun {
  readonly catalog: Catalog
  readonly plan: ExportPlan
  readonly steps: ReadonlyArray<Step>
  readonly files: SelectionFiles
  readonly reading: Reading
  /** Which rows each table of `--join` names. */
  readonly matches: ReadonlyMap<string, Match>
  /** For each table that is joined on an expression, the measure that `joined` needs. */
  readonly joinKeys: ReadonlyMap<string, Measuring>
  /** A row's record in such a table, as JSON. */
  joined(table: string, row: Row): string | undefined
}
