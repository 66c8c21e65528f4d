import type { Draft, DraftMedia } from "@trajmill/dialects/dialect"
import { keyOf } from "@trajmill/engine/digest"
import type { RunError } from "@trajmill/engine/errors"
import { attempt } from "@trajmill/engine/errors"
import type { FrameFolders } from "@trajmill/media/frame-folders"
import type { Part } from "@trajmill/model/trajectory"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import type { Batches, Decoded } from "./stages.ts"

/** For each path that may be a folder of frames, a digest of what it held. Rows stay cached while that is the same. */
export const Listings = Schema.Array(Schema.Tuple(Schema.String, Schema.String))
export type Listings = typeof Listings.Type

export async function areUnchanged(listings: Listings, folders: FrameFolders): Promise<boolean> {
  for (const [path, listed] of listings) if (keyOf(await folders.framesIn(path)) !== listed) return false
  return true
}

async function withFrames(draft: Draft, framesIn: (path: string) => Promise<string[]>): Promise<Draft> {
  const media: DraftMedia[] = []
  const moved: number[] = []
  for (const [index, item] of draft.media.entries()) {
    const first = media.length
    moved.push(first)
    const frames = item.mayBeFolder && item.path ? await framesIn(item.path) : []
    if (frames.length === 0)
      media.push({ ...item, kept: index, video: item.video === null ? null : (moved[item.video] as number) })
    for (const [frame_index, path] of frames.entries())
      media.push({ kind: "frame", path, video: first, frame_index, fps: item.fps })
  }
  const repoint = (part: Part): Part =>
    "media" in part && part.media !== null ? { ...part, media: moved[part.media] as number } : part
  return {
    ...draft,
    media,
    messages: draft.messages.map((message) => ({ ...message, parts: message.parts.map(repoint) })),
  }
}

const hasFolder = ({ draft }: Decoded) => draft?.media.some(({ mayBeFolder }) => mayBeFolder)

/** Puts a folder's frames in the place of a video that names it, and records each listing. */
export const listFrames =
  (folders: FrameFolders, listings: Map<string, string>) =>
  <E, R>(batches: Batches<Decoded, E, R>): Batches<Decoded, E | RunError, R> => {
    const framesIn = async (path: string) => {
      const frames = await folders.framesIn(path)
      listings.set(path, keyOf(frames))
      return frames
    }
    const listAll = async (batch: ReadonlyArray<Decoded>) => {
      const listed: Decoded[] = []
      for (const one of batch)
        listed.push(hasFolder(one) ? { ...one, draft: await withFrames(one.draft as Draft, framesIn) } : one)
      return listed
    }
    return Stream.mapEffect(batches, (batch) =>
      batch.some(hasFolder) ? attempt(() => listAll(batch)) : Effect.succeed(batch),
    )
  }
