import { sha256 } from "@trajmill/engine/digest"
import type { CatalogEntry } from "../rows/entry.ts"
import type { SelectionStep } from "./selecting.ts"

/** Each has its own draws, so that a sample is not also the head of the shuffle. */
type Purpose = "sample" | "holdout" | "mix" | "shuffle"

/** A number from 0 to 1 that depends on these three alone, and so not on what other rows there are. */
export const drawOf = (purpose: Purpose, seed: number, key: string): number =>
  Number.parseInt(sha256(`${purpose}\n${seed}\n${key}`).slice(0, 13), 16) / 2 ** 52

export function inRandomOrder(rows: ReadonlyArray<CatalogEntry>, purpose: Purpose, seed: number): CatalogEntry[] {
  const draws = new Float64Array(rows.length).map((_, at) => drawOf(purpose, seed, (rows[at] as CatalogEntry).id))
  const order = Array.from(rows.keys()).sort((a, b) => (draws[a] as number) - (draws[b] as number))
  return order.map((index) => rows[index] as CatalogEntry)
}

export const shuffle: SelectionStep = {
  needs: "all rows",
  isWanted: ({ shuffle }) => shuffle,
  apply: ({ plan }, rows) => inRandomOrder(rows, "shuffle", plan.selection.seed),
}
