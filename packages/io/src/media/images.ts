import { crc32 } from "@node-rs/crc32"
import { type OrientationSources, orientationIn } from "./orientation.ts"
import { isLongText, metadataInText } from "./png-texts.ts"
import { corrupt, riffChunks, type Shape, tagAt, truncated } from "./shape.ts"
import type { PngChunks } from "./transparency.ts"
import { firstPixelTurnsBlack } from "./transparency.ts"

// A header alone says nothing of a file that was cut in half, so each of these goes on to the file's end.
// A read past the end throws a RangeError, which the caller reports as truncation.

const IHDR = 0x49484452
const IDAT = 0x49444154
const IEND = 0x49454e44
const EXIF = 0x65584966

const PLTE = 0x504c5445
const TRNS = 0x74524e53
const TEXT_CHUNKS = ["tEXt", "zTXt", "iTXt", "iCCP"]

export function walkPng(bytes: Buffer): Shape {
  if (bytes.readUInt32BE(12) !== IHDR) throw corrupt("the PNG has no header chunk")
  const chunks: PngChunks = {}
  const metadata: OrientationSources = {}
  const inTexts: OrientationSources = {}
  let hasLongText = false
  for (let at = 8; ; ) {
    const type = bytes.readUInt32BE(at + 4)
    const end = at + 8 + bytes.readUInt32BE(at)
    if (bytes.readUInt32BE(end) !== crc32(bytes.subarray(at + 4, end))) throw corrupt("a PNG chunk fails its CRC")
    if (type === IEND) break
    if (type === IDAT) chunks.pixels ??= bytes.subarray(at + 8, end)
    else if (type === PLTE) chunks.palette = bytes.subarray(at + 8, end)
    else if (type === TRNS) chunks.alphas = bytes.subarray(at + 8, end)
    else if (type === EXIF) metadata.exif = bytes.subarray(at + 8, end)
    else if (TEXT_CHUNKS.includes(tagAt(bytes, at + 4))) {
      const name = tagAt(bytes, at + 4)
      const body = bytes.subarray(at + 8, end)
      hasLongText ||= isLongText(name, body)
      Object.assign(inTexts, metadataInText(name, body))
    }
    at = end + 4
  }
  if (!chunks.pixels) throw corrupt("the PNG has no pixels")
  const hasAlpha = (bytes[25] as number) >= 4 || chunks.alphas !== undefined
  const turnsBlack = hasAlpha && firstPixelTurnsBlack(bytes, chunks)
  return {
    width: bytes.readUInt32BE(16),
    height: bytes.readUInt32BE(20),
    orientation: orientationIn({ ...inTexts, ...metadata }),
    isDeep: bytes[24] === 16,
    hasLongText,
    hasAlpha,
    turnsBlack,
  }
}

const START_OF_SCAN = 0xda
const END_OF_IMAGE = Buffer.from([0xff, 0xd9])
const XMP_NAMESPACE = "http://ns.adobe.com/xap/1.0/"
const startsFrame = (marker: number) => marker >= 0xc0 && marker <= 0xcf && ![0xc4, 0xc8, 0xcc].includes(marker)

export function walkJpeg(bytes: Buffer): Shape {
  let size: Shape | undefined
  const metadata: OrientationSources = {}
  let at = 2
  for (let marker = 0; marker !== START_OF_SCAN; ) {
    // Decoders pass over stray bytes between segments, and some cameras write them.
    while (bytes.readUInt8(at) !== 0xff) at++
    while (bytes.readUInt8(at) === 0xff) at++
    marker = bytes.readUInt8(at++)
    if (marker === 0xd9) throw corrupt("the JPEG has no pixels")
    if (marker <= 1 || (marker >= 0xd0 && marker <= 0xd8)) continue
    const end = at + bytes.readUInt16BE(at)
    if (startsFrame(marker)) size = { height: bytes.readUInt16BE(at + 3), width: bytes.readUInt16BE(at + 5) }
    if (marker === 0xe1 && tagAt(bytes, at + 2) === "Exif") metadata.exif ??= bytes.subarray(at + 2, end)
    else if (marker === 0xe1 && tagAt(bytes, at + 2, XMP_NAMESPACE.length) === XMP_NAMESPACE)
      metadata.xmp = bytes.subarray(at + 2, end)
    at = end
  }
  if (!size) throw corrupt("the JPEG has no frame header")
  // Search from the end, where it nearly always is. A thumbnail's marker lies before the scan.
  if (bytes.lastIndexOf(END_OF_IMAGE) < at) throw truncated()
  return { width: size.width, height: size.height, orientation: orientationIn(metadata) }
}

