import type { Explanation } from "../operations/outcome.ts"
import type { Step } from "../steps/step.ts"
import type { Verdict } from "./passing-row.ts"
import { LACKS_VALUE, lacking } from "./verdicts.ts"

const LEFT_OUT_PREFIX = /^left out(?:, since| for) /

/** What the step that left a row out has remarked on it, or else the condition that the step tests. */
export function explainStop({ notes, stop }: Verdict, { where, expressions = {} }: Step): Explanation {
  const remarks = notes
    .filter(([step]) => step === stop?.step)
    .map(([, remark]) => (where && remark === LACKS_VALUE ? lacking(where.expression) : remark))
  if (remarks.length > 0) return { detail: remarks.map((remark) => remark.replace(LEFT_OUT_PREFIX, "")).join("; ") }
  const condition = Object.values(expressions).find(({ kind }) => kind === "condition")
  return condition ? { detail: `not true: ${condition.expression}` } : {}
}
