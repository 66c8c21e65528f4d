import { Excerpt } from "@trajmill/dialects/conversation/excerpt"
import type { DraftMedia } from "@trajmill/dialects/dialect"
import type { NamedDraft } from "@trajmill/dialects/plain/print"
import type { Revision } from "@trajmill/dialects/plain/revise"
import { isPairEntry } from "@trajmill/model/pairs"
import { PassingRow } from "./passing-row.ts"
import { adopt, checkRevision, leaveOut, type NumberedStep } from "./verdicts.ts"

// Rows that a step makes from another.

/** A row as a revision. If it still has the list of media that the step was given, it takes from that what it shows. */
export function asOwn(row: NamedDraft, problems: Revision["problems"] = []): Revision {
  if (row.media.every(({ kept }) => kept !== undefined)) return { row, changed: true, problems }
  const excerpt = new Excerpt<DraftMedia>().add(row, 0, row.messages.length)
  return { row: excerpt.inPlaceOf(row, ...(row.spelling?.filter(isPairEntry) ?? [])), changed: true, problems }
}

/** Adds row number `place` of those that a step has made from `parent`. If `make` throws `BadRow`, that row is rejected. */
export function addMade(parent: PassingRow, place: number, step: NumberedStep, make: () => Revision): void {
  const row = new PassingRow(parent)
  row.owners = parent.owners
  const madeRow = (): Revision => {
    const revision = make()
    const own = revision.changed ? revision : asOwn(revision.row, revision.problems)
    return { ...own, row: { ...own.row, id: `${parent.draft.id}/${place}` } }
  }
  adopt(row, [step], checkRevision(madeRow))
  parent.made ??= []
  parent.made.push({ place, row })
}

/** The rows that were made from this one take its place. */
export function split(row: PassingRow, step: NumberedStep): void {
  if (row.made) row.verdict = { ...row.verdict, stop: { step: step.number, fate: "split" } }
  else leaveOut(row, step, "no-rows")
}
