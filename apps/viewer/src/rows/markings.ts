import { type Convention, cornersOf, type Shape, spellConvention } from "@trajmill/model/geometry/convention"
import { sureImageOf } from "@trajmill/model/geometry/gallery"
import type { Scene } from "@trajmill/model/geometry/marks"
import { statedConvention } from "@trajmill/model/geometry/wording"
import { OriginalRow } from "@trajmill/pipeline/geometry/original"
import type { Marking } from "../api.ts"
import type { RowContent } from "../data/dataset.ts"

// A box in the wrong place is worse than none, so nothing here guesses an image or a scale.

function drawn(shape: Shape, { order }: Convention): Shape[] {
  const [{ type }, at] = [shape, cornersOf(shape, order)]
  if (type !== "point") return type.endsWith("length") ? [] : [{ type, at }]
  return Array.from({ length: at.length / 2 }, (_, place) => ({ type, at: at.slice(2 * place, 2 * place + 2) }))
}

function markingOf(row: OriginalRow, scene: Scene): Marking | null {
  if (scene.marks.length === 0) return null
  const [convention, ...others] = scene.marks.map((mark) => {
    const { scale, order = "xyxy" } = statedConvention(scene.tool, mark.names[0] as string)
    return row.knownOf(scene, mark)?.convention ?? (scale && { scale, order })
  })
  if (!convention || others.some((other) => !other || spellConvention(other) !== spellConvention(convention)))
    return { unknown: "scale" }
  const media = sureImageOf(row.subjectOf(scene, row.scenes.length))?.image.ref
  if (media === undefined) return { unknown: "image" }
  return {
    media,
    scale: convention,
    shapes: scene.marks.flatMap(({ shapes }) => shapes.flatMap((shape) => drawn(shape, convention))),
  }
}

/** For each call of a row, in order, what its arguments mark. Null for a call with no coordinates. */
export function markingsOf(content: RowContent): Array<Marking | null> {
  const row = new OriginalRow(content)
  return row.scenes.map((scene) => markingOf(row, scene))
}
