import { isObject } from "@trajmill/io/json/values"
import { IMAGE_FILE, isStill, MEDIA_FILE, VIDEO_FILE } from "@trajmill/io/media/file-names"
import { BadRow } from "@trajmill/model/finding"
import type { SlotKind } from "../conversation/slots.ts"
import type { MediaItem } from "../conversation/unify.ts"
import { mediaOf } from "../conversation/unify.ts"
import type { DraftMedia } from "../dialect.ts"
import { checkOwnBounds } from "./clips.ts"
import type { RowReading } from "./row-reading.ts"
import { sampleMediaOf } from "./sample-media.ts"

const DATA_URL = /^data:[^,]{0,100};base64,/
// How PNG, JPEG, GIF, WebP, BMP, TIFF and MP4 begin in base64. No path of that length is without a dot.
const BARE_BASE64 = /^(?:iVBORw0KGgo|\/9j\/|R0lGOD|UklGR|Qk[0-3]|SUkqA|TU0AK|AAAA..Z0eX)[\w+/=\s-]{32,}$/

/** Where a record of one file says that the file is. The last three are Bedrock's. */
const PLACE_KEYS = ["path", "image", "image_url", "video_url", "url", "source", "s3Location", "uri"]

const isVideoFile = (path: string): boolean => VIDEO_FILE.test(path) || (IMAGE_FILE.test(path) && !isStill(path))

export const RATE_KEYS = ["sample_fps", "processed_fps", "video_fps", "fps"]

export const audioRefused = () =>
  new BadRow("media-unsupported", "The row has audio, and only images and videos are read.", "audios")

const notMedia = (kind: string) =>
  new BadRow(
    "row-shape",
    `An entry of "${kind}s" is neither a path, base64 nor a record with "bytes" or "path".`,
    `${kind}s`,
  )

/** The bytes in a data URL, or in base64 that begins as an image or a video does. */
export function embeddedIn(text: string): Buffer | undefined {
  const prefix = DATA_URL.exec(text)?.[0]
  if (prefix) return Buffer.from(text.slice(prefix.length), "base64")
  return BARE_BASE64.test(text.slice(0, 200)) && !text.includes(".") ? Buffer.from(text, "base64") : undefined
}

function fileOf(value: unknown, kind: DraftMedia["kind"]): DraftMedia {
  if (value instanceof Uint8Array) return mediaOf(kind, null, value)
  if (typeof value === "string") {
    const bytes = embeddedIn(value)
    return bytes ? mediaOf(kind, null, bytes) : mediaOf(kind, value)
  }
  if (!isObject(value)) throw notMedia(kind)
  const held = value.bytes ?? value.data
  const bytes = typeof held === "string" ? Buffer.from(held, "base64") : held
  if (bytes instanceof Uint8Array) return mediaOf(kind, typeof value.path === "string" ? value.path : null, bytes)
  return fileOf(
    PLACE_KEYS.map((key) => value[key]).find((place) => (place ?? null) !== null),
    kind,
  )
}

/** A rate of frames that these keys give, for the video at an index. */
export function rateIn(values: Readonly<Record<string, unknown>>, index = 0): number | undefined {
  const rates = RATE_KEYS.map((key) => values[key]).map((rate) => Number(Array.isArray(rate) ? rate[index] : rate))
  return rates.find((rate) => rate > 0 && Number.isFinite(rate))
}

/** The row's own rate. It is asked for only where there are frames, and then counts as understood. */
export const rateOf =
  (row: RowReading, index = 0) =>
  (): number | undefined => {
    const rate = rateIn(row.values, index)
    if (rate !== undefined) row.pass(...RATE_KEYS.filter((key) => rateIn({ [key]: row.values[key] }, index) === rate))
    return rate
  }

/** An image, a video file or a list of frames, in any of the forms that trainers take. */
export function itemOf(
  row: RowReading,
  value: unknown,
  kind: SlotKind,
  rate: number | (() => number | undefined),
): MediaItem {
  if (kind === "image") return [fileOf(typeof value === "string" ? row.resolved(value) : value, kind)]
  const content = isObject(value) ? (value.video ?? value) : value
  const fpsOf = () =>
    (isObject(value) ? rateIn(value) : undefined) ?? (typeof rate === "number" ? rate : rate()) ?? null
  if (!Array.isArray(content)) {
    if (isObject(value)) checkOwnBounds(row, value)
    const file = fileOf(content, kind)
    return [file.bytes || isVideoFile(file.path ?? "") ? file : { ...file, fps: fpsOf(), mayBeFolder: true }]
  }
  if (content.length === 0) throw new BadRow("row-shape", "A video is an empty list of frames.", "videos")
  const fps = fpsOf()
  return content.map((frame, index) => ({ ...fileOf(frame, "frame"), frame_index: index, fps }))
}

export const listOf = (value: unknown): ReadonlyArray<unknown> =>
  Array.isArray(value) ? value : value === null || value === undefined || value === "" ? [] : [value]

const KEYS = { image: ["images", "image"], video: ["videos", "video"] }

const NUMBERED_TAG = /^<(?:image|video)[ _-]?(\d+)>$/

/** MiniCPM-V's record of files, whose keys are their placeholders, as a list. Any other value comes back as it is. */
function inNumberedOrder(value: unknown): unknown {
  if (!isObject(value) || !Object.keys(value).every((key) => NUMBERED_TAG.test(key))) return value
  const numberIn = (key: string): number => Number(NUMBERED_TAG.exec(key)?.[1])
  const given = Object.entries(value).filter(([, file]) => file !== null)
  return given.sort(([one], [other]) => numberIn(one) - numberIn(other)).map(([, file]) => file)
}

/** A coding task has its Docker image under `image`, as `org/name:tag`. */
const namesContainer = (value: unknown): boolean =>
  typeof value === "string" && /^[\w.-]{2,}(?:\/[\w.-]+)*:[\w.-]+$/.test(value) && !MEDIA_FILE.test(value)

function listedOf(row: RowReading, kind: SlotKind): ReadonlyArray<MediaItem> {
  const member = row.take(`${kind}s`, KEYS[kind], (value) => !namesContainer(value))
  const values = listOf(inNumberedOrder(member?.value))
  if (!member || values.length === 0) return row.listedInTurns[kind]
  // Under the singular, a list of pictures is one video's frames.
  const isOneVideo = member.key === "video" && values.length > 1 && values.every((one) => isStill(String(one)))
  return (isOneVideo ? [values] : values).map((value, index) => itemOf(row, value, kind, rateOf(row, index)))
}

/** The row's lists of media. */
export function mediaListsOf(row: RowReading): Record<SlotKind, ReadonlyArray<MediaItem>> {
  const { values } = row
  if (listOf(values.audios ?? values.audio).length > 0) throw audioRefused()
  for (const key of ["images", "videos"]) if (values[key] === null) row.pass(key)
  const lists = { image: listedOf(row, "image"), video: listedOf(row, "video") }
  const namesNone = lists.image.length + lists.video.length + row.inline.length === 0
  return namesNone && row.mapping.images === undefined && !row.mapping.videos ? sampleMediaOf(row) : lists
}
