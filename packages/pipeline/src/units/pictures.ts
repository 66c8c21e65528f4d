import { LIMITS } from "@trajmill/io/limits"
import { loadSharp } from "@trajmill/io/media/probe"
import type { Storages } from "@trajmill/io/storage/storages"
import * as Effect from "effect/Effect"
import { attempt } from "../errors.ts"
import { after, OriginReader } from "./origins.ts"
import { closing } from "./resources.ts"
import type { PicturesUnit } from "./unit.ts"

// The perceptual hash is the picture itself, very small and grey. Hashes of 64 bits cannot tell one chart from the next.

export const HASH_SIDE = 32
export const HASH_BYTES = HASH_SIDE * HASH_SIDE

/** A hash in base64; "flat" for one colour; null for a picture too faint to compare, or that does not decode. */
export type Look = string | "flat" | null

// In grey levels. Compression leaves a black frame a little uneven.
const FLAT_RANGE = 16
const FAINT_RANGE = 8
// Pale pictures, such as pages of text, are stretched to this range, so that one tolerance suits all.
const FULL_RANGE = 255
const MOST_GAIN = 3

export async function lookOf(bytes: Uint8Array): Promise<Look> {
  const sharp = await loadSharp()
  const open = () => sharp(bytes, { failOn: "error", limitInputPixels: LIMITS.pixels, autoOrient: true })
  try {
    const grey = await open()
      .flatten({ background: "white" })
      .resize(HASH_SIDE, HASH_SIDE, { fit: "fill", kernel: "mitchell", fastShrinkOnLoad: false })
      .greyscale()
      .raw()
      .toBuffer()
    const [darkest, lightest] = [Math.min(...grey), Math.max(...grey)]
    const range = lightest - darkest
    if (range <= FLAT_RANGE) {
      const { channels } = await open().stats()
      if (channels.every(({ min, max }) => max - min <= FLAT_RANGE)) return "flat"
    }
    if (range < FAINT_RANGE) return null
    const gain = Math.min(MOST_GAIN, FULL_RANGE / range)
    return Buffer.from(grey.map((level) => Math.round(FULL_RANGE - (lightest - level) * gain))).toString("base64")
  } catch {
    // Only its structure was checked. It still matches its exact copies.
    return null
  }
}

export const runPictures = (storages: Storages, { items }: PicturesUnit) =>
  Effect.flatMap(
    closing(() => new OriginReader(storages)),
    (reader) =>
      attempt(async () => {
        const looks: Look[] = []
        for (const [index, item] of items.entries()) {
          const following = after(items, index, (next) => next.origins[0])
          looks.push(await lookOf(await reader.fetch(item, following)))
        }
        return looks
      }),
  )
