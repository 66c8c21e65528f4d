import { compareText } from "@trajmill/engine/collections"
import { STANDING, type Standing } from "../measures/expressions.ts"
import type { TableOperation } from "../operations/operation.ts"
import { keepRows } from "../operations/outcome.ts"
import type { SelectionReport } from "../operations/report.ts"
import { RowSet } from "../table/row.ts"

/** Keeps the highest rows of each group. Of two with one score, the lower id wins. */
export const bestOfEachGroup = (keep: number): TableOperation<SelectionReport["bestOf"]> => ({
  name: "best-of",
  run(table) {
    const comparer = (field: number): ((a: number, b: number) => number) => {
      const values = table.numbersBy((row) => (row.get(STANDING) as Standing)[field] as number)
      return (a, b) => (values[a] as number) - (values[b] as number)
    }
    const byHigh = comparer(0)
    const byLow = comparer(1)
    const byScore = comparer(2)
    const byGroup = (a: number, b: number): number => byHigh(a, b) || byLow(a, b)
    const order = new Uint32Array(table.length)
      .map((_, index) => index)
      .sort((a, b) => byGroup(a, b) || byScore(b, a) || compareText(table.at(a).id, table.at(b).id))

    const best = new RowSet()
    const found = { groups: 0, largestGroup: 0 }
    let rank = 0
    for (const [place, index] of order.entries()) {
      rank = place > 0 && byGroup(order[place - 1] as number, index) === 0 ? rank + 1 : 1
      if (rank === 1) found.groups++
      if (rank <= keep) best.add(table.at(index))
      found.largestGroup = Math.max(found.largestGroup, rank)
    }
    return { ...keepRows(table, (row) => (best.has(row) ? undefined : "best-of")), found }
  },
  report: (_, [bestOf]) => ({ selection: { bestOf } }),
})
