import { COUNTED_TEXT } from "../measures/length.ts"
import { PROOFS } from "../measures/marks.ts"
import type { Measuring, RowNeeds } from "../measures/measure.ts"
import { changesMedia, makesRows, needsProofs } from "../steps/load.ts"
import { ownExpressionsOf, type Step } from "../steps/step.ts"
import { GROUP } from "./groups.ts"

/** One of an export's steps, as a pass runs it. */
export interface Stepping extends RowNeeds {
  readonly step: Step
  /** Its place among the export's steps. */
  readonly number: number
}

/** What the workers do to each row. Neighbours in a plan run in one pass. */
export type RowOperation = Stepping | Measuring

export const isStepping = (operation: RowOperation): operation is Stepping => "step" in operation

export function stepping(step: Step, number: number): Stepping {
  const expressions = ownExpressionsOf(step)
  const countsTokens = expressions.some((one) => one.countsTokens)
  return {
    name: step.label,
    step,
    number,
    reads: (changesMedia(step) && !step.waiting) || needsProofs(step) ? "bytes" : "sizes",
    isDear: changesMedia(step),
    reshapes: makesRows(step) || step.group !== undefined,
    appliesTo: step.group && ((row) => row.get(GROUP) !== undefined),
    wants: {
      columns: [...(needsProofs(step) ? [PROOFS] : []), ...(countsTokens ? [COUNTED_TEXT] : [])],
      tables: expressions.flatMap(({ tables = [] }) => tables),
      original: needsProofs(step),
    },
  }
}
