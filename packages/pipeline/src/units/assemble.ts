import { type Media, type MediaLocation, type Part, SOME_FRAMES, type Trajectory } from "@trajmill/model/trajectory"
import { modalityOf, toolUseOf } from "@trajmill/model/views"
import type { RowPointer, StoredRow } from "./fragment.ts"
import { factsOf } from "./inspect.ts"
import type { Origin, Probed } from "./unit.ts"

/** All that turns a row of a fragment into a whole trajectory. */
export interface RowOrder {
  readonly stored: RowPointer
  readonly id: string
  readonly source: string
  readonly licence: string | null
  readonly split: string | null
  /** Null for a frame that is left out. */
  readonly media: ReadonlyArray<Probed | null>
  /** When media is referenced. */
  readonly locations?: ReadonlyArray<MediaLocation | null>
  /** When the target needs the bytes. */
  readonly origins?: ReadonlyArray<ReadonlyArray<Origin>>
}

export function assemble(stored: StoredRow, order: RowOrder): Trajectory {
  const media: Media[] = []
  const moved: number[] = []
  for (const [index, { kind, path, video, frame_index, fps }] of stored.media.entries()) {
    const probed = order.media[index]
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
      location: order.locations?.[index] ?? null,
    })
  }
  const whole = media.length === stored.media.length
  const repoint = (part: Part): Part =>
    "media" in part && part.media !== null ? { ...part, media: moved[part.media] as number } : part
  return {
    id: order.id,
    source: order.source,
    kind: stored.kind,
    domain: stored.domain,
    modality: modalityOf(stored.messages),
    tool_use: toolUseOf(stored.messages),
    licence: order.licence,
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
