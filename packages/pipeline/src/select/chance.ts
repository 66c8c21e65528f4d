import { sha256 } from "../digest.ts"
import type { Row } from "../ingest/catalog.ts"

/** Each has its own draws, so that a sample is not also the head of the shuffle. */
type Purpose = "sample" | "holdout" | "mix" | "shuffle"

/** A number from 0 to 1 that depends on these three alone, and so not on what other rows there are. */
export const drawOf = (purpose: Purpose, seed: number, key: string): number =>
  Number.parseInt(sha256(`${purpose}\n${seed}\n${key}`).slice(0, 13), 16) / 2 ** 52

export function inRandomOrder(rows: ReadonlyArray<Row>, purpose: Purpose, seed: number): Row[] {
  const draws = Float64Array.from(rows, (row) => drawOf(purpose, seed, row.id))
  const order = Array.from(rows.keys()).sort((a, b) => (draws[a] as number) - (draws[b] as number))
  return order.map((index) => rows[index] as Row)
}

export const inSourceOrder = (rows: ReadonlyArray<Row>): Row[] => rows.toSorted((a, b) => a.ordinal - b.ordinal)
