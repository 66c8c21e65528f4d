import { Tally } from "@trajmill/engine/collections"
import { counted } from "@trajmill/model/finding"
import type { ExportOptions, IngestOptions } from "@trajmill/pipeline/options/options"
import { CatalogEntry } from "@trajmill/pipeline/rows/entry"
import * as Effect from "effect/Effect"
import type { Reason } from "../api.ts"
import type { ReadablePart } from "./dataset.ts"
import type { Raw, RawPart } from "./raw.ts"

function sampleNote({ run }: Raw, { limit, mix }: ExportOptions, kept: number) {
  const skipped = [limit !== undefined && "limit", mix && "mix"].filter(Boolean).join(" and ")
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
    const { ledger, steps, plan, added } = raw.run
    const withBefore = (part: RawPart) =>
      Effect.gen(function* () {
        if (steps.length === 0) return { ...readable(part), plan }
        // The copies that a mix makes have ids of their own.
        const rows = part.rows.flatMap(({ before, id }) => before?.with({ id }) ?? [])
        const before = readable({ ...(yield* raw.partOf(rows, part.mediaRead)), findings: [], rejected: 0 })
        return { ...readable(part), plan, before: { ...before, plan } }
      })
    const exported = yield* raw.asExported
    const kept: ReadablePart = {
      ...(yield* withBefore(exported)),
      added: added && { types: added.types, recordAt: (place) => added.recordOf(exported.rows[place] as CatalogEntry) },
    }

    const [rows, reasons, unread] = [[] as CatalogEntry[], new Map<string, Reason>(), new Tally()]
    for (const { row, ...reason } of ledger.leftOutRows()) {
      if (raw.isSample && reason.reason === "sample" && !reason.step) continue
      if (row instanceof CatalogEntry) rows.push(row)
      else unread.add(`${reason.step} left out as ${reason.reason}`)
      reasons.set(row.id, reason)
    }
    const part = yield* raw.partOf(rows, false)
    const findings = part.findings.filter(({ id }) => reasons.has(id ?? ""))
    const filtered = { ...(yield* withBefore({ ...part, findings, rejected: 0 })), reasons }

    const notes = [
      ...(raw.isSample ? [sampleNote(raw, wanted, kept.summary.rows.length)] : []),
      ...Object.entries(unread.toRecord()).map(
        ([how, count]) => `Not among the filtered rows: ${counted(count, "record")} that ${how}.`,
      ),
      ...("out" in wanted ? ledger.failures(options).map((failure) => `The run would fail. ${failure}`) : []),
    ]
    return { kept, filtered, notes }
  })
