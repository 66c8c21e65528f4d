import { constants, inflateSync } from "node:zlib"
import type { Sharp } from "sharp"

// Pillow's `convert("RGB")` drops the alpha channel, and shows whatever colour lay under it.

const FAINT = 16
const DARK = 48
const START_BYTES = 400
/** Of all pixels. Rounded corners are less. */
const HARMFUL_SHARE = 0.02

const isHiddenBlack = (colour: Iterable<number>, alpha = 255) => alpha < FAINT && Math.max(...colour) < DARK

/** The chunks of a PNG that say what its first pixel is. */
export type PngChunks = Partial<Record<"pixels" | "palette" | "alphas", Buffer>>

/** Whether a PNG's first pixel turns black, as that of a drawing on no background does. No filter changes that pixel. */
export function firstPixelTurnsBlack(png: Buffer, { pixels, palette, alphas }: PngChunks): boolean {
  const [depth = 8, colourType] = png.subarray(24, 26)
  let line: Buffer
  try {
    line = inflateSync((pixels as Buffer).subarray(0, START_BYTES), { finishFlush: constants.Z_SYNC_FLUSH }).subarray(1)
  } catch {
    return false
  }
  const step = Math.max(1, depth / 8)
  if (line.length < 4 * step) return false
  const sample = (channel: number) => (line[channel * step] as number) >> Math.max(0, 8 - depth)
  if (colourType === 6) return isHiddenBlack([0, 1, 2].map(sample), sample(3))
  if (colourType === 4) return isHiddenBlack([sample(0)], sample(1))
  if (colourType === 3)
    return isHiddenBlack(palette?.subarray(3 * sample(0), 3 * sample(0) + 3) ?? [], alphas?.[sample(0)])
  // One colour is transparent.
  return (
    alphas?.every((byte) => byte === 0) === true &&
    (colourType === 0 ? [0] : [0, 1, 2]).every((channel) => sample(channel) === 0)
  )
}

const SAMPLE_SIDE = 64

/** Whether a fair share of a picture turns black. It decodes the picture. */
export async function turnsBlack(open: () => Sharp): Promise<boolean> {
  // Resizing loses the colours under the transparency, so it only shows whether there is enough of that.
  const sampled = open().resize(SAMPLE_SIDE, SAMPLE_SIDE, { fit: "fill", kernel: "nearest" }).ensureAlpha()
  const alphas = await sampled.extractChannel("alpha").raw().toBuffer()
  if (alphas.filter((alpha) => alpha < FAINT).length < HARMFUL_SHARE * alphas.length) return false
  const { data, info } = await open().toColourspace("srgb").raw().toBuffer({ resolveWithObject: true })
  let hidden = 0
  for (let at = 0; at < data.length; at += info.channels)
    if (
      (data[at + 3] as number) < FAINT &&
      Math.max(data[at] as number, data[at + 1] as number, data[at + 2] as number) < DARK
    )
      hidden++
  return hidden >= HARMFUL_SHARE * info.width * info.height
}
