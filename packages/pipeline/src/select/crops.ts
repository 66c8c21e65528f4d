import { getOrAdd, groupBy, Tally } from "@trajmill/engine/collections"
import { type Problem, quote } from "@trajmill/model/finding"
import { CROPPING_TOOL } from "@trajmill/model/geometry/proof"
import * as Effect from "effect/Effect"
import { type Replayed, replayCrops } from "../conventions/crops.ts"
import { Prover } from "../conventions/prover.ts"
import type { CatalogEntry } from "../rows/entry.ts"
import type { Selecting, SelectionStep } from "./selecting.ts"

/** What the crops of one tool say together. */
function verdictOn(marks: ReadonlyArray<Replayed>) {
  const replays = marks.flatMap(({ replay }) => replay ?? [])
  const votes = new Tally()
  for (const { fits } of replays) for (const convention of fits) votes.add(convention)
  // Of two that fit as often, the later in the alphabet is `pixels` and not `model`.
  const [commonest, count = 0] =
    Object.entries(votes.toRecord())
      .sort((a, b) => a[1] - b[1])
      .at(-1) ?? []
  const isTied = Object.entries(votes.toRecord()).some(
    ([other, own]) => own === count && other !== commonest && !other.startsWith("model"),
  )
  const crops = 2 * count > replays.length || CROPPING_TOOL.test(marks[0]?.tool ?? "")
  return { likely: 2 * count > replays.length && !isTied ? commonest : undefined, crops }
}

function problemsOf({ call, tool, argument, replay, flaws }: Replayed, convention: string, crops: boolean): Problem[] {
  const subject = `The ${quote(argument)} of call ${call + 1}, to ${quote(tool)},`
  const flaw = flaws[convention]
  const problems: Problem[] = flaw
    ? [{ code: "call-box-invalid", message: `${subject} ${flaw}, read as ${convention}.`, field: "messages" }]
    : []
  // A tool that takes a box may return something else than its crop, such as a mask.
  if (!replay || replay.fits.includes(convention) || !(crops || replay.fits.length > 0)) return problems
  const other = replay.fits.length > 0 ? ` It does as ${replay.fits.join(", or as ")}.` : ""
  const message = `${subject} does not give the image that came back, read as ${convention}.${other}`
  return [...problems, { code: "crop-mismatch", message, field: "messages" }]
}

function count(
  { notes }: Selecting,
  source: string,
  { tool, argument, known, replay }: Replayed,
  convention: string | null,
) {
  const line = { source, tool, argument, convention, knownBy: known?.by ?? (convention && "most crops") }
  const totals = getOrAdd(notes.crops, JSON.stringify(line), () => ({ ...line, calls: 0, compared: 0, matching: 0 }))
  totals.calls++
  if (replay) totals.compared++
  if (replay?.fits.includes(convention ?? "")) totals.matching++
}

/** `--check-crops` replays every crop of the rows as the steps have left them. It only warns. */
export const checkCrops: SelectionStep = {
  needs: "media",
  isWanted: ({ checkCrops }) => checkCrops,
  apply: (run, rows) =>
    Effect.gen(function* () {
      const calling = rows.filter((row) => row.calls.length > 0)
      const proofsOf = yield* Prover.of(run).prove(calling)
      const replayed = yield* replayCrops(run, calling, { proofsOf })
      const found = calling.flatMap((row, at) => (replayed[at] ?? []).map((mark) => ({ row, mark })))
      const problems = new Map<CatalogEntry, Problem[]>()
      for (const alike of groupBy(found, ({ row, mark }) => `${row.source.name}/${mark.interface}`).values()) {
        const { likely = null, crops } = verdictOn(alike.map(({ mark }) => mark))
        for (const { row, mark } of alike) {
          const convention = mark.known?.convention ?? likely
          count(run, row.source.name, mark, convention)
          if (convention) getOrAdd(problems, row, () => []).push(...problemsOf(mark, convention, crops))
        }
      }
      for (const [row, own] of problems) run.ledger.report(row, own)
      return rows
    }),
}
