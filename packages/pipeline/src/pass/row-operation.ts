import { COUNTED_TEXT } from "../measures/length.ts"
import { PROOFS } from "../measures/marks.ts"
import type { Measuring, RowNeeds } from "../measures/measure.ts"
import { changesMedia, needsProofs } from "../steps/load.ts"
import type { Step } from "../steps/step.ts"

/** One of an export's steps, as a pass runs it. */
export interface Stepping extends RowNeeds {
  readonly step: Step
  /** Its place among the export's steps. */
  readonly number: number
}

/** What the workers do to each row. Neighbours in a plan run in one pass. */
export type RowOperation = Stepping | Measuring

export const isStepping = (operation: RowOperation): operation is Stepping => "step" in operation

export const stepping = (step: Step, number: number): Stepping => ({
  name: step.label,
  step,
  number,
  reads: changesMedia(step) || needsProofs(step) ? "bytes" : "sizes",
  isDear: changesMedia(step),
  wants: {
    columns: [...(needsProofs(step) ? [PROOFS] : []), ...(step.where?.countsTokens ? [COUNTED_TEXT] : [])],
    tables: step.where?.tables,
    original: needsProofs(step),
  },
})
