import { usageError } from "@trajmill/engine/errors"
import { counted, quote } from "@trajmill/model/finding"
import type { TableOperation } from "../operations/operation.ts"
import { LACKS_VALUE, lacking } from "../pass/verdicts.ts"
import { keep } from "../steps/keep.ts"
import type { Step } from "../steps/step.ts"

/** Warns of a step that did nothing. Throws `UsageError` for one with an expression that no row had a value for. */
export const checkStepUse = (steps: ReadonlyArray<Step>): TableOperation => ({
  name: "warn of steps that had no effect",
  run(table, { stepTotals }) {
    for (const [number, { step, rows, notes }] of stepTotals.entries()) {
      const expression = quote(steps[number]?.where?.expression ?? "")
      if (notes?.[LACKS_VALUE] === rows)
        throw usageError(`The where of ${step}, ${expression}, needs a value that no row has.`)
      const unknown = Object.values(steps[number]?.expressions ?? {}).find(
        (one) => notes?.[lacking(one.expression)] === rows,
      )
      if (unknown) throw usageError(`${step}: ${quote(unknown.expression)} needs a value that no row has.`)
    }
    // That every row meets a condition is no sign of a mistake.
    const unused = stepTotals.filter(
      ({ changed, filtered, rejected, added = 0 }, number) =>
        changed + filtered + rejected + added === 0 && steps[number]?.kind !== keep.name,
    )
    const fileFindings = unused.map(({ step, rows }) => {
      const message = `The step ${step} changed none of the ${counted(rows, "row")} that it was given.`
      return { file: step, problem: { code: "step-unused", message } as const }
    })
    return { table, fileFindings }
  },
})
