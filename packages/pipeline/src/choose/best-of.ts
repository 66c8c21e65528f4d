import { compareText } from "@trajmill/engine/collections"
import { STANDING, type Standing } from "../measures/expressions.ts"
import type { TableOperation } from "../operations/operation.ts"
import { type Explain, keepRows } from "../operations/outcome.ts"
import type { SelectionReport } from "../operations/report.ts"
import { type Cells, countColumn } from "../table/columns.ts"
import type { Row } from "../table/row.ts"

/** For a row that is left out, the number of the highest row of its group. */
const LEADER = countColumn("leader")

const explainLoss =
  (leaders: Cells<number>, keep: number): Explain =>
  (row) => {
    const leader = row.records.idOf(leaders.get(row.number) as number)
    const [, , score] = row.get(STANDING) as Standing
    return { detail: `it scores ${score}, and --best-of keeps ${keep} of its group, which ${leader} leads` }
  }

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

    const leaders = LEADER.newCells()
    let leader = 0
    const found = { groups: 0, largestGroup: 0 }
    let rank = 0
    for (const [place, index] of order.entries()) {
      rank = place > 0 && byGroup(order[place - 1] as number, index) === 0 ? rank + 1 : 1
      const row = table.at(index)
      if (rank === 1) {
        found.groups++
        leader = row.number
      }
      if (rank > keep) leaders.set(row.number, leader)
      found.largestGroup = Math.max(found.largestGroup, rank)
    }
    const reasonOf = ({ number }: Row): string | undefined =>
      leaders.get(number) === undefined ? undefined : "best-of"
    return { ...keepRows(table, reasonOf, explainLoss(leaders, keep)), found }
  },
  report: (_, [bestOf]) => ({ selection: { bestOf } }),
})
