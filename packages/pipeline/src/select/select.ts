import type { FrameChoice } from "@trajmill/dialects/target"
import type { Row } from "../ingest/catalog.ts"
import type { Ledger } from "../ingest/ledger.ts"
import { LEFT_OUT } from "../ingest/media-table.ts"
import type { ExportPlan } from "../options/settings.ts"

/** The letters of `Row.kinds` that each choice leaves out. */
const DROPPED_KINDS: Readonly<Record<FrameChoice, string>> = { all: "", targets: "f", none: "ft" }

function withFrames(row: Row, frames: FrameChoice): Row {
  const dropped = (index: number) => DROPPED_KINDS[frames].includes(row.kinds[index] as string)
  if (frames === "all" || !row.slots.some((_, index) => dropped(index))) return row
  return { ...row, slots: row.slots.map((slot, index) => (dropped(index) ? LEFT_OUT : slot)) }
}

/** The choices that need no media, so that media is read only for the rows that remain. */
export function selectByLabels(rows: ReadonlyArray<Row>, { target, settings }: ExportPlan, ledger: Ledger): Row[] {
  const usable = ledger.keep(rows, (row) => {
    const placed = target.place(row, settings)
    return "filtered" in placed ? placed.filtered : placed.length === 0 ? "no-place" : undefined
  })
  return usable.map((row) => withFrames(row, settings.frames))
}
