import { Damage } from "@trajmill/io/errors"
import { type Convention, cornersOf, type Shape, spellConvention } from "@trajmill/model/geometry/convention"
import { sureImageOf } from "@trajmill/model/geometry/gallery"
import type { Mark, Scene } from "@trajmill/model/geometry/marks"
import type { Replay } from "@trajmill/model/geometry/proof"
import { statedConvention, statesOtherOrder } from "@trajmill/model/geometry/wording"
import { OriginalRow } from "@trajmill/pipeline/geometry/original"
import type { Basis, Marking } from "../api.ts"
import type { RowContent } from "../data/dataset.ts"

// A box in the wrong place is worse than none, so nothing here guesses an image or a scale.

function drawn(shape: Shape, { order }: Convention): Shape[] {
  const { type } = shape
  const at = cornersOf(shape, order)
  if (type !== "point") return type === "box" || type === "line" ? [{ type, at }] : []
  return Array.from({ length: at.length / 2 }, (_, place) => ({ type, at: at.slice(2 * place, 2 * place + 2) }))
}

/** The weakest first. */
const BASES: ReadonlyArray<Basis> = ["schema-scale", "schema", "crops", "dataset", "record"]

export function readingOf(
  row: OriginalRow,
  scene: Scene,
  mark: Mark,
): { convention: Convention; by: Basis } | "scale" | "order" {
  const known = row.knownOf(scene, mark)
  if (known) return known
  const { scale, order } = statedConvention(scene.tool, mark.names[0] as string)
  if (!scale) return "scale"
  if (statesOtherOrder(scene.tool, mark)) return "order"
  const hasOrder = order !== undefined || mark.shapes.every(({ isKeyed }) => isKeyed)
  return { convention: { scale, order: order ?? "xyxy" }, by: hasOrder ? "schema" : "schema-scale" }
}

/** `replay` is of the call's own crop, which can settle a doubt about its image. */
export function markingOf(row: OriginalRow, scene: Scene, replay?: Replay): Marking | null {
  const readings = scene.marks.map((mark) => readingOf(row, scene, mark))
  const doubt = readings.find((reading) => typeof reading === "string")
  if (doubt) return { unknown: doubt }
  const known = readings.filter((reading) => typeof reading !== "string")
  const [first] = known
  if (!first) return null
  const { convention } = first
  if (known.some((other) => other.convention.scale !== convention.scale)) return { unknown: "scale" }
  const subject = row.subjectOf(scene, row.scenes.length)
  const places = replay?.weight && replay.fits.includes(spellConvention(convention)) ? replay.places : []
  const cropped = places.length === 1 ? subject.candidates.find(({ place }) => place === places[0]) : undefined
  const media = (sureImageOf(subject) ?? cropped)?.image.ref
  if (media === undefined) return { unknown: "image" }
  return {
    media,
    scale: convention,
    basis: BASES.find((basis) => known.some(({ by }) => by === basis)) as Basis,
    shapes: scene.marks.flatMap(({ shapes }, at) =>
      shapes.flatMap((shape) => drawn(shape, known[at]?.convention ?? convention)),
    ),
  }
}

/** No row is kept from view by arguments that are too deep to search for coordinates. */
export function scenesIn(row: OriginalRow): ReadonlyArray<Scene> {
  try {
    return row.scenes
  } catch (cause) {
    if (cause instanceof RangeError || cause instanceof Damage) return []
    throw cause
  }
}

/** For each call of a row, in order, what its arguments mark, as far as its text tells. Null for no coordinates. */
export function markingsOf(content: RowContent): Array<Marking | null> {
  const row = new OriginalRow(content)
  return scenesIn(row).map((scene) => markingOf(row, scene))
}