export function walkGif(bytes: Buffer): Shape {
  const paletteBytes = (flags: number) => (flags & 0x80 ? 3 << ((flags & 7) + 1) : 0)
  let at = 13 + paletteBytes(bytes.readUInt8(10))
  let hasPixels = false
  let hasAlpha = false
  for (let block = bytes.readUInt8(at); block !== 0x3b; block = bytes.readUInt8(at)) {
    // The control block of the first frame says whether a colour is transparent.
    hasAlpha ||= !hasPixels && block === 0x21 && bytes[at + 1] === 0xf9 && (bytes.readUInt8(at + 3) & 1) === 1
    hasPixels ||= block === 0x2c
    if (block === 0x2c) at += 11 + paletteBytes(bytes.readUInt8(at + 9))
    else if (block === 0x21) at += 2
    else throw corrupt("the GIF has an unknown block")
    while (bytes.readUInt8(at) !== 0) at += bytes.readUInt8(at) + 1
    at++
  }
  if (!hasPixels) throw corrupt("the GIF has no pixels")
  return { width: bytes.readUInt16LE(6), height: bytes.readUInt16LE(8), hasAlpha }
}

export function walkWebp(bytes: Buffer): Shape {
  const chunks = riffChunks(bytes)
  const bodyOf = (wanted: string): Buffer | undefined => chunks.find(({ type }) => type === wanted)?.body
  switch (tagAt(bytes, 12)) {
    case "VP8X":
      return {
        width: bytes.readUIntLE(24, 3) + 1,
        height: bytes.readUIntLE(27, 3) + 1,
        hasAlpha: (bytes.readUInt8(20) & 0x10) !== 0,
        orientation: orientationIn({ exif: bodyOf("EXIF"), xmp: bodyOf("XMP ") }),
      }
    case "VP8L": {
      const bits = bytes.readUInt32LE(21)
      return { width: (bits & 0x3fff) + 1, height: ((bits >>> 14) & 0x3fff) + 1, hasAlpha: ((bits >>> 28) & 1) === 1 }
    }
    case "VP8 ":
      return { width: bytes.readUInt16LE(26) & 0x3fff, height: bytes.readUInt16LE(28) & 0x3fff }
    default:
      throw corrupt("the WebP has no picture chunk")
  }
}

export function walkBmp(bytes: Buffer): Shape {
  const width = bytes.readInt32LE(18)
  const height = Math.abs(bytes.readInt32LE(22))
  const runLengthCoded = [1, 2].includes(bytes.readUInt32LE(30))
  const pixelBytes = runLengthCoded
    ? bytes.readUInt32LE(34)
    : Math.ceil((width * bytes.readUInt16LE(28)) / 32) * 4 * height
  if (bytes.readUInt32LE(10) + pixelBytes > bytes.length) throw truncated()
  // Only a long header has a mask for alpha, and only "bit fields" put it to use.
  const hasMasks = bytes.readUInt32LE(14) >= 56 && bytes.readUInt32LE(30) === 3
  return { width, height, hasAlpha: hasMasks && bytes.readUInt16LE(28) === 32 && bytes.readUInt32LE(66) !== 0 }
}
