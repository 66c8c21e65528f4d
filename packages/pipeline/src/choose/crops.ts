import { getOrAdd, groupBy, Tally } from "@trajmill/engine/collections"
import { type Problem, quote } from "@trajmill/model/finding"
import { CROPPING_TOOL } from "@trajmill/model/geometry/proof"
import { CROPS, type Replayed } from "../measures/crops.ts"
import type { TableOperation } from "../operations/operation.ts"
import { checkRows } from "../operations/outcome.ts"
import type { CheckedCrops } from "../operations/report.ts"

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

/** A crop, and the convention that it was read in. */
interface Judged {
  readonly source: string
  readonly mark: Replayed
  readonly convention: string | null
}

function totalsOf(all: ReadonlyArray<Judged>): CheckedCrops[] {
  const lines = new Map<string, { -readonly [K in keyof CheckedCrops]: CheckedCrops[K] }>()
  for (const { source, mark, convention } of all) {
    const { tool, argument, known, replay } = mark
    const line = { source, tool, argument, convention, knownBy: known?.by ?? (convention && "most crops") }
    const totals = getOrAdd(lines, JSON.stringify(line), () => ({ ...line, calls: 0, compared: 0, matching: 0 }))
    totals.calls++
    if (replay) totals.compared++
    if (replay?.fits.includes(convention ?? "")) totals.matching++
  }
  return [...lines.values()].sort((a, b) => b.calls - a.calls)
}

/** `--check-crops` judges the `CROPS` of the rows as the steps have left them. It only warns. */
export const checkCrops: TableOperation<ReadonlyArray<Judged>> = {
  name: "check-crops",
  run(table) {
    const marks = [...table].flatMap((row) => row.get(CROPS)?.map((mark) => ({ row, mark })) ?? [])
    const problems = new Map<number, Problem[]>()
    const found: Judged[] = []
    for (const alike of groupBy(marks, ({ row, mark }) => `${row.source.name}/${mark.interface}`).values()) {
      const { likely = null, crops } = verdictOn(alike.map(({ mark }) => mark))
      for (const { row, mark } of alike) {
        const convention = mark.known?.convention ?? likely
        found.push({ source: row.source.name, mark, convention })
        if (convention) getOrAdd(problems, row.number, () => []).push(...problemsOf(mark, convention, crops))
      }
    }
    return { ...checkRows(table, (row) => problems.get(row.number) ?? []), found }
  },
  report: (_, found) => ({ selection: { crops: totalsOf(found.flat()) } }),
}
