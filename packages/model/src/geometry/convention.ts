import { FAMILIES, familyNamed } from "../families/families.ts"
import { TRAINERS } from "../families/family.ts"
import { type Size, seenSize, type VisionRules } from "../vision.ts"

export const SCALES = ["0-1000", "0-1", "pixels", "model"] as const
export const ORDERS = ["xyxy", "xywh", "yxyx"] as const
export type Scale = (typeof SCALES)[number]
export type Order = (typeof ORDERS)[number]

/** How a call writes places in an image. */
export interface Convention {
  readonly scale: Scale
  readonly order: Order
  /** Whose resize the `model` scale follows. */
  readonly vision?: VisionRules
}

/**
 * A box, a line, a list of points, or numbers that all lie along `x` or `y`. A `length` has no direction, and a
 * `min-length` or `max-length` is a share of the image's shorter or longer side.
 */
export interface Shape {
  readonly type: "box" | "line" | "point" | "x" | "y" | "length" | "min-length" | "max-length"
  readonly at: ReadonlyArray<number>
  /** Each number has a name, such as `x1`. They are then x before y, and a box is two corners, whatever the order. */
  readonly isKeyed?: true
  /** It says how far something reaches from a point beside it, as a radius does. */
  readonly isExtent?: true
  /** Only the count of its numbers suggests that they are coordinates. */
  readonly isUnclear?: boolean
}

/** A convention as it was typed. Its order is absent if the text names none. */
export type StatedConvention = Omit<Convention, "order"> & { readonly order?: Order }

/** Reads such as "pixels xywh" or "model qwen2.5-vl 1003520". The `model` scale has no `vision` if it names no model. */
export function parseStated(text: string): StatedConvention | undefined {
  const words = text
    .toLowerCase()
    .replace(/\s*[-–]\s*(?=\d)/g, "-")
    .split(/[\s,]+/)
    .filter(Boolean)
  const among = <A extends string>(choices: ReadonlyArray<A>) => choices.find((choice) => words.includes(choice))
  const scale = among(SCALES)
  const order = among(ORDERS)
  const model = among(FAMILIES.map(({ name }) => name))
  const maxPixels = Number(words.find((word) => /^[1-9]\d{3,11}$/.test(word))) || undefined
  const vision = scale === "model" && model ? { model, maxPixels, loader: among(TRAINERS) } : undefined
  const understood = [scale, order, ...Object.values(vision ?? {})].filter(Boolean)
  return scale && understood.length === words.length ? { scale, order, vision } : undefined
}

export function parseConvention(text: string): Convention | undefined {
  const stated = parseStated(text)
  return stated && { ...stated, order: stated.order ?? "xyxy" }
}

/** The convention in which a model was trained to point. It has no order where the model's is not known. */
export function ownConventionOf({ model, maxPixels, loader }: VisionRules): StatedConvention {
  const { points, images } = familyNamed(model)
  if (points.scale !== "model") return points
  if (loader !== "ms-swift") return { ...points, vision: { model, maxPixels, loader } }
  // ms-swift only rounds the limit for the makers' loader, so rows that were made for that limit fit it.
  return { ...points, vision: { model, maxPixels: maxPixels && images.pixelRange?.({ maxPixels, loader }).most } }
}

export const spellConvention = ({ scale, order, vision }: Convention): string =>
  [scale, order !== "xyxy" && order, vision?.model, vision?.maxPixels, vision?.loader].filter(Boolean).join(" ")

/** With these settings, if its scale needs some and it has none. */
export const withVision = (convention: Convention, vision: VisionRules): Convention =>
  convention.scale === "model" ? { ...convention, vision: convention.vision ?? vision } : convention

/** Whether its numbers mean nothing without the image's size. */
export const isInPixels = ({ scale }: Pick<Convention, "scale">): boolean => scale === "pixels" || scale === "model"

/** The coordinates of the right and the bottom edge. */
export function extentOf({ scale, vision }: Convention, size: Size): Size {
  if (scale === "model") return vision ? seenSize(size, vision) : size
  const side = scale === "0-1" ? 1 : 1000
  return scale === "pixels" ? size : { width: side, height: side }
}

