import { createHash } from "node:crypto"
import { getOrAdd } from "@trajmill/engine/collections"
import { ByteBuilder } from "@trajmill/io/byte-builder"
import { factsOf, Probed } from "@trajmill/media/inspect"
import { after, Origin, type OriginReader } from "@trajmill/media/origins"
import { LEFT_OUT, type MediaTable } from "@trajmill/media/table"
import { type Media, MediaLocation, type Part, SOME_FRAMES, type Trajectory } from "@trajmill/model/trajectory"
import { modalityOf, toolUseOf } from "@trajmill/model/views"
import * as Schema from "effect/Schema"
import { TRAIN } from "../options/sides.ts"
import type { CatalogEntry, Entries } from "./entry.ts"
import { pointerOf } from "./entry.ts"
import { RowPointer, type StoredRow } from "./fragment.ts"

/** All that turns a row of a fragment into a whole trajectory. */
export const RowSpec = Schema.Struct({
  stored: RowPointer,
  id: Schema.String,
  source: Schema.String,
  licence: Schema.NullOr(Schema.String),
  split: Schema.NullOr(Schema.String),
  /** Null for a frame that is left out. */
  media: Schema.Array(Schema.NullOr(Probed)),
  /** When media is referenced. */
  locations: Schema.optional(Schema.Array(Schema.NullOr(MediaLocation))),
  /** When the bytes may be needed. */
  origins: Schema.optional(Schema.Array(Schema.Array(Origin))),
})
export type RowSpec = typeof RowSpec.Type

export interface SpecOptions {
  /** Every row then has a side. */
  readonly hasSplits?: boolean
  readonly withLocations?: boolean
  originsOf?(mediaId: number): Origin[]
}

/** For a row whose media has been read and is sound. */
export function specify(
  row: CatalogEntry,
  media: MediaTable,
  { hasSplits, withLocations, originsOf }: SpecOptions,
): RowSpec {
  const { mediaIds } = row
  const each = <A>(describe: (mediaId: number) => A) =>
    mediaIds.map((mediaId) => (mediaId === LEFT_OUT ? null : describe(mediaId)))
  return {
    stored: pointerOf(row),
    id: row.id,
    source: row.source.name,
    licence: row.licence,
    split: hasSplits ? (row.split ?? TRAIN) : row.split,
    media: each((mediaId) => media.contents.probedOf(media.contentOf(mediaId))),
    locations: withLocations ? each((mediaId) => media.locationOf(mediaId, row.source.name)) : undefined,
    origins: originsOf && each(originsOf).map((origins) => origins ?? []),
  }
}

/** Covers what the rows hold, and not where they were read, so a file that was only touched changes no key. */
export function fingerprintRows(rows: Entries, media: MediaTable, options: Omit<SpecOptions, "originsOf">): string {
  const [hash, out] = [createHash("sha256"), new ByteBuilder()]
  let labelled: CatalogEntry | undefined
  for (const row of rows) {
    if (!(labelled && haveSameLabels(row, labelled))) {
      const { source, licence, split } = specify(row, media, options)
      out.text(JSON.stringify([row.kind, row.domain, source, licence, split]))
      labelled = row
    }
    const { id } = row
    row.writeDigests(out.text(" ").count(id.length).text(" ").text(id))
    if (row.mediaIds.length > 0) {
      const spec = specify(row, media, options)
      out.text(JSON.stringify({ media: spec.media, locations: spec.locations }))
    }
    if (out.length > HASHED_AT_ONCE) hash.update(out.take())
  }
  return hash.update(out.take()).digest("hex")
}

const HASHED_AT_ONCE = 1 << 16

export const haveSameLabels = (a: CatalogEntry, b: CatalogEntry): boolean =>
  a.kind === b.kind && a.domain === b.domain && a.source === b.source && a.licence === b.licence && a.split === b.split

/** Reads a row's media by hash. Each content is read once, however often it is asked for. */
export function mediaReaderFor({ media, origins = [] }: RowSpec, reader: OriginReader) {
  const fetched = new Map<string, Promise<Uint8Array>>()
  return ({ sha256 }: { readonly sha256: string }): Promise<Uint8Array> =>
    getOrAdd(fetched, sha256, () => {
      const index = media.findIndex((probed) => probed?.[0] === sha256)
      const following = after(origins, index, (next) => next[0])
      return reader.fetchCopy({ sha256, origins: origins[index] ?? [] }, following)
    })
}

export function assemble(stored: StoredRow, spec: RowSpec): Trajectory {
  const media: Media[] = []
  const moved: number[] = []
  for (const [index, { kind, path, video, frame_index, fps }] of stored.media.entries()) {
    const probed = spec.media[index]
    moved.push(media.length)
    if (!probed) continue
    const facts = factsOf(probed)
    media.push({
      sha256: facts.sha256,
      mime: facts.mime,
      bytes: facts.bytes,
      width: facts.width,
      height: facts.height,
      frame_count: facts.frame_count,
      fps: fps ?? facts.fps,
      kind,
      path,
      video: video === null ? null : (moved[video] ?? video),
      frame_index,
      location: spec.locations?.[index] ?? null,
    })
  }
  const whole = media.length === stored.media.length
  const repoint = (part: Part): Part =>
    "media" in part && part.media !== null ? { ...part, media: moved[part.media] as number } : part
  return {
    id: spec.id,
    source: spec.source,
    kind: stored.kind,
    domain: stored.domain,
    modality: modalityOf(stored.messages),
    tool_use: toolUseOf(stored.messages),
    licence: spec.licence,
    tools: stored.tools,
    messages: whole
      ? stored.messages
      : stored.messages.map((message) => ({ ...message, parts: message.parts.map(repoint) })),
    media,
    targets: stored.targets,
    dialect: stored.dialect,
    spelling: whole ? stored.spelling : [...new Set([...(stored.spelling ?? []), SOME_FRAMES])],
    extra: stored.extra,
  }
}
