import { compareText, sumOf } from "@trajmill/engine/collections"
import { usageError } from "@trajmill/engine/errors"
import { counted } from "@trajmill/model/finding"
import { DRAWS } from "../measures/draws.ts"
import { scopesOf, unchecked } from "../operations/names.ts"
import type { TableOperation } from "../operations/operation.ts"
import { keepRows } from "../operations/outcome.ts"
import type { Report } from "../operations/report.ts"
import type { SelectionOptions } from "../options/selection.ts"
import { type Cells, countColumn, labelColumn } from "../table/columns.ts"
import { REPEAT, type Row } from "../table/row.ts"
import type { Table } from "../table/table.ts"
import { lossTokensIn, tokensIn } from "./length.ts"
import { percentOf } from "./percent.ts"

export interface MixSettings extends Pick<SelectionOptions, "mixBy" | "mixTotal" | "mixRepeat"> {
  readonly weights: Readonly<Record<string, number>>
}

/** The name in `--mix` that covers a row. */
const MIX_NAME = labelColumn<string>("name in the mix")
const USES = countColumn("uses")

/** One name of the mix. Amounts are in rows or in tokens. */
interface Ingredient {
  readonly name: string
  readonly share: number
  readonly rows: Table
  readonly available: number
}

const SIZES = { rows: (): number => 1, tokens: tokensIn, "loss-tokens": lossTokensIn }

/** The names with a weight, each with its share of the whole. */
function sharesOf(weights: Readonly<Record<string, number>>) {
  const sum = sumOf(Object.values(weights), (weight) => weight)
  const named = Object.entries(weights).filter(([, weight]) => weight > 0)
  return named.map(([name, weight]) => ({ name, share: weight / sum })).sort((a, b) => compareText(a.name, b.name))
}

// A share is a rounded fraction, and 30 / 0.3 must be 100.
const wholeOf = (amount: number) => Math.floor(amount * (1 + 1e-12))

function totalOf(ingredients: ReadonlyArray<Ingredient>, { mixTotal, mixRepeat = 1, mixBy = "rows" }: MixSettings) {
  const reachOf = ({ available, share }: Ingredient) => available / share
  const sorted = ingredients.toSorted((a, b) => reachOf(a) - reachOf(b))
  const scarcest = sorted[0] as Ingredient
  const richest = sorted.at(-1) as Ingredient
  if (scarcest.available === 0 && scarcest.rows.length > 0)
    throw usageError(
      `--mix-by ${mixBy}: the rows of ${scarcest.name} have none, as RL tasks and wholly masked rows do.`,
    )
  if (scarcest.available === 0)
    throw usageError(`--mix: no train row of ${scarcest.name} is left after the filters and the holdout.`)
  const most = wholeOf(reachOf(scarcest) * mixRepeat)
  if (mixTotal === undefined) return Math.min(most, wholeOf(reachOf(richest)))
  if (mixTotal <= most) return mixTotal
  const amount = (count: number) => counted(count, mixBy.slice(0, -1).replace("-", " "))
  const needs = `--mix-total needs ${amount(Math.ceil(mixTotal * scarcest.share))} of ${scarcest.name}`
  const remedy = `Ask for at most ${amount(most)}, or use --mix-repeat ${Math.ceil(mixTotal / reachOf(scarcest))}.`
  throw usageError(`${needs}, whose train rows give ${scarcest.available.toLocaleString("en-US")}. ${remedy}`)
}

/** Whole amounts that add up to the total: what rounding leaves over goes to the largest remainders. */
function quotasOf(ingredients: ReadonlyArray<Ingredient>, total: number): number[] {
  const quotas = ingredients.map(({ share }) => wholeOf(share * total))
  const remainderOf = (at: number) => (ingredients[at] as Ingredient).share * total - (quotas[at] as number)
  const favoured = [...quotas.keys()].sort((a, b) => remainderOf(b) - remainderOf(a))
  const spare = total - sumOf(quotas, (quota) => quota)
  return quotas.map((quota, at) => quota + (favoured.indexOf(at) < spare ? 1 : 0))
}

