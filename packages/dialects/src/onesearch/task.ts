import { isObject } from "@trajmill/io/json/values"
import { BadRow, quote } from "@trajmill/model/finding"
import * as Schema from "effect/Schema"
import { mediaOf } from "../conversation/unify.ts"
import type { DraftMedia } from "../dialect.ts"
import { shaped } from "../fields.ts"

export const MODALITIES = ["single_image", "multi_image", "video"] as const
export const GRID_FPS = 1

export const Text = Schema.String.pipe(Schema.filter((text) => text.trim() !== "" || "is empty"))
const Paths = Schema.Array(Text)
const common = { id: Text, question: Text, answer: Text }

const SingleImage = Schema.Struct({ ...common, modality: Schema.Literal("single_image"), images: Paths })
const MultiImage = Schema.Struct({
  ...common,
  modality: Schema.Literal("multi_image"),
  images: Paths,
  image_frame_indices: Schema.Array(Schema.Number),
})
const Grid = Schema.Struct({ video_url: Text, frame_urls: Paths })
const Video = Schema.Struct({ ...common, modality: Schema.Literal("video"), video_grid: Grid })

const Task = Schema.Union(SingleImage, MultiImage, Video)
export type Task = typeof Task.Type

const FIELDS = { single_image: SingleImage.fields, multi_image: MultiImage.fields, video: Video.fields }
const asModal = shaped(Schema.Struct({ modality: Schema.Literal(...MODALITIES) }), "a OneSearch task", "task-keys")
const asTask = shaped(Task, "a OneSearch task", "task-keys")

export function requireOnlyKeys(value: object, allowed: object, what: string, code: "task-keys" | "target-invalid") {
  const stray = Object.keys(value).find((key) => !Object.hasOwn(allowed, key))
  if (stray === undefined) return
  throw new BadRow(code, `${what} has the key ${quote(stray)}; its keys are ${Object.keys(allowed).join(", ")}.`, stray)
}

export const isFrameIndex = (index: number) => Number.isSafeInteger(index) && index >= 0
export const hasRepeats = (values: ReadonlyArray<unknown>) => new Set(values).size < values.length

export function readTask(value: unknown): Task {
  const { modality } = asModal(value)
  const task = asTask(value)
  requireOnlyKeys(task, FIELDS[modality], `The ${modality} task`, "task-keys")
  const wrong = (message: string, field: string) => new BadRow("task-media", message, field)
  if (task.modality === "video") {
    const frames = task.video_grid.frame_urls
    requireOnlyKeys(task.video_grid, Grid.fields, "video_grid", "task-keys")
    if (frames.length === 0) throw wrong("The video has no frames.", "video_grid.frame_urls")
    if (hasRepeats(frames)) throw wrong("A frame's path is listed twice.", "video_grid.frame_urls")
    const other = frames.find((path) => !/\.png$/i.test(path))
    if (other) throw wrong(`The frame ${quote(other)} is not a PNG path.`, "video_grid.frame_urls")
  } else if (task.modality === "single_image") {
    if (task.images.length !== 1) throw wrong(`A single_image task has one image, not ${task.images.length}.`, "images")
  } else {
    const { images, image_frame_indices: indices } = task
    if (images.length < 2) throw wrong(`A multi_image task has at least two images, not ${images.length}.`, "images")
    if (indices.length !== images.length || hasRepeats(indices) || !indices.every(isFrameIndex)) {
      const message = "image_frame_indices needs one distinct, non-negative integer frame index for each image."
      throw new BadRow("frame-index-invalid", message, "image_frame_indices")
    }
  }
  return task
}

export function mediaOfTask(task: Task): DraftMedia[] {
  if (task.modality !== "video") {
    const indices = task.modality === "multi_image" ? task.image_frame_indices : []
    return task.images.map((path, at) => ({ ...mediaOf("image", path), frame_index: indices[at] ?? null }))
  }
  const { video_url: video, frame_urls: frames } = task.video_grid
  return [
    mediaOf("video", video),
    ...frames.map((path, index): DraftMedia => ({ kind: "frame", path, video: 0, frame_index: index, fps: GRID_FPS })),
  ]
}

function lastNames(path: string, count: number) {
  let slash = path.length
  for (let names = 0; names < count && slash >= 0; names++) slash = slash === 0 ? -1 : path.lastIndexOf("/", slash - 1)
  return path.slice(slash + 1)
}

/** Upstream's `evgr_media_identity`: the ends of the original paths. */
export const mediaIdentity = (media: ReadonlyArray<Pick<DraftMedia, "kind" | "path">>): string[] =>
  media.map(({ kind, path }) => lastNames(path ?? "", kind === "video" ? 1 : 2))

/** Upstream finds a task's targets by this, so it must be unique. Undefined for what is not a task. */
export function identityOf(value: unknown): string | undefined {
  if (!isObject(value)) return undefined
  try {
    const task = readTask(value)
    const question = task.question.replace(/^(image|video)_id:\s*\d+[^\S\n]*\n\s*Question:/i, "").trim()
    return JSON.stringify([task.modality, question, task.answer, mediaIdentity(mediaOfTask(task))])
  } catch (cause) {
    if (cause instanceof BadRow) return undefined
    throw cause
  }
}
