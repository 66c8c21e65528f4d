import { attempt, type RunError } from "@trajmill/engine/errors"
import { StorageAccess } from "@trajmill/engine/services"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Services, SoFar, TableOperation } from "../operations/operation.ts"
import type { Outcome } from "../operations/outcome.ts"
import { requireMediaOutside } from "../sources/separation.ts"
import type { Table } from "../table/table.ts"
import { PassAnswers } from "./answers.ts"
import { isStepping, type RowOperation } from "./row-operation.ts"
import type { PassContext } from "./sent-rows.ts"
import { stepOutcome } from "./step-outcome.ts"

/** A dry run prints it. */
const labelOf = (operation: RowOperation): string =>
  isStepping(operation) ? operation.name : `compute values for ${operation.name}`

/** The table operation that has the workers run these row operations together. */
export function pass(context: PassContext, operations: ReadonlyArray<RowOperation>): TableOperation {
  const steps = operations.filter(isStepping)
  /** Kept from batch to batch, with any script that it has running. */
  let kept: PassAnswers | undefined
  const run = (
    table: Table,
    rowsBetween: SoFar["rowsBetween"],
  ): Effect.Effect<Outcome, RunError, Services | Scope.Scope> =>
    Effect.gen(function* () {
      const { catalog, reading } = context
      const answers = kept ?? (yield* PassAnswers.open(context, operations))
      if (rowsBetween) kept = answers
      const firstNewMedia = catalog.media.count
      yield* answers.ask(table, rowsBetween)
      if (steps.length === 0) return { table: answers.results.applyTo(table) }
      const storages = yield* StorageAccess
      yield* attempt(() => requireMediaOutside(storages, reading.outputs ?? [], catalog.media, firstNewMedia))
      return yield* stepOutcome(context, table, steps, answers.results)
    })
  return {
    name: [...new Set(operations.map(labelOf))].join("; "),
    // With one batch, a script is let go as soon as its pass is over.
    run: (table, { rowsBetween }) => (rowsBetween ? run(table, rowsBetween) : Effect.scoped(run(table, undefined))),
  }
}