/** Counts each row's uses. No row is used again until all have been used as often. */
function fill(rows: Table, quota: number, sizeOf: (row: Row) => number, uses: Cells<number>): void {
  let room = quota
  for (let whole = true; whole && room > 0; ) {
    for (const row of rows) {
      const size = sizeOf(row)
      // A row with no loss would always fit, and teaches nothing.
      if (size === 0) continue
      if (size > room) whole = false
      else {
        room -= size
        uses.set(row.number, (uses.get(row.number) ?? 0) + 1)
      }
    }
  }
}

/** The extra copies, a pass over the rows at a time. A source that was mixed before may have taken some ids. */
function repeatsOf(rows: Table, uses: Cells<number>, sources: ReadonlyArray<Table>): Table {
  const isUsedMoreThan = (times: number) => (row: Row) => (uses.get(row.number) ?? 0) > times
  let left = rows.filter(isUsedMoreThan(1))
  const taken = new Set<string>()
  for (const table of left.length > 0 ? sources : []) for (const { id } of table) if (id.includes("#")) taken.add(id)
  const repeats: number[] = []
  for (let pass = 1; left.length > 0; left = left.filter(isUsedMoreThan(++pass))) {
    for (const row of left) {
      let number = pass
      while (taken.has(`${row.id}#${number}`)) number++
      if (number > pass) taken.add(`${row.id}#${number}`)
      repeats.push(row.records.addChild(row.number, `${row.ownId}#${number}`))
    }
  }
  return rows.withRows(repeats).with(REPEAT, () => true)
}

const trainRowsByName = (table: Table): Map<string | undefined, Table> =>
  table.filter((row) => row.isTrain).groupBy((row) => row.get(MIX_NAME))

function reportMix({ weights, mixBy = "rows" }: MixSettings, written: Table): Report {
  const byName = trainRowsByName(written)
  const parts = sharesOf(weights).map(({ name, share }) => {
    const rows = byName.get(name) ?? written.empty
    const repeated = sumOf(rows, (row) => Number(row.isRepeat))
    return {
      name,
      asked: percentOf(share, 1),
      rows: rows.length - repeated,
      repeated,
      amount: sumOf(rows, SIZES[mixBy]),
    }
  })
  const total = sumOf(parts, ({ amount }) => amount)
  const withShares = parts.map((part) => ({ ...part, percent: percentOf(part.amount, total) }))
  return { selection: { mix: { by: mixBy, total, parts: withShares } } }
}

/** Gives rows their names in the mix. Those that have none are left out early, unless they may yet be held out. */
export const nameInMix = (weights: MixSettings["weights"], hasHoldout: boolean): TableOperation => ({
  name: "find each row's part of the mix",
  run(given, { known }) {
    const table = given.with(MIX_NAME, scopesOf("--mix", Object.keys(weights), unchecked(known)))
    if (hasHoldout) return { table }
    return keepRows(table, (row) => (row.get(MIX_NAME) === undefined && row.split === null ? "not-in-mix" : undefined))
  },
  check: (names) => void scopesOf("--mix", Object.keys(weights), names),
})

/** Draws the train split by weight. Held-out rows pass untouched. */
export const mix = (settings: MixSettings): TableOperation => ({
  name: "mix",
  run(given, { known }) {
    const sizeOf: (row: Row) => number = SIZES[settings.mixBy ?? "rows"]
    const byName = trainRowsByName(given)
    const ingredients = sharesOf(settings.weights).map(({ name, share }): Ingredient => {
      const rows = (byName.get(name) ?? given.empty).sortBy((row) => row.get(DRAWS.mix) as number)
      return { name, share, rows, available: sumOf(rows, sizeOf) }
    })
    const quotas = quotasOf(ingredients, totalOf(ingredients, settings))
    const uses = USES.newCells()
    const isUsed = (row: Row): boolean => uses.get(row.number) !== undefined
    for (const [at, { rows }] of ingredients.entries()) fill(rows, quotas[at] as number, sizeOf, uses)
    const warnings = ingredients
      .filter(({ rows }) => !rows.some(isUsed))
      .map(({ name }) => `--mix: the share of ${name} is too small for one of its rows.`)
    const { table, leftOut } = keepRows(given, (row) =>
      !row.isTrain || isUsed(row) ? undefined : row.get(MIX_NAME) === undefined ? "not-in-mix" : "mix",
    )
    return { table: table.concat(repeatsOf(table, uses, known)), leftOut, warnings }
  },
  report: (written) => reportMix(settings, written),
})
