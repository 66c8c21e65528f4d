import { isObject } from "@trajmill/io/json/values"
import { BadRow } from "@trajmill/model/finding"
import type { SlotKind } from "../conversation/slots.ts"
import { type ListedMedia, type MediaItem, mediaOf } from "../conversation/unify.ts"
import type { DraftMedia } from "../dialect.ts"

const DATA_URL = /^data:[^,]{0,100};base64,/

const notMedia = (kind: string) =>
  new BadRow(
    "row-shape",
    `An entry of "${kind}s" is neither a path, a data URL nor a record with "bytes" or "path".`,
    `${kind}s`,
  )

function fileOf(value: unknown, kind: DraftMedia["kind"]): DraftMedia {
  if (value instanceof Uint8Array) return mediaOf(kind, null, value)
  if (typeof value === "string") {
    const prefix = DATA_URL.exec(value)?.[0]
    return prefix ? mediaOf(kind, null, Buffer.from(value.slice(prefix.length), "base64")) : mediaOf(kind, value)
  }
  if (!isObject(value)) throw notMedia(kind)
  const bytes = typeof value.bytes === "string" ? Buffer.from(value.bytes, "base64") : value.bytes
  if (bytes instanceof Uint8Array) return mediaOf(kind, typeof value.path === "string" ? value.path : null, bytes)
  return fileOf(value.path ?? value.image ?? value.image_url ?? value.video_url ?? value.url, kind)
}

/** An image, a video file or a list of frames, in any of the forms that trainers take. */
export function itemOf(value: unknown, kind: SlotKind): MediaItem {
  const content = isObject(value) ? (value.video ?? value) : value
  if (kind === "image" || !Array.isArray(content)) return [fileOf(content, kind)]
  if (content.length === 0) throw new BadRow("row-shape", "A video is an empty list of frames.", "videos")
  const rate = isObject(value) ? Number(value.sample_fps ?? value.fps) : Number.NaN
  return content.map((frame, index) => ({ ...fileOf(frame, "frame"), frame_index: index, fps: rate > 0 ? rate : null }))
}

const listOf = (value: unknown): ReadonlyArray<unknown> =>
  Array.isArray(value) ? value : value === null || value === undefined || value === "" ? [] : [value]

/** The row's lists of media, and the keys that held them. */
export function listedMedia(row: Readonly<Record<string, unknown>>): ListedMedia & { readonly keys: string[] } {
  if (listOf(row.audios ?? row.audio).length > 0) {
    throw new BadRow("media-unsupported", "The row has audio, and only images and videos are read.", "audios")
  }
  const images = (row.images ?? null) === null ? "image" : "images"
  const videos = (row.videos ?? null) === null ? "video" : "videos"
  return {
    image: listOf(row[images]).map((value) => itemOf(value, "image")),
    video: listOf(row[videos]).map((value) => itemOf(value, "video")),
    keys: ["images", "videos", images, videos],
  }
}
