import { Tally } from "@trajmill/engine/collections"
import { DEFAULT_VISION } from "@trajmill/model/vision"
import * as Effect from "effect/Effect"
import { Prover } from "../conventions/prover.ts"
import { MARKS, measureMarks, PROOFS } from "../measures/marks.ts"
import { measureNeeds, NEEDS, type Needs } from "../measures/needs.ts"
import type { Running } from "../operations/operation.ts"
import { measure } from "../pass/answers.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import type { Table } from "../table/table.ts"
import { FAILED_RESULT, LOOP_REPEATS, type SourceNeeds } from "./report.ts"

const conventionsIn = (run: ExportRun, given: Table, mediaRead: boolean): Running<Record<string, number>> =>
  Effect.gen(function* () {
    const prover = new Prover(run)
    const rows = yield* mediaRead ? prover.prove(given) : Effect.as(prover.survey(given), given)
    const changed = yield* measure(
      run,
      rows.filter((row) => row.before),
      measureMarks("all"),
    )
    const tally = new Tally()
    for (const row of rows) {
      const original = prover.marksOf(row)
      const proofs = row.get(PROOFS)
      const marks = row.before ? (changed.row(row.number).get(MARKS) ?? []) : original
      // A step may have renamed the tool, so a mark that records nothing has what the row's marks had.
      const inherited = original.map((mark) => mark.convention ?? proofs?.[mark.interface]?.convention ?? "unknown")
      const known = marks.flatMap(({ convention }) => convention ?? (inherited.length > 0 ? inherited : "unknown"))
      for (const convention of new Set(known)) tally.add(convention)
    }
    return tally.toRecord()
  })

function sumNeeds(rows: Table): Omit<SourceNeeds, "source" | "conventions"> {
  const prompts = new Set<string>()
  const endings = new Tally()
  const sums = { withoutPrompt: 0, failedCalls: 0, loops: 0, toolTokens: 0, tokens: 0 }
  for (const row of rows) {
    const { prompt, ending, hasFailedCall, loops, toolTokens, tokens } = row.get(NEEDS) as Needs
    if (prompt) prompts.add(prompt)
    else sums.withoutPrompt++
    endings.add(ending)
    sums.failedCalls += Number(hasFailedCall)
    sums.loops += Number(loops)
    sums.toolTokens += toolTokens
    sums.tokens += tokens
  }
  return { rows: rows.length, systemPrompts: prompts.size, endings: endings.toRecord(), ...sums }
}

/** For each source of these rows. Without their media, nothing is proved, and only text counts as tokens. */
export const needsOf = (run: ExportRun, rows: Table, mediaRead: boolean): Running<SourceNeeds[]> =>
  Effect.gen(function* () {
    const vision = mediaRead ? (run.plan.selection.vision ?? DEFAULT_VISION) : null
    const measured = yield* measure(
      run,
      rows,
      measureNeeds({ failedResult: FAILED_RESULT, loopRepeats: LOOP_REPEATS, vision }),
    )
    return yield* Effect.forEach(
      measured.groupBy((row) => row.source.name),
      ([source, own]) =>
        Effect.map(conventionsIn(run, own, mediaRead), (conventions) => ({ source, ...sumNeeds(own), conventions })),
    )
  })
