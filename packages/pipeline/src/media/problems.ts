import { CAUTIONS, factsOf } from "@trajmill/media/inspect"
import { LEFT_OUT, type MediaTable } from "@trajmill/media/table"
import { type Problem, quote } from "@trajmill/model/finding"
import type { Row } from "../table/row.ts"

const FPS_TOLERANCE = 0.01
/** Twice Pillow's `MAX_IMAGE_PIXELS`, above which it raises an error. */
const PILLOW_PIXELS = 178_956_970

/** What is wrong with a row's media, once it has been read. */
export function mediaProblems(media: MediaTable, row: Row): Problem[] {
  const { contents } = media
  const { mediaIds, mediaRoles } = row
  const problems: Problem[] = []
  if (mediaIds.length === 0) return problems
  const add = (index: number, code: Problem["code"], predicate: string) => {
    const { file, entry, cell, range } = media.originOf(mediaIds[index] as number)
    const subject =
      cell || range
        ? `${cell ? "Embedded" : "New"} media item ${index + 1}`
        : entry
          ? `${quote(entry.name)} in ${file}`
          : quote(file)
    problems.push({ code, message: `${subject} ${predicate}.`, field: `media[${index}]` })
  }
  for (let index = 0; index < mediaIds.length; index++) {
    const mediaId = mediaIds[index] as number
    if (mediaId === LEFT_OUT) continue
    const content = media.contentOf(mediaId)
    if (content < 0) {
      const { code, message } = media.damageOf(mediaId) as Problem
      add(index, code, message)
      continue
    }
    const mime = contents.mimeOf(content)
    const wantsVideo = mediaRoles[index]?.kind === "video-file"
    // Trainers take an animated GIF for a video.
    if (mime.startsWith("video/") !== wantsVideo && mime !== "image/gif") {
      add(index, "media-wrong-kind", `is ${mime}, where the row needs ${wantsVideo ? "a video" : "an image"}`)
    } else if (!wantsVideo) {
      const cautions = contents.cautionsOf(content)
      if (cautions & CAUTIONS.rotated)
        add(
          index,
          "image-rotated",
          "has an orientation in its metadata, which most readers ignore. A trainer's export turns it upright",
        )
      if (contents.pixelsOf(content) > PILLOW_PIXELS)
        add(index, "image-refused", "has over 179 million pixels, so Pillow refuses it as a decompression bomb")
      if (cautions & CAUTIONS.hasLongText)
        add(index, "image-refused", "has a compressed PNG text or colour profile of over 1 MB, so Pillow refuses it")
      if (cautions & CAUTIONS.turnsBlack)
        add(
          index,
          "image-transparent",
          "has transparent parts that turn black when Pillow converts it to RGB. A trainer's export makes it opaque",
        )
    } else if (row.videoFps !== undefined) {
      const { fps, frame_count } = factsOf(contents.probedOf(content))
      const listed = mediaIds.length - 1
      if (frame_count !== null && frame_count !== listed) {
        add(index, "video-frame-count", `has ${frame_count} frames, and the row lists ${listed}`)
      }
      if (fps !== null && Math.abs(fps - row.videoFps) > FPS_TOLERANCE) {
        add(
          index,
          "video-frame-rate",
          `runs at ${Number(fps.toFixed(3))} frames a second, and must run at ${row.videoFps}`,
        )
      }
    }
  }
  return problems
}
