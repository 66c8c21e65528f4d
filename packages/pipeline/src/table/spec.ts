import { getOrAdd } from "@trajmill/engine/collections"
import { factsOf, Probed } from "@trajmill/media/inspect"
import { after, Origin, type OriginReader } from "@trajmill/media/origins"
import { type Media, MediaLocation, type Part, SOME_FRAMES, type Trajectory } from "@trajmill/model/trajectory"
import { modalityOf, toolUseOf } from "@trajmill/model/views"
import * as Schema from "effect/Schema"
import type { StoredRow } from "./codec.ts"
import type { RowPointer } from "./fragment.ts"

/** What the main thread knows of a row's media. */
export const MediaSpec = Schema.Struct({
  /** Null for a frame that is left out. */
  probes: Schema.Array(Schema.NullOr(Probed)),
  /** When media is referenced. */
  locations: Schema.optional(Schema.Array(Schema.NullOr(MediaLocation))),
  /** When the bytes may be needed. */
  origins: Schema.optional(Schema.Array(Schema.Array(Origin))),
})
export type MediaSpec = typeof MediaSpec.Type

export const RowLabel = Schema.Struct({
  source: Schema.String,
  licence: Schema.NullOr(Schema.String),
  split: Schema.NullOr(Schema.String),
})
export type RowLabel = typeof RowLabel.Type

/** All that turns a row of a fragment into a whole trajectory. */
export interface RowSpec extends RowPointer {
  /** Without the name of its source. */
  readonly ownId: string
  readonly label: RowLabel
  /** Undefined if the row has none, or if it has not been read. */
  readonly media: MediaSpec | undefined
}

/** Stands in for a row's media where a record holds none of its bytes. */
export const NO_BYTES = async (): Promise<Uint8Array> => new Uint8Array()

/** Reads a row's media by hash. Each content is read once, however often it is asked for. */
export function mediaReaderFor({ probes, origins = [] }: MediaSpec, reader: OriginReader) {
  const fetched = new Map<string, Promise<Uint8Array>>()
  return ({ sha256 }: { readonly sha256: string }): Promise<Uint8Array> =>
    getOrAdd(fetched, sha256, () => {
      const index = probes.findIndex((probed) => probed?.[0] === sha256)
      const following = after(origins, index, (next) => next[0])
      return reader.fetchCopy({ sha256, origins: origins[index] ?? [] }, following)
    })
}

/** For a row whose media has been read. */
export function assemble(stored: StoredRow, spec: RowSpec): Trajectory {
  const media: Media[] = []
  const moved: number[] = []
  for (const [index, { kind, path, video, frame_index, fps }] of stored.media.entries()) {
    const probed = spec.media?.probes[index]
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
      location: spec.media?.locations?.[index] ?? null,
    })
  }
  const whole = media.length === stored.media.length
  const repoint = (part: Part): Part =>
    "media" in part && part.media !== null ? { ...part, media: moved[part.media] as number } : part
  return {
    id: `${spec.label.source}/${spec.ownId}`,
    source: spec.label.source,
    kind: stored.kind,
    domain: stored.domain,
    modality: modalityOf(stored.messages),
    tool_use: toolUseOf(stored.messages),
    licence: spec.label.licence,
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
