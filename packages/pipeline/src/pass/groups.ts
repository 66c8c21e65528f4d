import { findCuts } from "@trajmill/engine/cut"
import { usageError } from "@trajmill/engine/errors"
import { counted } from "@trajmill/model/finding"
import { countColumn } from "../table/columns.ts"
import type { Row } from "../table/row.ts"
import type { Table } from "../table/table.ts"

/** The same for the rows of a group, and lower for a group that begins earlier. A row in none passes the step by. */
export const GROUP = countColumn("group")

/** A worker holds a whole group, and a script gets it as one text. docs/reshaping.md states these. */
const MOST_ROWS = 20_000
const MOST_BYTES = 64 << 20

/** Some rows for a unit. With `groups`, they are that many in each group, one group after another. */
export interface Piece {
  readonly rows: Table
  readonly groups?: ReadonlyArray<number>
}

function requireRoomFor(group: Table, step: string): void {
  if (group.length <= MOST_ROWS && group.weight <= MOST_BYTES) return
  const size = `${counted(group.length, "row")} and ${Math.ceil(group.weight / 2 ** 20)} MiB of text`
  const limit = `The limit is ${counted(MOST_ROWS, "row")} and ${MOST_BYTES / 2 ** 20} MiB.`
  throw usageError(`${step}: the group of ${group.at(0).id} has ${size}. ${limit} Group by something finer.`)
}

/** Pieces of whole groups, in the order of their first rows, whose shares add up to at most 1. Throws `UsageError`. */
export function cutByGroups(table: Table, shareOf: (row: Row) => number, step: string): Piece[] {
  const groupOf = (row: Row): number => row.get(GROUP) as number
  const rows = table.sortBy(groupOf)
  const starts: number[] = []
  for (let at = 0; at < rows.length; at++)
    if (at === 0 || groupOf(rows.at(at)) !== groupOf(rows.at(at - 1))) starts.push(at)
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
