import type { Unmendable } from "@trajmill/io/media/mend"
import { uprightSize } from "@trajmill/io/media/pixels"
import { portableImage } from "@trajmill/io/media/portable"
import { type Size, seenSize, sizeOf, type VisionRules } from "@trajmill/model/vision"
import { LRUCache } from "lru-cache"
import { fitted } from "../steps/resize.ts"
import type { ItemFacts, OpenedRow } from "../table/opened.ts"

/** One of a row's images, as a judge gets it. */
export interface ShownImage {
  /** The same for images that are sent as the same picture. */
  readonly identity: string
  dataUrl(): Promise<string | { readonly problem: Unmendable }>
}

/** A task's rollouts show the same images. */
const recent = new LRUCache<string, string>({ maxSize: 32 << 20, sizeCalculation: ({ length }) => length })

const areaOf = ({ width, height }: Size): number => width * height

/** For an image that is over the limit. A model that cuts tiles sees more pixels than the limit has. */
function shrunk(size: Size, vision: VisionRules, maxPixels: number): Size {
  const seen = seenSize(size, vision)
  return areaOf(seen) <= maxPixels ? seen : fitted(size, maxPixels)
}

export function shownImage({ media }: OpenedRow, index: number, vision: VisionRules): ShownImage {
  const facts = media.factsOf(index) as ItemFacts
  const { maxPixels = Number.POSITIVE_INFINITY } = vision
  const isTooLarge = areaOf(sizeOf(facts)) > maxPixels
  const stated = isTooLarge ? shrunk(sizeOf(facts), vision, maxPixels) : undefined
  const identity = stated ? `${facts.sha256} ${stated.width}x${stated.height}` : facts.sha256
  async function dataUrl(): ReturnType<ShownImage["dataUrl"]> {
    const known = recent.get(identity)
    if (known) return known
    const bytes = await (media.read(index) as Promise<Uint8Array>)
    const image = await portableImage(bytes, stated && shrunk(await uprightSize(bytes), vision, maxPixels))
    if (typeof image === "string") return { problem: image }
    const url = `data:${image.mime};base64,${image.bytes.toString("base64")}`
    recent.set(identity, url)
    return url
  }
  return { identity, dataUrl }
}
