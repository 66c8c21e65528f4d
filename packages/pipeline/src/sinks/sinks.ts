import type { MediaMode } from "@trajmill/dialects/exporter"
import * as Effect from "effect/Effect"
import type { ExportPlan } from "../options/export-plan.ts"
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
