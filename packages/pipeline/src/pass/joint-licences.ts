import { compareText, getOrAdd } from "@trajmill/engine/collections"
import { isUsersCode, type Step } from "../steps/step.ts"
import { JOINT_LICENCE } from "../table/row.ts"
import type { Table } from "../table/table.ts"
import { GROUP } from "./groups.ts"
import type { PassResults } from "./results.ts"

/** An SPDX expression for a row that is bound by all of these. It is unknown if one of them is. */
function allOf(licences: ReadonlySet<string | null>): string | null {
  if (licences.has(null)) return null
  const terms = [...licences] as string[]
  return terms
    .map((licence) => (/ OR /i.test(licence) ? `(${licence})` : licence))
    .sort(compareText)
    .join(" AND ")
}

/**
 * Gives each row that a step has made of several rows the licences of them all. `answered` has the step's results for
 * `given`. A script may have taken from any row of its group, unless it states a licence itself.
 */
export function withJointLicences(given: Table, answered: Table, step: Step, results: PassResults): Table {
  const first = given.length > 0 ? given.at(0).licence : null
  if (!given.some((row) => row.licence !== first)) return answered

  const taken = new Map<number | undefined, Set<string | null>>()
  for (const row of given)
    if (isUsersCode(step) || results.verdictOf(row).stop?.fate === "merged")
      getOrAdd(taken, row.get(GROUP), () => new Set()).add(row.licence)

  return answered.with(JOINT_LICENCE, (row) => {
    const { changedBy, stop } = results.verdictOf(row)
    const isUnaffected = changedBy.length === 0 || stop || row.licence !== given.row(row.number).licence
    const licences = isUnaffected ? undefined : new Set([row.licence, ...(taken.get(row.get(GROUP)) ?? [])])
    return licences && licences.size > 1 ? allOf(licences) : row.get(JOINT_LICENCE)
  })
}
