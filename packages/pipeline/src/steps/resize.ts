import { sha256 } from "@trajmill/engine/digest"
import { canResize, resized } from "@trajmill/io/media/pixels"
import { isInPixels } from "@trajmill/model/geometry/convention"
import type { PlainImage } from "@trajmill/model/plain"
import { imagesOf } from "@trajmill/model/plain-calls"
import type { Size } from "@trajmill/model/vision"
import * as Schema from "effect/Schema"
import { LRUCache } from "lru-cache"
import { Pixels } from "../values/selection-values.ts"
import { declaredBy, GivenSources } from "./declared.ts"
import { ANY_SIZE, Mover, uprightSizeOf } from "./moving.ts"
import { defineStep } from "./step.ts"

/** Neighbouring rows often share an image. */
const recent = new LRUCache<string, Buffer>({ maxSize: 16 << 20, sizeCalculation: ({ length }) => length })

function fitted({ width, height }: Size, maxPixels: number): Size {
  const shrink = Math.sqrt(maxPixels / (width * height))
  // A thin image stays one pixel thick, and is shorter for it.
  const fit = (length: number) => Math.min(maxPixels, Math.max(1, Math.floor(length * shrink)))
  return { width: fit(width), height: fit(height) }
}

export const resize = defineStep({
  name: "resize",
  version: 2,
  help: "shrink larger images, and move pixel coordinates with them",
  needsProofs: true,
  changesMedia: true,
  options: Schema.Struct({ "max-pixels": Pixels, from: Schema.optional(GivenSources) }),
  load: async (given, { vision }) => ({ maxPixels: given["max-pixels"], from: declaredBy(given.from, vision) }),
  async transform(row, { maxPixels, from }, context) {
    const targets = new Map<PlainImage, Size>()
    for (const image of row.messages.flatMap(imagesOf)) {
      const size = await uprightSizeOf(image, context)
      if (size.width * size.height <= maxPixels) continue
      if (await canResize(await context.read(image))) targets.set(image, fitted(size, maxPixels))
      else context.note("image-not-resized", "a BMP or an animated image is too large, and stays as it is")
    }
    if (targets.size === 0) return row

    const mover = new Mover(row, from, context)
    const affected = mover.scenes.filter(
      ({ subject }) => !subject.isAmongThem || subject.candidates.some(({ image }) => targets.has(image)),
    )
    let hasOnlyShares = affected.some(({ marks }) => marks.length > 0)
    const moved = await mover.move(affected, async (scene, mark, convention) => {
      if (!isInPixels(convention)) return { from: { convention, size: ANY_SIZE }, to: { convention, size: ANY_SIZE } }
      hasOnlyShares = false
      const image = await mover.imageOf(scene, mark, convention)
      const size = image && (await uprightSizeOf(image, context))
      return size && { from: { convention, size }, to: { convention, size: targets.get(image) ?? size } }
    })
    if (typeof moved === "string") return moved
    if (!hasOnlyShares) mover.noteUnmoved()

    const text = JSON.stringify([row.tools, row.messages])
    for (const [image, size] of targets) {
      if (new RegExp(`\\b${image.width} ?(x|×|\\*|by) ?${image.height}\\b`).test(text))
        context.note("coordinates-stale", "the text still states an image's old size")
      const original = await context.read(image)
      const key = `${context.factsOf(image)?.sha256 ?? sha256(original)} ${maxPixels}`
      const bytes = recent.get(key) ?? (await resized(original, size))
      recent.set(key, bytes)
      Object.assign(image, { bytes })
    }
    return row
  },
})