const swapPairs = (at: ReadonlyArray<number>) => at.map((_, place) => at[place ^ 1] as number)

/** The shape's numbers with x before y, and a box as two corners. */
export function cornersOf({ type, at, isKeyed }: Shape, order: Order): ReadonlyArray<number> {
  if (isKeyed || at.length === 1) return at
  if (order === "yxyx") return swapPairs(at)
  return order === "xywh" && type === "box" ? at.map((value, place) => value + (at[place - 2] ?? 0)) : at
}

// Four places tell the pixels of an image that is 10,000 wide.
const FRACTION_STEPS = 10_000

/** A convention, on an image of a size. */
export interface Frame {
  readonly convention: Convention
  readonly size: Size
}

/** A scale such as 0-1000 has other units across than down, so a plain length has no value on it. */
export const canConvert = ({ type }: Shape, from: Frame, to: Frame): boolean =>
  type !== "length" ||
  from.convention.scale === to.convention.scale ||
  (isInPixels(from.convention) && isInPixels(to.convention))

const SIDES_ALONG: Partial<Record<Shape["type"], (extent: Size) => number>> = {
  x: ({ width }) => width,
  y: ({ height }) => height,
  length: ({ width, height }) => Math.sqrt(width * height),
  "min-length": ({ width, height }) => Math.min(width, height),
  "max-length": ({ width, height }) => Math.max(width, height),
}

/** The shape's numbers in another frame. Each is rounded once, and none if the scale stays. */
export function convertShape(shape: Shape, from: Frame, to: Frame): ReadonlyArray<number> {
  const before = extentOf(from.convention, from.size)
  const after = extentOf(to.convention, to.size)
  const isSameScale = before.width === after.width && before.height === after.height
  const { order, scale } = to.convention
  if (isSameScale && order === from.convention.order) return shape.at
  const steps = scale === "0-1" || isSameScale ? FRACTION_STEPS : 1
  // Adding 0 turns -0 into 0.
  const rounded = (value: number) => Math.round(value * steps) / steps + 0
  const sideOf = SIDES_ALONG[shape.type]
  if (sideOf) return shape.at.map((length) => rounded((length * sideOf(after)) / sideOf(before)))
  const corners = cornersOf(shape, from.convention.order).map((value, place) => {
    const side = place % 2 === 0 ? "width" : "height"
    return rounded((value * after[side]) / before[side])
  })
  if (shape.isKeyed) return corners
  if (order === "yxyx") return swapPairs(corners)
  const hasSides = order === "xywh" && shape.type === "box"
  return hasSides ? corners.map((value, place) => rounded(value - (corners[place - 2] ?? 0))) : corners
}

/** As a share of the image's side. Models overshoot a little, and a wrong convention by much more. */
const OVERSHOOT = 0.25

/** Whether the numbers cannot be in this convention on this image: they lie far outside it, or are all fractions. */
export function isImplausible(shape: Shape, { convention, size }: Frame): boolean {
  const { type, at } = shape
  if (shape.isExtent || type.endsWith("length")) return false
  if (convention.scale !== "0-1" && at.every((value) => value <= 1) && !at.every(Number.isInteger)) return true
  const { width, height } = extentOf(convention, size)
  const sideAt = (place: number): number => (type === "y" || (type !== "x" && place % 2 === 1) ? height : width)
  return cornersOf(shape, convention.order).some((value, place) => value > (1 + OVERSHOOT) * sideAt(place))
}

/** Why a box shows nothing of its image, if so. */
export function flawOf(box: Shape, { convention, size }: Frame): string | undefined {
  const [x1 = 0, y1 = 0, x2 = 0, y2 = 0] = cornersOf(box, convention.order)
  const { width, height } = extentOf(convention, size)
  if (x2 < x1 || y2 < y1) return "is inverted"
  if (x2 === x1 || y2 === y1) return "is empty"
  const slack = convention.scale === "0-1" ? 0.001 : 1
  return Math.min(x1, y1) < -slack || x2 > width + slack || y2 > height + slack ? "lies outside its image" : undefined
}
