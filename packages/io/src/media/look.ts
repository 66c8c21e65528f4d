import { LIMITS } from "../limits.ts"
import { loadSharp } from "./probe.ts"

// The perceptual hash is the picture itself, very small and grey. Hashes of 64 bits cannot tell one chart from the next.

const HASH_SIDE = 32
export const HASH_BYTES = HASH_SIDE * HASH_SIDE

/** A hash in base64; "flat" for one colour; null for a picture too faint to compare, or that does not decode. */
export type Look = string | "flat" | null

// sharp shifts a picture when it enlarges it or shrinks it far, by an amount that depends on its size and format.
// So it goes only part of the way, where the shift is slight.
const STAGING_SIDE = 256

// In grey levels. Compression leaves a black frame a little uneven.
const FLAT_RANGE = 16
const FAINT_RANGE = 8
// Pale pictures, such as pages of text, are stretched to this range, so that one tolerance suits all.
const FULL_RANGE = 255
const MOST_GAIN = 3

/** Brightness as JPEG defines it, which its loss of colour leaves alone. */
function lumaOf(rgb: Buffer): Float32Array {
  const luma = new Float32Array(rgb.length / 3)
  for (let at = 0; at < luma.length; at++) {
    luma[at] =
      0.299 * (rgb[3 * at] as number) + 0.587 * (rgb[3 * at + 1] as number) + 0.114 * (rgb[3 * at + 2] as number)
  }
  return luma
}

/** Shrinks each line to `HASH_SIDE` cells, and turns lines into columns. Cells overlap, so an edge may move a little. */
function shrinkAcross(pixels: Float32Array, width: number): Float32Array {
  const lines = pixels.length / width
  const reach = Math.max(1, width / HASH_SIDE)
  const cells = new Float32Array(lines * HASH_SIDE)
  for (let cell = 0; cell < HASH_SIDE; cell++) {
    const middle = ((cell + 0.5) * width) / HASH_SIDE - 0.5
    const first = Math.max(0, Math.ceil(middle - reach))
    const last = Math.min(width - 1, middle + reach)
    for (let line = 0; line < lines; line++) {
      let sum = 0
      let weights = 0
      for (let at = first; at <= last; at++) {
        const weight = reach - Math.abs(at - middle)
        sum += weight * (pixels[line * width + at] as number)
        weights += weight
      }
      cells[cell * lines + line] = sum / weights
    }
  }
  return cells
}

export async function lookOf(bytes: Uint8Array): Promise<Look> {
  const sharp = await loadSharp()
  const open = () => sharp(bytes, { failOn: "error", limitInputPixels: LIMITS.pixels, autoOrient: true })
  try {
    const { data, info } = await open()
      .flatten({ background: "white" })
      .resize(STAGING_SIDE, STAGING_SIDE, { fit: "fill", withoutEnlargement: true, fastShrinkOnLoad: false })
      .toColourspace("srgb")
      .raw()
      .toBuffer({ resolveWithObject: true })
    const grey = shrinkAcross(shrinkAcross(lumaOf(data), info.width), info.height)
    const lightest = Math.max(...grey)
    const range = lightest - Math.min(...grey)
    if (range <= FLAT_RANGE) {
      const { channels } = await open().stats()
      if (channels.every(({ min, max }) => max - min <= FLAT_RANGE)) return "flat"
    }
    if (range < FAINT_RANGE) return null
    const gain = Math.min(MOST_GAIN, FULL_RANGE / range)
    return Buffer.from(Uint8Array.from(grey, (level) => Math.round(FULL_RANGE - (lightest - level) * gain))).toString(
      "base64",
    )
  } catch {
    // Only its structure was checked. It still matches its exact copies.
    return null
  }
}
