import { compareText, groupBy, sumOf } from "@trajmill/engine/collections"
import { usageError } from "@trajmill/engine/errors"
import { counted } from "@trajmill/model/finding"
import { TRAIN } from "../options/sides.ts"
import type { CatalogEntry, Entries } from "../rows/entry.ts"
import { RowNumbers } from "../rows/row-numbers.ts"
import { inRandomOrder } from "./chance.ts"
import { lengthOf, lossTokensOf } from "./length.ts"
import { scopesOf } from "./names.ts"
import type { Notes } from "./notes.ts"
import type { Selecting, SelectionStep } from "./selecting.ts"

/** One name of the mix. Amounts are in rows or in tokens. */
interface Ingredient {
  readonly name: string
  readonly share: number
  readonly rows: ReadonlyArray<CatalogEntry>
  readonly available: number
}

export const isTrain = (row: CatalogEntry): boolean => (row.split ?? TRAIN) === TRAIN

const SIZES = { rows: () => 1, tokens: lengthOf, "loss-tokens": lossTokensOf }

export const sizeInMix = (selecting: Selecting, row: CatalogEntry): number =>
  SIZES[selecting.plan.selection.mixBy ?? "rows"](selecting, row)

/** The names with a weight, each with its share of the whole. */
export function sharesOf(weights: Readonly<Record<string, number>>) {
  const sum = sumOf(Object.values(weights), (weight) => weight)
  const named = Object.entries(weights).filter(([, weight]) => weight > 0)
  return named.map(([name, weight]) => ({ name, share: weight / sum })).sort((a, b) => compareText(a.name, b.name))
}

// A share is a rounded fraction, and 30 / 0.3 must be 100.
const wholeOf = (amount: number) => Math.floor(amount * (1 + 1e-12))

function totalOf(
  ingredients: ReadonlyArray<Ingredient>,
  { mixTotal, mixRepeat = 1, mixBy = "rows" }: Selecting["plan"]["selection"],
) {
  const reachOf = ({ available, share }: Ingredient) => available / share
  const sorted = ingredients.toSorted((a, b) => reachOf(a) - reachOf(b))
  const [scarcest, richest] = [sorted[0], sorted.at(-1)] as [Ingredient, Ingredient]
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
function draw(
  rows: ReadonlyArray<CatalogEntry>,
  quota: number,
  sizeOf: (row: CatalogEntry) => number,
  uses: Map<CatalogEntry, number>,
) {
  let room = quota
  for (let whole = true; whole && room > 0; ) {
    for (const row of rows) {
      // A row with no loss would always fit, and teaches nothing.
      if (sizeOf(row) === 0) continue
      if (sizeOf(row) > room) whole = false
      else {
        room -= sizeOf(row)
        uses.set(row, (uses.get(row) ?? 0) + 1)
      }
    }
  }
}

/** The extra copies, a pass over the rows at a time. A source that was mixed before may have taken some ids. */
function copiesOf(
  rows: ReadonlyArray<CatalogEntry>,
  uses: ReadonlyMap<CatalogEntry, number>,
  all: ReadonlyArray<CatalogEntry>,
): CatalogEntry[] {
  const taken = new Set(all.map((row) => row.id).filter((id) => id.includes("#")))
  const copies: CatalogEntry[] = []
  for (let pass = 1, left = rows; left.length > 0; pass++) {
    left = left.filter((row) => (uses.get(row) ?? 0) > pass)
    for (const row of left) {
      let number = pass
      while (taken.has(`${row.id}#${number}`)) number++
      const id = `${row.id}#${number}`
      if (number > pass) taken.add(id)
      // A copy was never in a source file, so a dataset's own layout leaves it out.
      copies.push(row.with({ id, positions: [], isCopy: true }))
    }
  }
  return copies
}

/** Draws the train split by weight. Held-out rows pass untouched. */
function mixed(selecting: Selecting, rows: Entries): Entries {
  const { catalog, ledger, notes } = selecting
  const nameOf = notes.mixNameOf as NonNullable<Notes["mixNameOf"]>
  const { selection } = selecting.plan
  const byName = groupBy(rows.filter(isTrain), nameOf)
  const sizes = new RowNumbers(1)
  for (const row of rows) sizes.set(row, [sizeInMix(selecting, row)])
  const sizeOf = (row: CatalogEntry) => sizes.get(row)
  const ingredients = sharesOf(selection.mix ?? {}).map(({ name, share }): Ingredient => {
    const own = inRandomOrder(byName.get(name) ?? [], "mix", selection.seed)
    return { name, share, rows: own, available: sumOf(own, sizeOf) }
  })
  const quotas = quotasOf(ingredients, totalOf(ingredients, selection))
  const uses = new Map<CatalogEntry, number>()
  for (const [at, { name, rows }] of ingredients.entries()) {
    draw(rows, quotas[at] as number, sizeOf, uses)
    if (!rows.some((row) => uses.has(row))) notes.warn(`--mix: the share of ${name} is too small for one of its rows.`)
  }
  const kept = ledger.keep(rows, (row) =>
    !isTrain(row) || uses.has(row) ? undefined : nameOf(row) === undefined ? "not-in-mix" : "mix",
  )
  return kept.concat(copiesOf(kept, uses, catalog.rows))
}

/** Leaves out early the rows that no name covers, unless they may yet be held out. */
export const namedInMix: SelectionStep = {
  needs: "labels",
  isWanted: ({ mix }) => mix,
  apply({ plan: { selection }, names, notes, ledger }, rows) {
    const nameOf = scopesOf("--mix", Object.keys(selection.mix ?? {}), names)
    notes.mixNameOf = nameOf
    if (selection.sides.length > 0) return rows
    return ledger.keep(rows, (row) => (nameOf(row) === undefined && row.split === null ? "not-in-mix" : undefined))
  },
}

export const mix: SelectionStep = { needs: "all rows", isWanted: (selection) => selection.mix, apply: mixed }
