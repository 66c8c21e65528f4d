import { findCuts } from "@trajmill/engine/cut"
import { usageError } from "@trajmill/engine/errors"
import { counted } from "@trajmill/model/finding"
import { tupleColumn } from "../table/columns.ts"
import type { Row } from "../table/row.ts"
import type { Table } from "../table/table.ts"

/** What the rows of a group have in common: the hash of its key, and a number for its side of the holdout. */
export type Group = readonly [high: number, low: number, side: number]

/** A row without one passes a step for groups by. */
export const GROUP = tupleColumn<Group>("group", 3)

/** A worker holds a whole group, and a script gets it as one text. docs/reshaping.md states these. */
const MOST_ROWS = 20_000
const MOST_BYTES = 64 << 20

/** Some rows for a unit. With `groups`, they are that many in each group, one group after another. */
export interface Piece {
  readonly rows: Table
  readonly groups?: ReadonlyArray<number>
}

/** For each row, the index of the first row of its group. */
function findFirsts(table: Table): Uint32Array {
  const fieldOf = (field: number): Float64Array => table.numbersBy((row) => (row.get(GROUP) as Group)[field] as number)
  const highs = fieldOf(0)
  const lows = fieldOf(1)
  const sides = fieldOf(2)
  const compare = (a: number, b: number): number =>
    (highs[a] as number) - (highs[b] as number) ||
    (lows[a] as number) - (lows[b] as number) ||
    (sides[a] as number) - (sides[b] as number)
  const order = new Uint32Array(table.length).map((_, index) => index).sort((a, b) => compare(a, b) || a - b)
  const firsts = new Uint32Array(table.length)
  let first = order[0] as number
  for (const index of order) {
    if (compare(first, index) !== 0) first = index
    firsts[index] = first
  }
  return firsts
}

function requireRoomFor(group: Table, step: string): void {
  if (group.length <= MOST_ROWS && group.weight <= MOST_BYTES) return
  const size = `${counted(group.length, "row")} and ${Math.ceil(group.weight / 2 ** 20)} MiB of text`
  const limit = `The limit is ${counted(MOST_ROWS, "row")} and ${MOST_BYTES / 2 ** 20} MiB.`
  throw usageError(`${step}: the group of ${group.at(0).id} has ${size}. ${limit} Group by something finer.`)
}

/** Pieces of whole groups, in the order of their first rows, whose shares add up to at most 1. Throws `UsageError`. */
export function cutByGroups(table: Table, shareOf: (row: Row) => number, step: string): Piece[] {
  const firsts = findFirsts(table)
  const order = firsts.map((_, index) => index).sort((a, b) => (firsts[a] as number) - (firsts[b] as number) || a - b)
  const rows = table.pick(order)
  const starts = order.map((_, at) => at).filter((at) => order[at] === firsts[order[at] as number])
  const startOf = (group: number): number => starts[group] ?? rows.length
  const shareAt = (number: number): number => {
    const group = rows.slice(startOf(number), startOf(number + 1))
    requireRoomFor(group, step)
    let share = 0
    for (const row of group) share += shareOf(row)
    return share
  }
  return findCuts(starts.length, shareAt, (group) => rows.at(startOf(group)).rank, 1).map(({ start, end }) => ({
    rows: rows.slice(startOf(start), startOf(end)),
    groups: Array.from({ length: end - start }, (_, at) => startOf(start + at + 1) - startOf(start + at)),
  }))
}
