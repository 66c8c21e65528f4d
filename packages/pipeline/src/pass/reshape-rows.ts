import { problemOf } from "@trajmill/dialects/problems"
import type { Fate, Member, Reshaper } from "../steps/reshaping.ts"
import { groupsIn, poolMedia } from "./gathering.ts"
import { addMade, asOwn, split } from "./making.ts"
import type { PassingRow } from "./passing-row.ts"
import { adopt, checkRevision, isMeantFor, leaveOut, type NumberedStep, reject, stepValuesOf } from "./verdicts.ts"

function meet(row: PassingRow, step: NumberedStep, fate: Fate): void {
  if (fate === undefined) return
  if (fate === "merged") row.verdict = { ...row.verdict, stop: { step: step.number, fate } }
  else if ("leftOutAs" in fate) leaveOut(row, step, fate.leftOutAs)
  else if ("rejectedFor" in fate) reject(row, step, [fate.rejectedFor])
  else if ("becomes" in fate)
    adopt(
      row,
      [step],
      checkRevision(() => asOwn(fate.becomes)),
    )
  else {
    for (const [place, draft] of fate.splitsInto.entries()) addMade(row, place, step, () => asOwn(draft))
    split(row, step)
  }
}

/** Runs one of our own steps that decide which rows there are. */
export function reshapeRows(all: ReadonlyArray<PassingRow>, step: NumberedStep, reshaper: Reshaper): void {
  for (const group of groupsIn(all)) {
    const values = new Map(group.map((row) => [row, isMeantFor(row, step) ? stepValuesOf(row, step) : undefined]))
    const rows = group.filter((row) => values.get(row))
    poolMedia(rows)
    const members = rows.map(
      (row): Member => ({
        draft: row.draft,
        values: values.get(row) ?? {},
        identify: (index) => row.media.factsOf(index)?.sha256 ?? index,
      }),
    )
    try {
      const fates = rows.length > 0 ? reshaper.reshape(members) : []
      for (const [at, row] of rows.entries()) meet(row, step, fates[at])
    } catch (cause) {
      for (const row of rows) reject(row, step, [problemOf(cause)])
    }
  }
}
