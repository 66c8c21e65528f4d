import { sumOf } from "@trajmill/engine/collections"
import { counted } from "@trajmill/model/finding"
import type { TableOperation } from "../operations/operation.ts"
import type { Report } from "../operations/report.ts"
import { type Side, sideAt, TRAIN } from "../options/sides.ts"
import { numberColumn } from "../table/columns.ts"
import { type Row, SIDE } from "../table/row.ts"
import { rowsIn, type Table } from "../table/table.ts"
import { percentOf } from "./percent.ts"

/** The number from 0 to 1 that decides a train row's side. The rows of one group have the same. */
export const GROUP_DRAW = numberColumn("holdout draw")

/** One group spoils the shares if it alone is this part of the smallest side. */
const SPOILING_PART = 0.25
const SMALL_GROUP = 5

const drawIn = (row: Row): number => row.get(GROUP_DRAW) as number

/** Rows with one draw are a group. Of the largest, this gives the one with the lowest draw. */
function groupsIn(sortedDraws: Float64Array) {
  let largest = { size: 0, draw: 0 }
  let groups = 0
  for (let at = 0, size = 1; at < sortedDraws.length; at++, size++) {
    const draw = sortedDraws[at] as number
    if (draw === sortedDraws[at + 1]) continue
    if (size > largest.size) largest = { size, draw }
    groups++
    size = 0
  }
  return { groups, largest }
}

/** The shares are those of all rows that were given a side, so an export of one side still shows them. */
function reportSides(sides: ReadonlyArray<Side>, written: Table, drawn: ReadonlyArray<Table>): Report {
  const draws = new Float64Array(sumOf(drawn, ({ length }) => length))
  let count = 0
  for (const table of drawn) for (const row of table) draws[count++] = drawIn(row)
  const { groups, largest } = groupsIn(draws.sort())
  const splits = [{ name: TRAIN, percent: 100 - sumOf(sides, (side) => side.percent) }, ...sides].map((side) => ({
    name: side.name,
    asked: Number(side.percent.toFixed(9)),
    rows: 0,
    percent: 0,
    written: 0,
  }))
  const byName = new Map(splits.map((split) => [split.name, split]))
  for (const draw of draws) (byName.get(sideAt(sides, draw)) as (typeof splits)[number]).rows++
  for (const row of written) {
    const split = row.isRepeat ? undefined : byName.get(row.split ?? "")
    if (split) split.written++
  }
  for (const split of splits) split.percent = percentOf(split.rows, count)

  const warnings: string[] = []
  const smallest = Math.min(...sides.map((side) => side.percent)) / 100
  if (largest.size > Math.max(SMALL_GROUP, SPOILING_PART * smallest * count)) {
    const example = [...rowsIn(drawn.map((table) => table.filter((row) => drawIn(row) === largest.draw)))].at(-1)
    const group = `${counted(largest.size, "row")} (${percentOf(largest.size, count)}%), such as ${example?.id}`
    const side = sideAt(sides, largest.draw)
    const links = written.records.hasFormerParents ? "queries, or were made of one record or file," : "queries"
    warnings.push(`${group}, are linked by their ${links} and all lie in ${side}, which can spoil the shares.`)
  }
  for (const { name, asked, rows, written: kept } of splits)
    if (asked > 0 && rows + kept === 0 && count > 0)
      warnings.push(`No row fell into ${name}. Use another --holdout-seed, or another share.`)
  return { selection: { holdout: { splits, groups, largestGroup: largest.size } }, warnings }
}

/** Gives each train row the side of its `GROUP_DRAW`. A row that its source holds out stays where it is. */
export const holdOut = (sides: ReadonlyArray<Side>): TableOperation<Table> => ({
  name: "holdout",
  run(table) {
    const found = table.filter((row) => row.isTrain).only(GROUP_DRAW)
    return { table: table.with(SIDE, (row) => (row.isTrain ? sideAt(sides, drawIn(row)) : undefined)), found }
  },
  report: (written, drawn) => reportSides(sides, written, drawn),
})

/** Says what a source's own splits mean for the others, and for `--holdout`. */
export const warnOfSplits = (sources: Table, hasHoldout: boolean): TableOperation => ({
  name: "warn of the sources' own splits",
  run(table) {
    const hasSplits = sources.records.groups.some(({ split }) => split !== null)
    const heldOut = hasSplits ? sources.find((row) => !row.isTrain) : undefined
    if (!heldOut) return { table }
    const source = heldOut.source.name
    if (hasHoldout) {
      const remedy = "To draw all sides anew, give it a mapping with split: null."
      return {
        table,
        warnings: [`${source} has splits of its own, so --holdout draws from its train rows only. ${remedy}`],
      }
    }
    if (!table.some((row) => row.source !== heldOut.source && row.split === null)) return { table }
    const unchecked = `only with --holdout are they checked for the held-out images of ${source}`
    return { table, warnings: [`Only some sources have splits. The rows of the others go to train, and ${unchecked}.`] }
  },
})
