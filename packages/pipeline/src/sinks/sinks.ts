import type { MediaMode } from "@trajmill/dialects/exporter"
import { usageError } from "@trajmill/engine/errors"
import { LEFT_OUT } from "@trajmill/media/table"
import * as Effect from "effect/Effect"
import type { ExportPlan } from "../options/export-plan.ts"
import { pack } from "./archives.ts"
import { files } from "./files.ts"
import { layoutSink } from "./layout.ts"
import { distinctMediaIds, indexLines, type MediaSink } from "./sink.ts"

const onlyList: MediaSink["store"] = ({ catalog: { media } }, rows) =>
  Effect.succeed({ index: indexLines(media, distinctMediaIds(media, rows)) })

/** A reader of the dataset has neither the mapping nor the script that found media within a record. */
const requireFindable: MediaSink["admit"] = async ({ catalog: { media, plans } }, rows) => {
  const isHidden = (mediaId: number) => {
    const container = mediaId === LEFT_OUT ? undefined : media.containerOf(mediaId)
    return container?.type === "fragment" || (container?.type === "rows" && container.mapping !== undefined)
  }
  const row = plans.some(({ reader }) => reader) && rows.find(({ mediaIds }) => mediaIds.some(isHidden))
  if (!row) return { table: rows }
  throw usageError(
    `Only its --read finds the media that ${row.source.name} embeds, so --media reference cannot point to it. Use another --media.`,
  )
}

const SINKS: Readonly<Record<MediaMode, MediaSink>> = {
  files,
  pack,
  embed: { embeds: true, store: onlyList },
  reference: { withLocations: true, admit: requireFindable, store: onlyList },
}

/** A layout's sink remembers the rows that it admits, so each call gives a new one. */
export const sinkOf = ({ exporter: { layout }, settings }: ExportPlan): MediaSink =>
  layout && settings.media === "files" ? layoutSink(layout) : SINKS[settings.media]
