import { attempt } from "@trajmill/engine/errors"
import { closing } from "@trajmill/engine/resources"
import { StorageAccess } from "@trajmill/engine/services"
import * as Effect from "effect/Effect"
import { type Expression, namesAny } from "../expressions/expression.ts"
import type { Predicate } from "../options/selection.ts"
import type { CatalogEntry } from "../rows/entry.ts"
import { pointerOf } from "../rows/entry.ts"
import { FragmentReader } from "../rows/fragment.ts"
import { assemble, specify } from "../rows/spec.ts"
import { sinkOf } from "../sinks/sinks.ts"
import { evaluateRows } from "./row-values.ts"
import type { SelectionStep } from "./selecting.ts"

/** The library's `where`. A function cannot go to another thread, so this one reads each whole row, one at a time. */
export const byPredicate: SelectionStep = {
  needs: "media",
  isWanted: ({ where }) => typeof where === "function",
  apply: ({ catalog, plan, ledger }, rows) =>
    Effect.gen(function* () {
      const storages = yield* StorageAccess
      const fragments = yield* closing(() => new FragmentReader(storages))
      const { withLocations } = sinkOf(plan)
      const failed = new Set<CatalogEntry>()
      for (const row of rows) {
        const stored = yield* attempt(() => fragments.read(pointerOf(row)))
        const trajectory = assemble(stored, specify(row, catalog.media, { withLocations }))
        if (!(yield* Effect.promise(async () => (plan.selection.where as Predicate)(trajectory)))) failed.add(row)
      }
      return ledger.keep(rows, (row) => (failed.has(row) ? "where" : undefined))
    }).pipe(Effect.scoped),
}

const MEDIA_VARIABLES = ["tokens", "loss_tokens"]

/** `--where`. It waits for the media only if it counts tokens. */
export const byExpression = (needs: "labels" | "media"): SelectionStep => ({
  needs,
  isWanted: (_, { expressions: { where } }) => where && namesAny([where], ...MEDIA_VARIABLES) === (needs === "media"),
  apply: (run, rows) =>
    evaluateRows(run, [run.files.expressions.where as Expression], rows, (row, [holds]) => {
      if (!holds) run.ledger.leaveOut(row, "where")
      return holds === true
    }),
})
