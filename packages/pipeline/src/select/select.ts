import type { FrameChoice } from "@trajmill/dialects/exporter"
import { type Catalog, changedRow, type Row } from "../ingest/catalog.ts"
import type { Ledger } from "../ingest/ledger.ts"
import { LEFT_OUT } from "../ingest/media-table.ts"
import type { ExportPlan } from "../options/settings.ts"
import { inRandomOrder, inSourceOrder } from "./chance.ts"
import { firstFailure, type Test, testsOf } from "./filters.ts"
import { commercialTests, withLicences } from "./licences.ts"
import { scopesOf } from "./names.ts"
import type { Notes } from "./notes.ts"
import type { SelectionFiles } from "./selection-files.ts"

/** The letters of `Row.kinds` that each choice leaves out. */
const DROPPED_KINDS: Readonly<Record<FrameChoice, string>> = { all: "", targets: "f", none: "ft" }

function withFrames(row: Row, frames: FrameChoice): Row {
  const dropped = (index: number) => DROPPED_KINDS[frames].includes(row.kinds[index] as string)
  if (frames === "all" || !row.slots.some((_, index) => dropped(index))) return row
  return changedRow(row, { slots: row.slots.map((slot, index) => (dropped(index) ? LEFT_OUT : slot)) })
}

/** The rows that remain before any media is read, and what the later steps need. */
export interface Candidates extends SelectionFiles {
  /** Those whose media is worth reading now. */
  readonly rows: ReadonlyArray<Row>
  /** With a fixed number of rows: the others, in the order in which they take the place of any that fail. */
  readonly reserve: ReadonlyArray<Row>
  readonly wanted?: { readonly rows: number; readonly reason: string }
  readonly lateTests: ReadonlyArray<Test>
  /** A row's name in the mix. */
  readonly mixNameOf?: (row: Row) => string | undefined
}

/** `--sample` and `--limit`. A share is taken at once; a number is a promise, which a reserve backs. */
function drawn(rows: ReadonlyArray<Row>, { sample, limit, seed }: ExportPlan["selection"], ledger: Ledger) {
  let order = sample ? inRandomOrder(rows, "sample", seed) : rows
  if (sample?.percent !== undefined) {
    const taken = new Set(order.slice(0, Math.max(1, Math.round((rows.length * sample.percent) / 100))))
    order = ledger.keep(order, (row) => (taken.has(row) ? undefined : "sample"))
  }
  const count = Math.min(limit ?? Number.POSITIVE_INFINITY, sample?.rows ?? Number.POSITIVE_INFINITY)
  const wanted = Number.isFinite(count) ? { rows: count, reason: count === limit ? "limit" : "sample" } : undefined
  return { rows: inSourceOrder(order.slice(0, count)), reserve: order.slice(count), wanted }
}

/** The choices that need no media, and every check of the options against the data that can be made so early. */
export async function selectByLabels(
  catalog: Catalog,
  { target, settings, selection }: ExportPlan,
  files: SelectionFiles,
  ledger: Ledger,
  notes: Notes,
): Promise<Candidates> {
  const rows = selection.licence ? await withLicences(catalog.rows, selection.licence, notes.warn) : catalog.rows
  const tests = testsOf({ ...catalog, rows }, selection, notes.warn)
  if (selection.commercial) tests.push(...(await commercialTests(rows)))
  const mixNameOf = selection.mix && scopesOf("--mix", Object.keys(selection.mix), rows)

  const early = tests.filter((test) => !test.needsMedia)
  const usable = ledger.keep(rows, (row) => {
    const placed = target.place(row, settings)
    if ("filtered" in placed) return placed.filtered
    if (placed.length === 0) return "no-place"
    const isUnmixed = mixNameOf && mixNameOf(row) === undefined && selection.sides.length === 0 && row.split === null
    return firstFailure(early, row) ?? (isUnmixed ? "not-in-mix" : undefined)
  })
  const framed = usable.map((row) => withFrames(row, settings.frames))
  const lateTests = tests.filter((test) => test.needsMedia)
  return { ...drawn(framed, selection, ledger), ...files, lateTests, mixNameOf }
}
