import { sha256 } from "@trajmill/engine/digest"
import { canResize, resized } from "@trajmill/io/media/pixels"
import { isInPixels } from "@trajmill/model/geometry/convention"
import type { PlainImage, PlainRow } from "@trajmill/model/plain"
import { imagesOf } from "@trajmill/model/plain-calls"
import type { Size } from "@trajmill/model/vision"
import * as Schema from "effect/Schema"
import { LRUCache } from "lru-cache"
import { loadMoving, MOVING_FIELDS } from "../moving/declared.ts"
import { moveRow } from "../moving/move-row.ts"
import { ANY_SIZE, type Change } from "../moving/moves.ts"
import { uprightSizeOf } from "../moving/row-images.ts"
import { Pixels } from "../values/selection-values.ts"
import { takeToolsFromPrompt } from "./prompt-tools.ts"
import { defineStep, type RowSection, type StepContext } from "./step.ts"

/** The images that shrink, each with its new size. */
type NewSizes = ReadonlyMap<PlainImage, Size>

/** Neighbouring rows often share an image. */
const recent = new LRUCache<string, Buffer>({ maxSize: 16 << 20, sizeCalculation: ({ length }) => length })

export function fitted({ width, height }: Size, maxPixels: number): Size {
  const shrink = Math.sqrt(maxPixels / (width * height))
  // A thin image stays one pixel thick, and is shorter for it.
  const fit = (length: number) => Math.min(maxPixels, Math.max(1, Math.floor(length * shrink)))
  return { width: fit(width), height: fit(height) }
}

async function findNewSizes({ messages }: PlainRow, maxPixels: number, context: StepContext): Promise<NewSizes> {
  const sizes = new Map<PlainImage, Size>()
  for (const image of messages.flatMap(imagesOf)) {
    const size = await uprightSizeOf(image, context)
    if (size.width * size.height <= maxPixels) continue
    if (await canResize(await context.read(image))) sizes.set(image, fitted(size, maxPixels))
    else context.note("image-not-resized", "a BMP, an animation or an image of floats is too large, and stays as it is")
  }
  return sizes
}

const resizingTo = (sizes: NewSizes, context: StepContext): Change => ({
  resizes: true,
  touches: (image) => sizes.has(image),
  leaves: (scale) => !isInPixels({ scale }),
  async reframe(convention, findImage) {
    if (!isInPixels(convention)) return { from: { convention, size: ANY_SIZE }, to: { convention, size: ANY_SIZE } }
    const image = await findImage()
    const size = await uprightSizeOf(image, context)
    return { from: { convention, size }, to: { convention, size: sizes.get(image) ?? size } }
  },
})

/** A tool that calls its screen 1000 by 1000 names a scale, and no image's size. */
const isScale = ({ width, height }: PlainImage): boolean => width === 1000 && height === 1000

/** How many characters may stand between a width and its height, as in `"width": 1920, "height": 1080`. */
const SIZE_GAP = 40

function findOldSizes(
  { tools, messages }: PlainRow,
  sizes: NewSizes,
  replacedLater: ReadonlyArray<RowSection>,
): string[] {
  const kept = messages.filter(({ role }) => role !== "system" || !replacedLater.includes("system"))
  const texts = kept.flatMap(({ content }) => content.flatMap((part) => ("text" in part ? part.text : [])))
  if (!replacedLater.includes("tools")) texts.push(JSON.stringify(tools))
  const isStated = ({ width, height }: PlainImage): boolean => {
    const gap = `[^\\d.]{1,${SIZE_GAP}}`
    const size = new RegExp(`(?<![\\d.])(?:${width}${gap}${height}|${height}${gap}${width})(?!\\d)`)
    return texts.some((text) => size.test(text))
  }
  const isStale = [...sizes.keys()].some((image) => !isScale(image) && isStated(image))
  return isStale ? ["the text still states an image's old size (an earlier replace step can reword the text)"] : []
}

export const resize = defineStep({
  name: "resize",
  version: 6,
  help: "shrink larger images, and move pixel coordinates with them",
  needsProofs: true,
  changesMedia: true,
  options: Schema.Struct({ "max-pixels": Pixels, ...MOVING_FIELDS }),
  load: async (options, { vision, replacedLater }) => ({
    maxPixels: options["max-pixels"],
    ...loadMoving(options, vision),
    replacedLater,
  }),
  async transform(row, settings, context) {
    const sizes = await findNewSizes(row, settings.maxPixels, context)
    if (sizes.size === 0) return row
    takeToolsFromPrompt(row, settings.replacedLater)
    const settleRest = (): string[] => findOldSizes(row, sizes, settings.replacedLater)
    const reason = await moveRow(row, { ...resizingTo(sizes, context), settleRest }, settings, context)
    if (reason) return reason

    for (const [image, size] of sizes) {
      const original = await context.read(image)
      const key = `${context.factsOf(image)?.sha256 ?? sha256(original)} ${settings.maxPixels}`
      const bytes = recent.get(key) ?? (await resized(original, size))
      recent.set(key, bytes)
      Object.assign(image, { bytes })
    }
    return row
  },
})
