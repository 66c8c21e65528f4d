import { compareText, sumOf } from "@trajmill/engine/collections"
import { usageError } from "@trajmill/engine/errors"
import { quote } from "@trajmill/model/finding"
import { isSplitName } from "@trajmill/model/trajectory"

export const TRAIN = "train"

export interface Side {
  readonly name: string
  readonly percent: number
}

const ROUNDING = 1e-9

/** The held-out sides, in an order that does not depend on how they were typed. `test` is first, so it keeps its rows. */
export function sidesOf(shares: Readonly<Record<string, number>>): Side[] {
  const sides = Object.entries(shares).map(([name, percent]) => ({ name, percent }))
  for (const { name } of sides) {
    if (isSplitName(name)) continue
    throw usageError(`--holdout: ${quote(name)} cannot name a split. Use small letters, digits and _, and not "all".`)
  }
  const held = sides.filter(({ name }) => name !== TRAIN)
  const total = Number(sumOf(sides, (side) => side.percent).toFixed(9))
  if (held.length < sides.length && (held.length === 0 || Math.abs(total - 100) > ROUNDING))
    throw usageError("--holdout: train is whatever is not held out. Name only the other splits, as test=20%.")
  if (total > 100) throw usageError(`--holdout: the shares add up to ${total}%, which is more than all rows.`)
  return held.sort((a, b) => Number(b.name === "test") - Number(a.name === "test") || compareText(a.name, b.name))
}

/** The side on which a number from 0 to 1 falls. */
export function sideAt(sides: ReadonlyArray<Side>, draw: number): string {
  let end = 0
  for (const { name, percent } of sides) {
    end += percent / 100
    if (draw < end) return name
  }
  return TRAIN
}
