import { Tally } from "@trajmill/engine/collections"
import { counted } from "@trajmill/model/finding"
import { sourceFailures } from "@trajmill/pipeline/gates"
import { ADDED, type Added, typesOfAdded } from "@trajmill/pipeline/measures/expressions"
import type { ExportOptions, IngestOptions } from "@trajmill/pipeline/options/options"
import * as Effect from "effect/Effect"
import type { Reason } from "../api.ts"
import type { ReadablePart } from "./dataset.ts"
import { openHistories } from "./history.ts"
import type { Raw, RawPart } from "./raw.ts"

function sampleNote({ run }: Raw, { limit, bestOf, mix }: ExportOptions, kept: number) {
  const skipped = [limit !== undefined && "limit", bestOf && "best-of", mix && "mix"].filter(Boolean).join(" and ")
  return [
    `This is a sample: ${counted(kept, "row")} of the export, from sources with ${counted(run.catalog.rows.length, "valid row")}.`,
    "Rows are compared only with each other, as for duplicates.",
    ...(skipped ? [`The export's ${skipped} would need all rows, and had no say.`] : []),
    "--sample 100% takes all.",
  ].join(" ")
}

/** What an export makes of the sources: the rows that it keeps, those that it leaves out, and both as they were before. */
export const outcomeOf = (
  raw: Raw,
  options: IngestOptions,
  wanted: ExportOptions,
  readable: (part: RawPart) => ReadablePart,
) =>
  Effect.gen(function* () {
    const { steps, plan, files, catalog, execution } = raw.run
    const { accounts } = execution
    const template = files.expressions.columns
    const historyIn = yield* openHistories(raw, readable)
    const withBefore = (part: RawPart) =>
      Effect.gen(function* () {
        if (steps.length === 0) return { ...readable(part), plan }
        const rows = part.table.filter((row) => row.before).asBefore()
        const before = readable({ ...(yield* raw.partOf(rows, part.mediaRead)), findings: [], rejected: new Map() })
        return {
          ...readable(part),
          plan,
          before: { ...before, plan },
          historyAt: (place: number) => historyIn(part.table, place),
        }
      })
    const exported = yield* raw.asExported
    const kept: ReadablePart = {
      ...(yield* withBefore(exported)),
      added: template && {
        types: typesOfAdded(exported.table),
        recordAt: (place) => template.fill((exported.table.at(place).get(ADDED) as Added)[0]),
      },
    }

    const isShown = ({ reason, step }: Pick<Reason, "reason" | "step">): boolean =>
      !(raw.isSample && reason === "sample" && !step)
    const reasons = new Map<string, Reason>()
    for (const { id, ...reason } of accounts.filteredRows()) if (isShown(reason)) reasons.set(id, reason)
    const unread = new Tally()
    for (const { script, reason } of catalog.passedOver) unread.add(`${script} left out as ${reason}`)
    const leftOut = catalog.rows.empty.concat(...accounts.leftOut.filter(isShown).map(({ rows }) => rows))
    const part = yield* raw.partOf(leftOut.inSourceOrder(), false)
    const findings = part.findings.filter(({ id }) => reasons.has(id ?? ""))
    const filtered = { ...(yield* withBefore({ ...part, findings, rejected: new Map() })), reasons }

    const notes = [
      ...(raw.isSample ? [sampleNote(raw, wanted, kept.summary.rows.length)] : []),
      ...Object.entries(unread.toRecord()).map(
        ([how, count]) => `Not among the filtered rows: ${counted(count, "record")} that ${how}.`,
      ),
      ...("out" in wanted ? sourceFailures(options, accounts).map((failure) => `The run would fail. ${failure}`) : []),
    ]
    return { kept, filtered, notes }
  })
