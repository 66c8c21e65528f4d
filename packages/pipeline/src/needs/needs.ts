import { groupBy, sumOf, Tally } from "@trajmill/engine/collections"
import * as Effect from "effect/Effect"
import { Prover } from "../conventions/prover.ts"
import { survey } from "../conventions/survey.ts"
import type { Entries } from "../rows/entry.ts"
import type { ExportRun } from "../rows/export-run.ts"
import { askOfEachRow } from "../rows/row-text.ts"
import { tokensOfRow } from "../rows/tokens.ts"
import type { SourceNeeds } from "./report.ts"
import { needsTask } from "./task.ts"

const conventionsIn = (run: ExportRun, rows: Entries, mediaRead: boolean) =>
  Effect.gen(function* () {
    const prover = Prover.of(run)
    yield* mediaRead ? prover.prove(rows) : prover.survey(rows)
    const changed = yield* survey(rows.filter((row) => row.before))
    const tally = new Tally()
    for (const row of rows) {
      const [original, proofs] = [prover.marksOf(row.before ?? row), prover.proofsOf(row.before ?? row)]
      const marks = row.before ? (changed.get(row.number) ?? []) : original
      // A step may have renamed the tool, so a mark that records nothing has what the row's marks had.
      const inherited = original.map((mark) => mark.convention ?? proofs[mark.interface]?.convention ?? "unknown")
      const known = marks.flatMap(({ convention }) => convention ?? (inherited.length > 0 ? inherited : "unknown"))
      for (const convention of new Set(known)) tally.add(convention)
    }
    return tally.toRecord()
  })

/** For each source of these rows. Without their media, nothing is proved, and only text counts as tokens. */
export const needsOf = (run: ExportRun, rows: Entries, mediaRead: boolean) =>
  Effect.forEach(
    groupBy(rows, (row) => row.source.name),
    ([source, own]) =>
      Effect.gen(function* () {
        const found = yield* askOfEachRow("needs", needsTask, {}, {}, own)
        const endings = new Tally()
        for (const [, ending] of found) endings.add(ending)
        return {
          source,
          rows: own.length,
          systemPrompts: new Set(found.map(([prompt]) => prompt).filter(Boolean)).size,
          withoutPrompt: sumOf(found, ([prompt]) => Number(!prompt)),
          endings: endings.toRecord(),
          failedCalls: sumOf(found, (needs) => Number(needs[2])),
          loops: sumOf(found, (needs) => Number(needs[3])),
          toolTokens: sumOf(found, (needs) => needs[4]),
          tokens: sumOf(
            own,
            (row) =>
              row.textTokens + (mediaRead ? tokensOfRow(row, run.catalog.media, run.plan.selection.vision).vision : 0),
          ),
          conventions: yield* conventionsIn(run, own, mediaRead),
        } satisfies SourceNeeds
      }),
  )
