import { asBuffer } from "../json/values.ts"
import { LIMITS } from "../limits.ts"
import { groundFor } from "./ground.ts"
import { loadSharp } from "./probe.ts"

// Decoding and encoding for geometry. Each function takes an image upright, as its EXIF orientation asks.

interface Size {
  readonly width: number
  readonly height: number
}

// Trainers ignore colour profiles, so applying one would change what the model sees.
const open = async (bytes: Uint8Array) =>
  (await loadSharp())(bytes, { failOn: "error", limitInputPixels: LIMITS.pixels, autoOrient: true, ignoreIcc: true })

export const uprightSize = async (bytes: Uint8Array): Promise<Size> => (await (await open(bytes)).metadata()).autoOrient

/** The image in grey, within a square of `side`. Undefined if it does not decode. */
export async function greyOf(bytes: Uint8Array, side: number) {
  try {
    const { data, info } = await (await open(bytes))
      .removeAlpha()
      .resize(side, side, { fit: "inside", withoutEnlargement: true, fastShrinkOnLoad: false })
      .greyscale()
      .raw({ depth: "uchar" })
      .toBuffer({ resolveWithObject: true })
    return { levels: data, width: info.width, height: info.height, original: await uprightSize(bytes) }
  } catch {
    return undefined
  }
}

// Small print must survive, so colour is not subsampled.
const ENCODINGS = {
  jpeg: { quality: 92, chromaSubsampling: "4:4:4" },
  png: {},
  webp: { quality: 92, smartSubsample: true },
  // The old palette may lack the ground's colour.
  gif: { reuse: false },
  tiff: { compression: "deflate" },
  heif: { compression: "av1", quality: 80 },
} as const

type Format = keyof typeof ENCODINGS

/** Sharp reads only the first frame of an animated PNG, and does not say that there are more. */
function isAnimatedPng(bytes: Uint8Array): boolean {
  const png = asBuffer(bytes)
  for (let at = 8; at + 8 <= png.length; at += 12 + png.readUInt32BE(at)) {
    const type = png.toString("latin1", at + 4, at + 8)
    if (type === "acTL" || type === "IDAT") return type === "acTL"
  }
  return false
}

/** Whether `resized` can keep the image's format and all of its frames, and knows which value is white. */
export async function canResize(bytes: Uint8Array): Promise<boolean> {
  const metadata = await (await open(bytes)).metadata().catch(() => undefined)
  if (!metadata || !Object.hasOwn(ENCODINGS, metadata.format)) return false
  const isAnimated = (metadata.pages ?? 1) > 1 || (metadata.format === "png" && isAnimatedPng(bytes))
  return !isAnimated && ["uchar", "ushort"].includes(metadata.depth)
}

/** In pixels: large enough for small print to have edges of its own colour. */
const GROUND_SIDE = 2048

/** Undefined if nothing is drawn, as in a screenshot whose alpha channel was never filled in. */
async function chooseGround(bytes: Uint8Array): Promise<string | undefined> {
  const { data, info } = await (await open(bytes))
    .resize(GROUND_SIDE, GROUND_SIDE, { fit: "inside", withoutEnlargement: true, kernel: "nearest" })
    .toColourspace("srgb")
    .raw({ depth: "uchar" })
    .toBuffer({ resolveWithObject: true })
  return data.some((level, at) => at % 4 === 3 && level > 0) ? groundFor(data, info.width) : undefined
}

/** Scanners keep 8, 10 or 12 bits in 16, and the top 8 of those alone would be black. */
async function gainOfDeepImage(bytes: Uint8Array): Promise<number> {
  const { channels } = await (await open(bytes)).stats()
  const brightest = Math.max(...channels.map(({ max }) => max))
  return 2 ** (16 - ([8, 10, 12].find((bits) => brightest < 2 ** bits) ?? 16))
}

/** The image at this size, in its own format, opaque, at 8 bits and with no metadata. */
export async function resized(bytes: Uint8Array, { width, height }: Size): Promise<Buffer> {
  let image = await open(bytes)
  const { format, hasAlpha, isPalette, channels, depth, bitsPerSample = 8 } = await image.metadata()
  // Resizing turns what is transparent black, and that is what a trainer would then show.
  if (hasAlpha) {
    const background = await chooseGround(bytes)
    image = background ? image.flatten({ background }) : await open(await image.removeAlpha().png().toBuffer())
  }
  const isGrey = channels <= 2
  if (depth === "ushort" && !hasAlpha)
    image = image.pipelineColourspace(isGrey ? "grey16" : "rgb16").linear(await gainOfDeepImage(bytes))
  image = image.resize(width, height, { fit: "fill", fastShrinkOnLoad: false })
  if (isGrey) image = image.toColourspace("b-w")
  // Shrinking blends colours, so a few more than the original's keep its edges smooth.
  const palette = { palette: true, colours: bitsPerSample < 8 ? 16 : 256, dither: 0, effort: 4 }
  const hasFewColours = format === "png" && (isPalette || bitsPerSample < 8)
  return image.toFormat(format as Format, hasFewColours ? palette : ENCODINGS[format as Format]).toBuffer()
}
