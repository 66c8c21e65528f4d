import type { NamedDraft } from "@trajmill/dialects/plain/print"
import { CAUTIONS, cautionsIn, factsOf, type Probed } from "@trajmill/media/inspect"
import type { OriginReader } from "@trajmill/media/origins"
import type { MediaFacts, Trajectory } from "@trajmill/model/trajectory"
import { modalityOf, toolUseOf } from "@trajmill/model/views"
import type { StoredRow } from "./codec.ts"
import { assemble, mediaReaderFor, type RowSpec } from "./spec.ts"

export interface ItemFacts extends MediaFacts {
  readonly isRotated: boolean
}

/** A row's media, by each item's index in the row. Both give undefined where the bytes have not been read. */
export interface RowMedia {
  factsOf(index: number): ItemFacts | undefined
  read(index: number): Promise<Uint8Array> | undefined
}

/** A row as steps and measures see it: with the sizes of its images, and without the frames that are left out. */
export interface OpenedRow {
  readonly draft: NamedDraft
  readonly media: RowMedia
}

const NO_MEDIA: RowMedia = { factsOf: () => undefined, read: () => undefined }

const itemFactsOf = (probed: Probed): ItemFacts => ({
  ...factsOf(probed),
  isRotated: (cautionsIn(probed) & CAUTIONS.rotated) !== 0,
})

const named = (row: StoredRow, { ownId, label }: RowSpec, media: NamedDraft["media"]): NamedDraft => ({
  id: ownId,
  source: label.source,
  split: label.split,
  kind: row.kind,
  domain: row.domain,
  licence: label.licence,
  tools: row.tools,
  messages: row.messages,
  media,
  targets: row.targets,
  dialect: row.dialect,
  spelling: row.spelling,
  extra: row.extra,
})

export function openRow(stored: StoredRow, spec: RowSpec, reader: OriginReader): OpenedRow {
  if (!spec.media) return { draft: named(stored, spec, stored.media), media: NO_MEDIA }
  const { probes } = spec.media
  const whole = assemble(stored, spec)
  const listed = stored.media.filter((_, index) => probes[index])
  const items = whole.media.map(({ kind, path, video, frame_index, width, height }, index) => ({
    kind,
    path,
    video,
    frame_index,
    width,
    height,
    fps: listed[index]?.fps ?? null,
  }))
  const facts = probes.filter((probed) => probed !== null).map(itemFactsOf)
  const read = mediaReaderFor(spec.media, reader)
  return {
    draft: named(whole, spec, items),
    media: { factsOf: (index) => facts[index], read: (index) => facts[index] && read(facts[index]) },
  }
}

/** The media of a revised row, whose items say which index they had. */
export function keptMedia(media: RowMedia, { media: items }: NamedDraft): RowMedia {
  const earlierIndex = (index: number): number => items[index]?.kept ?? -1
  return {
    factsOf: (index) => media.factsOf(earlierIndex(index)),
    read: (index) => media.read(earlierIndex(index)),
  }
}

/** For a row whose media has been read. */
export function trajectoryOf({ draft, media }: OpenedRow): Trajectory {
  const items = draft.media.map(({ kind, path, video, frame_index, fps }, index) => {
    const { isRotated: _, ...facts } = media.factsOf(index) as ItemFacts
    return { ...facts, fps: fps ?? facts.fps, kind, path, video, frame_index, location: null }
  })
  const { messages, source } = draft
  return {
    ...draft,
    id: `${source}/${draft.id}`,
    modality: modalityOf(messages),
    tool_use: toolUseOf(messages),
    media: items,
  }
}
