import type { Explanation } from "../operations/outcome.ts"
import { explainReason } from "../steps/load.ts"
import type { Step } from "../steps/step.ts"
import type { Verdict } from "./passing-row.ts"
import { LACKS_VALUE, lacking } from "./verdicts.ts"

const LEFT_OUT_PREFIX = /^left out(?:, since| for) /

/** What the step that left a row out has remarked on it, or else what the step says of that reason. */
export function explainStop({ notes, stop }: Verdict, step: Step, reason: string): Explanation {
  const { where } = step
  const remarks = notes
    .filter(([number]) => number === stop?.step)
    .map(([, remark]) => (where && remark === LACKS_VALUE ? lacking(where.expression) : remark))
    .map((remark) => remark.replace(LEFT_OUT_PREFIX, ""))
  return { detail: remarks.length > 0 ? remarks.join("; ") : explainReason(step, reason) }
}
