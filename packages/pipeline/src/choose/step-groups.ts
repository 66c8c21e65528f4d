import { Dictionary } from "@trajmill/engine/collections"
import { usageError } from "@trajmill/engine/errors"
import { counted, quote } from "@trajmill/model/finding"
import { GROUP_KEY, isTrouble } from "../measures/expressions.ts"
import type { Key } from "../measures/keys.ts"
import type { TableOperation } from "../operations/operation.ts"
import { type Side, sideAt, TRAIN } from "../options/sides.ts"
import { GROUP } from "../pass/groups.ts"
import type { Cells } from "../table/columns.ts"
import type { Row } from "../table/row.ts"
import type { Table } from "../table/table.ts"
import { GROUP_DRAW } from "./holdout.ts"

/** Numbers the groups of rows that all have a key, and counts the keys that lie on several sides. */
function numberGroups(
  keyed: Table,
  sideOf: (row: Row) => number,
): { readonly groups: Cells<number>; readonly parted: number } {
  const highs = keyed.numbersBy((row) => (row.get(GROUP_KEY) as Key)[0])
  const lows = keyed.numbersBy((row) => (row.get(GROUP_KEY) as Key)[1])
  const sides = new Uint16Array(keyed.length).map((_, index) => sideOf(keyed.at(index)))
  const byKey = (a: number, b: number): number =>
    (highs[a] as number) - (highs[b] as number) || (lows[a] as number) - (lows[b] as number)
  const bySide = (a: number, b: number): number => (sides[a] as number) - (sides[b] as number)
  const order = new Uint32Array(keyed.length)
    .map((_, index) => index)
    .sort((a, b) => byKey(a, b) || bySide(a, b) || a - b)

  const groups = GROUP.newCells()
  let first = order[0] as number
  let sidesOfKey = 1
  let parted = 0
  for (const index of order) {
    const isNewKey = byKey(first, index) !== 0
    if (isNewKey || bySide(first, index) !== 0) {
      sidesOfKey = isNewKey ? 1 : sidesOfKey + 1
      if (sidesOfKey === 2) parted++
      first = index
    }
    groups.set(keyed.at(index).number, first)
  }
  return { groups, parted }
}

function warnOfRowsWithoutKey(table: Table, place: string): string[] {
  const passing = table.filter((row) => row.get(GROUP) === undefined && row.kind === "trajectory")
  if (passing.length === 0 || passing.length === table.length) return []
  const rows = counted(passing.length, "row")
  return [`${place} has no value for ${rows}, such as ${passing.at(0).id}. Such rows pass the step unchanged.`]
}

/**
 * Gives rows their `GROUP` for a step, by their `GROUP_KEY`. Rows on two sides of a holdout are never one group, since
 * the step could carry what is held out into training.
 */
export const gatherGroups = (step: string, expression: string, sides: ReadonlyArray<Side>): TableOperation<Table> => ({
  name: `gather the groups of ${step}`,
  run(given) {
    const place = `The group of ${step}, ${quote(expression)},`
    const sideNumbers = new Dictionary<string>()
    const sideOf = (row: Row): string =>
      row.isTrain && sides.length > 0 ? sideAt(sides, row.get(GROUP_DRAW) as number) : (row.split ?? TRAIN)
    const keyed = given.filter((row) => {
      const key = row.get(GROUP_KEY)
      if (isTrouble(key) && key.failure !== undefined) throw usageError(`${place} fails for ${row.id}: ${key.failure}.`)
      return key !== undefined && !isTrouble(key)
    })
    const { groups, parted } = numberGroups(keyed, (row) => sideNumbers.numberOf(sideOf(row), sideOf(row)))
    const table = given.without(GROUP_KEY).withCells(GROUP, groups)
    const warnings = warnOfRowsWithoutKey(table, place)
    if (parted > 0)
      warnings.unshift(
        `${step}: the holdout parts ${counted(parted, "group")}. Each side's rows are a group of their own.`,
      )
    return { table, warnings, found: keyed.length === 0 ? table : undefined }
  },
  check({ refuse }, [keyless]) {
    if (keyless?.length)
      refuse(`The group of ${step}, ${quote(expression)}, needs a value that no row has, such as ${keyless.at(0).id}.`)
  },
})
