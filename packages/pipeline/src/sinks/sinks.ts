import type { MediaMode } from "@trajmill/dialects/exporter"
import { sumOf } from "@trajmill/engine/collections"
import * as Effect from "effect/Effect"
import { mediaIdsOf } from "../media/deduplicate.ts"
import type { ExportPlan } from "../options/export-plan.ts"
import type { Entries } from "../rows/entry.ts"
import type { ExportRun } from "../rows/export-run.ts"
import { mediaBytesOf } from "../rows/media-roles.ts"
import { pack } from "./archives.ts"
import { files } from "./files.ts"
import { layoutSink } from "./layout.ts"
import { distinctMediaIds, indexLines, type MediaSink } from "./sink.ts"

const onlyList: MediaSink["store"] = ({ catalog: { media } }, rows) =>
  Effect.succeed({ index: indexLines(media, distinctMediaIds(media, rows)) })

const SINKS: Readonly<Record<MediaMode, MediaSink>> = {
  files,
  pack,
  embed: { embeds: true, store: onlyList },
  reference: { withLocations: true, store: onlyList },
}

/** A layout's sink remembers the rows that it admits, so each call gives a new one. */
export const sinkOf = ({ exporter: { layout }, settings }: ExportPlan): MediaSink =>
  layout && settings.media === "files" ? layoutSink(layout) : SINKS[settings.media]

// Parquet stores a repeated tool list once.
const LEAST_COMPRESSED_SHARE = 0.02

/** A low estimate of an export's size, before any media is read. */
export function leastBytesOf({ catalog: { media }, plan }: ExportRun, rows: Entries): number {
  const { embeds, withLocations } = sinkOf(plan)
  const rowBytes =
    sumOf(rows, (row) => row.weight) * (plan.settings.format === "parquet" ? LEAST_COMPRESSED_SHARE : 0.5)
  if (withLocations) return Math.round(rowBytes)
  if (embeds) return Math.round(rowBytes + sumOf(rows, (row) => mediaBytesOf(media, row)))
  // Items that differ in size or CRC are surely distinct.
  const marks = Float64Array.from(mediaIdsOf(media, rows), (id) => media.markOf(id)).sort()
  return Math.round(
    rowBytes + marks.reduce((sum, mark, at) => (mark === marks[at - 1] ? sum : sum + Math.floor(mark)), 0),
  )
}
