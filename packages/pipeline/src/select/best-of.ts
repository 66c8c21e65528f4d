import { compareText } from "@trajmill/engine/collections"
import { sha256 } from "@trajmill/engine/digest"
import * as Effect from "effect/Effect"
import type { Expression } from "../expressions/expression.ts"
import { toJson } from "../expressions/json-values.ts"
import { type CatalogEntry, RowSet } from "../rows/entry.ts"
import { evaluateRows } from "./row-values.ts"
import type { SelectionStep } from "./selecting.ts"

/** Gives the group as text, in which 1 and 1.0 are the same. */
const asKey = (group: Expression): Expression => ({
  ...group,
  valueFor(row) {
    const value = group.valueFor(row) ?? undefined
    return value === undefined ? value : typeof value === "number" ? String(value) : toJson(value)
  },
})

const asScore = (by: Expression): Expression => ({
  ...by,
  valueFor(row) {
    const score = Number(by.valueFor(row))
    return Number.isNaN(score) ? undefined : score
  },
})

/** Keeps the highest rows of each group. A group is known by 96 bits of a hash, since its value may be a whole question. */
export const bestOfEachGroup: SelectionStep = {
  needs: "all rows",
  isWanted: ({ bestOf }) => bestOf,
  apply: (run, rows) =>
    Effect.gen(function* () {
      const [group, by] = run.files.expressions.bestOf as readonly [Expression, Expression]
      const [expressions, keep] = [[asKey(group), asScore(by)], run.plan.selection.bestOf?.keep ?? 1]
      const [highs, lows, scores] = [0, 1, 2].map(() => new Float64Array(rows.length)) as [
        Float64Array,
        Float64Array,
        Float64Array,
      ]
      const scored = yield* evaluateRows(run, expressions, rows, (_, [key, score], at) => {
        const digest = sha256(key as string)
        highs[at] = Number.parseInt(digest.slice(0, 12), 16)
        lows[at] = Number.parseInt(digest.slice(12, 24), 16)
        scores[at] = score as number
        return true
      })

      const rowAt = (at: number) => scored[at] as CatalogEntry
      const compareIn = (column: Float64Array, a: number, b: number) => (column[a] as number) - (column[b] as number)
      const byGroup = (a: number, b: number) => compareIn(highs, a, b) || compareIn(lows, a, b)
      const order = new Uint32Array(scored.keys()).sort(
        (a, b) => byGroup(a, b) || compareIn(scores, b, a) || compareText(rowAt(a).id, rowAt(b).id),
      )
      const [best, found] = [new RowSet(), { groups: 0, largestGroup: 0 }]
      let rank = 0
      for (const [place, at] of order.entries()) {
        rank = place > 0 && byGroup(order[place - 1] as number, at) === 0 ? rank + 1 : 1
        if (rank === 1) found.groups++
        if (rank <= keep) best.add(rowAt(at))
        found.largestGroup = Math.max(found.largestGroup, rank)
      }
      run.notes.bestOf = found
      return run.ledger.keep(scored, (row) => (best.has(row) ? undefined : "best-of"))
    }),
}
