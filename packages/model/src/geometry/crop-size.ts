import type { Size } from "../vision.ts"
import type { Convention, Shape } from "./convention.ts"
import { boxIn, SLIGHT_RESIZE } from "./proof.ts"
import { type Box, haveOneShape, sidesOf } from "./replay.ts"

// What a crop's size says about its box. Headers give it, so nothing is decoded.

/** In pixels. A tool rounds both ends of each side. */
const ROUNDING = 2

/** A box, the crop that came back, and the images from which it may have been cut. */
export interface Cropping {
  readonly box: Shape
  readonly crop: Size
  readonly images: ReadonlyArray<Size>
}

export interface SizeVerdict {
  /** The crop has the box's size, or else only its proportions. */
  readonly fit?: "size" | "shape"
  /** Another convention cuts out another place, and fits as well or better. */
  readonly rivalFit?: "size" | "shape"
}

function cutsUnder({ box, images }: Cropping, convention: Convention): Box[] {
  return images
    .map((image): Box => {
      const [left, top, right, bottom] = boxIn(image, box, convention)
      return [Math.max(0, left), Math.max(0, top), Math.min(image.width, right), Math.min(image.height, bottom)]
    })
    .filter(([left, top, right, bottom]) => right - left >= 1 && bottom - top >= 1)
}

function bestFit(cuts: ReadonlyArray<Box>, crop: Size): SizeVerdict["fit"] {
  const sizes = cuts.map(sidesOf)
  const hasSize = ({ width, height }: Size): boolean =>
    Math.abs(width - crop.width) <= ROUNDING && Math.abs(height - crop.height) <= ROUNDING
  if (sizes.some(hasSize)) return "size"
  return sizes.some((size) => haveOneShape(size, crop)) ? "shape" : undefined
}

const areClose = (a: Box, b: Box): boolean => a.every((side, at) => Math.abs(side - (b[at] as number)) <= SLIGHT_RESIZE)

export function judgeBySize(
  cropping: Cropping,
  convention: Convention,
  rivals: ReadonlyArray<Convention>,
): SizeVerdict {
  const own = cutsUnder(cropping, convention)
  const others = rivals
    .flatMap((rival) => cutsUnder(cropping, rival))
    .filter((cut) => !own.some((one) => areClose(one, cut)))
  const fit = bestFit(own, cropping.crop)
  const rivalFit = bestFit(others, cropping.crop)
  return { fit, rivalFit: fit === "size" && rivalFit === "shape" ? undefined : rivalFit }
}
