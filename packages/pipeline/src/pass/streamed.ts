import type { NamedDraft } from "@trajmill/dialects/plain/print"
import { type RunError, usageError } from "@trajmill/engine/errors"
import { isError } from "@trajmill/model/finding"
import * as Stream from "effect/Stream"
import type { Batches, Verdict } from "../read/stages.ts"
import type { OpenStep } from "../steps/load.ts"
import { waitForScript } from "../values/script-errors.ts"
import { runStages, stagesOf } from "./change-rows.ts"
import { PassingRow, UNTOUCHED } from "./passing-row.ts"

// Steps for rows that come from a caller's stream. Such rows have no source, and only the media that they embed can
// be read.

function passingRowOf({ id, draft, problems }: Verdict): PassingRow | undefined {
  if (!draft) return undefined
  const named: NamedDraft = { ...draft, id: id ?? "", source: draft.source ?? "stream" }
  const read = (index: number): Promise<Uint8Array> | undefined => {
    const bytes = draft.media[index]?.bytes
    return bytes && Promise.resolve(bytes)
  }
  const row = new PassingRow({ draft: named, media: { read, factsOf: () => undefined } })
  row.verdict = { ...UNTOUCHED, problems }
  return row
}

function verdictOn(given: Verdict, row: PassingRow): Verdict {
  const { problems, stop } = row.verdict
  if (stop || problems.some(isError)) return { id: given.id, problems, filtered: stop?.reason }
  // A kept item comes whole, so a caller has no use for the index that it had.
  return { id: given.id, problems, draft: { ...row.draft, media: row.draft.media.map(({ kept: _, ...item }) => item) } }
}

/** A row, or else those that took its place. */
const withMade = (row: PassingRow): PassingRow[] =>
  row.verdict.stop?.fate === "split" ? (row.made ?? []).map((made) => made.row) : [row]

export const changeStreamedRows =
  (steps: ReadonlyArray<OpenStep>) =>
  <E, R>(batches: Batches<Verdict, E, R>): Batches<Verdict, E | RunError, R> => {
    const stages = stagesOf(steps)
    const forGroups = steps.find(({ takesGroups }) => takesGroups)
    if (forGroups)
      return Stream.fail(
        usageError(`${forGroups.label} needs whole groups, which a stream cannot give it. Use convert.`),
      )
    return Stream.mapEffect(batches, (batch) =>
      waitForScript(async () => {
        const given = batch.map(passingRowOf)
        let families = given.map((row) => (row ? [row] : []))
        for (const stage of stages) {
          await runStages([stage], families.flat())
          families = families.map((rows) => rows.flatMap(withMade))
        }
        return batch.flatMap((verdict, at) => {
          if (!given[at]) return [verdict]
          return (families[at] ?? []).map((row) =>
            verdictOn(row === given[at] ? verdict : { ...verdict, id: row.draft.id }, row),
          )
        })
      }),
    )
  }
