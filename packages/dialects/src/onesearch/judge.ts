import { BadRow, type Problem } from "@trajmill/model/finding"
import { NO_TARGETS, type Targets } from "@trajmill/model/trajectory"
import * as Schema from "effect/Schema"
import { shaped } from "../fields.ts"
import { hasRepeats, requireOnlyKeys, type Task, Text } from "./task.ts"

const BOX_SCALE = 1000
/** Upstream releases boxes that overshoot, and clamps them when it scores. Further out, a box is likelier in pixels. */
const OVERSHOOT = 50

const common = { id: Text, claim_facts: Schema.NonEmptyArray(Text) }
const Boxed = Schema.Struct({
  ...common,
  gt_bboxes: Schema.optional(Schema.Array(Schema.Array(Schema.Number))),
  grounding_contract: Schema.optional(Schema.Literal("source_only")),
})
const Annotation = Schema.Struct({ frame_index: Schema.Number, object_description: Schema.optional(Text) })
const Annotated = Schema.Struct({ ...common, grounding_annotations: Schema.NonEmptyArray(Annotation) })

const asBoxed = shaped(Boxed, "a single-image target", "target-invalid")
const asAnnotated = shaped(Annotated, "a multi-image or video target", "target-invalid")

const clamped = (value: number): number => Math.min(Math.max(value, 0), BOX_SCALE)

function isBox(box: ReadonlyArray<number>) {
  const [x1 = 0, y1 = 0, x2 = 0, y2 = 0] = box.map(clamped)
  return box.length === 4 && x1 < x2 && y1 < y2 && box.every((value) => Math.abs(value - clamped(value)) <= OVERSHOOT)
}

/** A warning for a box that overshoots the scale. It stays as it was released. */
export function overshootIn({ boxes }: Targets, at: Problem["at"]): Problem[] {
  const box = boxes?.find((sides) => sides.some((value) => value !== clamped(value)))
  if (!box) return []
  const message = `The box [${box}] lies a little outside 0 to ${BOX_SCALE}. It is kept as it is, so clamp it when you score.`
  return [{ code: "box-outside", message, field: "gt_bboxes", at }]
}

function boxedTargets(value: unknown): Partial<Targets> {
  const target = asBoxed(value)
  requireOnlyKeys(target, Boxed.fields, "The target", "target-invalid")
  const { gt_bboxes: boxes, grounding_contract: contract, claim_facts: facts } = target
  if ((boxes === undefined) === (contract === undefined)) {
    throw new BadRow(
      "target-invalid",
      "A single-image target has exactly one of gt_bboxes and grounding_contract.",
      "gt_bboxes",
    )
  }
  if (!boxes) return { facts, grounding_contract: contract }
  const wrong = boxes.length === 0 ? [] : boxes.find((box) => !isBox(box))
  if (!wrong) return { facts, boxes, box_scale: BOX_SCALE }
  const message = `The box [${wrong.slice(0, 8)}] is not [x1, y1, x2, y2] from 0 to ${BOX_SCALE} with x1 < x2 and y1 < y2.`
  throw new BadRow("box-invalid", message, "gt_bboxes")
}

function annotatedTargets(value: unknown, frameIndices: ReadonlyArray<number>): Partial<Targets> {
  const target = asAnnotated(value)
  requireOnlyKeys(target, Annotated.fields, "The target", "target-invalid")
  const wrong = (message: string) => new BadRow("frame-index-invalid", message, "grounding_annotations")
  const known = new Set(frameIndices)
  const frames = target.grounding_annotations.map((annotation) => {
    requireOnlyKeys(annotation, Annotation.fields, "An annotation", "target-invalid")
    const { frame_index, object_description: description = null } = annotation
    if (!known.has(frame_index))
      throw wrong(`The target frame ${frame_index} is not one of the task's ${known.size} frames.`)
    return { frame_index, description }
  })
  if (hasRepeats(frames.map((frame) => frame.frame_index))) throw wrong("A target frame is listed twice.")
  return { facts: target.claim_facts, frames }
}

/** What the judge gets for a task, from its line of `evgr_gt/` if there is one. */
export function readTargets(task: Task, value: unknown): Targets {
  const answered = { ...NO_TARGETS, answer: task.answer }
  if (value === undefined) return answered
  if (task.modality === "single_image") return { ...answered, ...boxedTargets(value) }
  // A multi-image target names a frame of the source video; a video target names a place in the list.
  const indices = task.modality === "video" ? [...task.video_grid.frame_urls.keys()] : task.image_frame_indices
  return { ...answered, ...annotatedTargets(value, indices) }
}
