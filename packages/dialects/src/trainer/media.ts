import { contentPath } from "@trajmill/io/media/types"
import type { Columns } from "@trajmill/io/tables/columns"
import type { Media } from "@trajmill/model/trajectory"
import type { ExportSettings } from "../exporter.ts"
import { impossible, type TrainerContext } from "./changes.ts"
import { type Dialogue, imagesIn, type ShownVideo, videosIn } from "./dialogue.ts"

/** How a table holds videos. One column cannot hold both a path and a list of paths. */
export type VideoForm = "files" | "frames"

/** The rate at which Qwen's loader times a list of frames, unless it is told another. */
export const DEFAULT_FRAME_RATE = 2
const QWEN_MAX_ASPECT = 200

/** An image as `datasets` decodes it. */
export async function imageValue(item: Media, { settings, bytesOf, pathOf }: TrainerContext) {
  return settings.media === "embed"
    ? { bytes: await bytesOf(item), path: contentPath(item) }
    : { bytes: null, path: pathOf(item) }
}

export const imageValues = (items: ReadonlyArray<Media>, context: TrainerContext) =>
  Promise.all(items.map((item) => imageValue(item, context)))

export function videoPath(item: Media, { settings, pathOf }: TrainerContext): string {
  if (settings.media !== "embed") return pathOf(item)
  throw impossible("The row has a video, which this trainer reads only from files. Use --media files.")
}

export function framesOf({ frames }: ShownVideo): ReadonlyArray<Media> {
  if (frames.length > 0) return frames
  throw impossible("The row has one video as a file and another as a list of frames, and a column holds only one kind.")
}

export function noteQwenLimits(dialogue: Dialogue, { changed }: TrainerContext): void {
  for (const { width, height } of imagesIn(dialogue)) {
    if (width && height && Math.max(width / height, height / width) > QWEN_MAX_ASPECT)
      changed("qwen-refuses-media", `An image is ${width}×${height}, and Qwen-VL refuses one thinner than 200 to 1.`)
  }
  if (videosIn(dialogue).some(({ file }) => file?.frame_count === 1))
    changed("qwen-refuses-media", "A video file has one frame, and Qwen-VL needs two.")
}

/** The `images` and `videos` of ms-swift and LLaMA-Factory. */
export const listColumns = (form: VideoForm, { media }: ExportSettings): Columns => ({
  images: { list: media === "embed" ? "image" : "string" },
  ...(form === "files"
    ? { videos: { list: "string" } }
    : { videos: { list: { list: "string" } }, video_fps: { list: "float64" } }),
})

/** `rateSetting` names the trainer's one frame rate for a whole run. */
export async function listedMedia(dialogue: Dialogue, form: VideoForm, rateSetting: string, context: TrainerContext) {
  const items = imagesIn(dialogue)
  const images = context.settings.media === "embed" ? await imageValues(items, context) : items.map(context.pathOf)
  // Both trainers map over the rows, and `datasets` then saves each image that it has decoded again.
  if (context.settings.media === "embed" && items.some(({ mime }) => mime === "image/jpeg"))
    context.changed("jpeg-recompressed", "The trainer compresses an embedded JPEG again. --media files avoids that.")
  const videos = videosIn(dialogue)
  if (form === "files") return { images, videos: videos.map(({ file }) => videoPath(file as Media, context)) }
  const lists = videos.map(framesOf)
  const rates = lists.map(([first]) => first?.fps ?? DEFAULT_FRAME_RATE)
  const unusual = rates.find((rate) => rate !== DEFAULT_FRAME_RATE)
  if (unusual !== undefined) {
    const detail = `The frames are at ${unusual} fps, which the trainer takes from ${rateSetting} and not from the row.`
    context.changed("frame-rate-ignored", detail)
  }
  return { images, videos: lists.map((frames) => frames.map((item) => videoPath(item, context))), video_fps: rates }
}
