import { contentPath } from "@trajmill/io/media/types"
import type { Columns } from "@trajmill/io/tables/columns"
import type { Media } from "@trajmill/model/trajectory"
import { DEFAULT_FRAME_RATE, sizeOf } from "@trajmill/model/vision"
import type { ExportSettings, MediaMode, PythonCode } from "../exporter.ts"
import { impossible, type TrainerContext } from "./changes.ts"
import { type Dialogue, imagesIn, type ShownVideo, videosIn } from "./dialogue.ts"
import { familyOf, rulesOf } from "./model.ts"

/** How a table holds videos. One column cannot hold both a path and a list of paths. */
export type VideoForm = "files" | "frames"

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

export const rateOf = (frames: ReadonlyArray<Media>): number => frames[0]?.fps ?? DEFAULT_FRAME_RATE

/** Throws for media on which the model's loader would raise an error, and so stop the training run. */
export function requireLoadable(dialogue: Dialogue, form: VideoForm, { settings }: TrainerContext): void {
  const { name, images, video } = familyOf(settings)
  const { maxAspect = Infinity } = images
  for (const { width, height } of imagesIn(dialogue)) {
    if (width && height && Math.max(width / height, height / width) > maxAspect)
      throw impossible(`An image is ${width}×${height}, and ${name} refuses one thinner than ${maxAspect} to 1.`)
  }
  for (const { file, frames } of videosIn(dialogue)) {
    if (form === "files" && file?.frame_count === 1)
      throw impossible(`A video file has one frame, and ${name} needs two.`)
    const sizes = form === "frames" ? frames.map((frame) => video?.listedSize(sizeOf(frame), rulesOf(settings))) : []
    if (sizes.some((size) => size?.width !== sizes[0]?.width || size?.height !== sizes[0]?.height))
      throw impossible(`The frames of a video differ in size, and ${name} cannot stack them.`)
  }
}

/** The `images` and `videos` of ms-swift and LLaMA-Factory. */
export const listColumns = (form: VideoForm, { media }: ExportSettings): Columns => ({
  images: { list: media === "embed" ? "image" : "string" },
  ...(form === "files"
    ? { videos: { list: "string" } }
    : { videos: { list: { list: "string" } }, video_fps: { list: "float64" } }),
})

/** For those columns. A pair may have images on its rejected side alone, and no video can be embedded. */
export function listedImagesInPython(form: MediaMode | "decoded"): PythonCode {
  const images = 'row["images"] or row.get("rejected_images")'
  const frames = 'frame for video in row["videos"] if isinstance(video, list) for frame in video'
  return { expression: `${images} or ${form === "decoded" ? "[]" : `[\n    ${frames}\n]`}` }
}

export async function listedMedia(dialogue: Dialogue, form: VideoForm, context: TrainerContext) {
  requireLoadable(dialogue, form, context)
  const items = imagesIn(dialogue)
  const images = context.settings.media === "embed" ? await imageValues(items, context) : items.map(context.pathOf)
  // Both trainers map over the rows, and `datasets` then saves each image that it has decoded again.
  if (context.settings.media === "embed" && items.some(({ mime }) => mime === "image/jpeg"))
    context.changed("jpeg-recompressed", "The trainer compresses an embedded JPEG again. --media files avoids that.")
  const videos = videosIn(dialogue)
  if (form === "files") return { images, videos: videos.map(({ file }) => videoPath(file as Media, context)) }
  const lists = videos.map(framesOf)
  const rates = lists.map(rateOf)
  if (rates.some((rate) => rate !== rates[0]))
    throw impossible("The row's lists of frames have different rates, and this trainer times all of them at one.")
  return { images, videos: lists.map((frames) => frames.map((item) => videoPath(item, context))), video_fps: rates }
}
