import { DisjointSets } from "../media/disjoint-sets.ts"
import type { TableOperation } from "../operations/operation.ts"
import type { Catalog } from "../read/catalog.ts"
import type { Row } from "../table/row.ts"
import type { Table } from "../table/table.ts"
import { GROUP_DRAW } from "./holdout.ts"

// The rows that were made from one record are a family, and stay on one side of a holdout. Each has the draw of its own
// query, which other rows may share, so a family links whole groups.

/** Gives the draw that stands for all groups which families link to the one with this draw. */
export type LinkedDraws = (draw: number) => number

/** The lowest draw would favour one side. A draw's lower bits are as random, and say nothing of its side. */
const lotOf = (draw: number): number => (draw * 2 ** 26) % 1

/** A row with media comes first, so that an episode's turns lie where the whole episode would. */
const precedenceOf = (row: Row): number => Number(row.modality === "text") + lotOf(row.get(GROUP_DRAW) as number)

/** `rows` are all rows of the sources, and those for training have their `GROUP_DRAW`. */
export function linkFamilies(rows: Table): LinkedDraws {
  const train = rows.filter((row) => row.isTrain)
  const draws = train.numbersBy((row) => row.get(GROUP_DRAW) as number).sort()
  const placeOf = (draw: number): number => {
    let [low, high] = [0, draws.length]
    while (low < high) {
      const middle = (low + high) >>> 1
      if ((draws[middle] as number) < draw) low = middle + 1
      else high = middle
    }
    return low
  }
  const groupOf = (row: Row): number => placeOf(row.get(GROUP_DRAW) as number)

  const groups = new DisjointSets(draws.length)
  const firstGroups = new Map<string, number>()
  for (const row of train) {
    const { ancestorId } = row
    if (ancestorId !== undefined && !firstGroups.has(ancestorId)) firstGroups.set(ancestorId, groupOf(row))
  }
  for (const row of train) {
    // The ancestor itself may be among the rows too.
    const first = firstGroups.get(row.ancestorId ?? row.id)
    if (first !== undefined) groups.join(first, groupOf(row))
  }

  const precedences = new Float64Array(draws.length).fill(Number.POSITIVE_INFINITY)
  const chosen = new Float64Array(draws.length)
  for (const row of train) {
    const root = groups.rootOf(groupOf(row))
    if (precedenceOf(row) >= (precedences[root] as number)) continue
    precedences[root] = precedenceOf(row)
    chosen[root] = row.get(GROUP_DRAW) as number
  }
  return (draw) => chosen[groups.rootOf(placeOf(draw))] as number
}

/** An export without ids, such as OpenAI's, cannot be matched with its index. */
export const warnOfLostFamilies = ({ plans, rows }: Catalog): TableOperation => ({
  name: "warn of split rows that a holdout may part",
  run(table) {
    const lost = plans.filter(
      ({ withMadeRows, sources }) =>
        withMadeRows && !rows.some((row) => row.ancestorId && sources.includes(row.source)),
    )
    const remedy = "Draw the holdout from its sources, or from a canonical export."
    return {
      table,
      warnings: lost.map(
        ({ name }) =>
          `${name} holds parts of rows without their ids, so the holdout may put one row's parts on two sides. ${remedy}`,
      ),
    }
  },
})
