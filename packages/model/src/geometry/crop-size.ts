import type { Size } from "../vision.ts"
import type { Convention, Shape } from "./convention.ts"
import { boxIn, SLIGHT_RESIZE } from "./proof.ts"
import type { Box } from "./replay.ts"

// What a crop's size says about its box. Headers give it, so nothing is decoded.

/** In pixels. A tool rounds both ends of each side. */
const ROUNDING = 2

/** A box, the crop that came back, and the images from which it may have been cut. */
export interface Cropping {
  readonly box: Shape
  readonly crop: Size
  readonly images: ReadonlyArray<Size>
}

/** What the box cuts out under this convention, where that has the crop's size. */
function fittingCuts({ box, crop, images }: Cropping, convention: Convention): Box[] {
  return images
    .map((image): Box => {
      const [left, top, right, bottom] = boxIn(image, box, convention)
      return [Math.max(0, left), Math.max(0, top), Math.min(image.width, right), Math.min(image.height, bottom)]
    })
    .filter(
      ([left, top, right, bottom]) =>
        Math.abs(right - left - crop.width) <= ROUNDING && Math.abs(bottom - top - crop.height) <= ROUNDING,
    )
}

export const hasCropsSize = (cropping: Cropping, convention: Convention): boolean =>
  fittingCuts(cropping, convention).length > 0

const areClose = (a: Box, b: Box): boolean => a.every((side, at) => Math.abs(side - (b[at] as number)) <= SLIGHT_RESIZE)

/** The box has the crop's size under this convention, and under no rival that would cut out another place. */
export function isSettledBySize(
  cropping: Cropping,
  convention: Convention,
  rivals: ReadonlyArray<Convention>,
): boolean {
  const own = fittingCuts(cropping, convention)
  const others = rivals.flatMap((rival) => fittingCuts(cropping, rival))
  return own.length > 0 && others.every((cut) => own.some((one) => areClose(one, cut)))
}
