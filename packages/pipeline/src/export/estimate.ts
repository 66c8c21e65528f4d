import { sumOf } from "../collections.ts"
import type { Row } from "../ingest/catalog.ts"
import { LEFT_OUT, type MediaTable } from "../ingest/media-table.ts"
import { slotsOf } from "../ingest/read-media.ts"
import type { ExportPlan } from "../options/settings.ts"

// Parquet stores a repeated tool list once.
const LEAST_COMPRESSED_SHARE = 0.02

/** A low estimate of an export's size, before any media is read. */
export function leastBytesOf(media: MediaTable, rows: ReadonlyArray<Row>, { settings }: ExportPlan): number {
  const rowBytes = sumOf(rows, (row) => row.weight) * (settings.format === "parquet" ? LEAST_COMPRESSED_SHARE : 0.5)
  if (settings.media === "reference") return Math.round(rowBytes)
  if (settings.media === "embed") {
    return Math.round(
      rowBytes + sumOf(rows, (row) => sumOf(row.slots, (slot) => (slot === LEFT_OUT ? 0 : media.sizeOf(slot)))),
    )
  }
  // Items that differ in size or CRC are surely distinct.
  const marks = Float64Array.from(
    slotsOf(media, rows),
    (slot) => media.sizeOf(slot) * 2 ** 20 + (media.crcOf(slot) >>> 12),
  ).sort()
  return Math.round(
    rowBytes + marks.reduce((sum, mark, at) => (mark === marks[at - 1] ? sum : sum + Math.floor(mark / 2 ** 20)), 0),
  )
}
