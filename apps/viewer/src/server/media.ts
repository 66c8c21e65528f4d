import * as Response from "@effect/platform/HttpServerResponse"
import { reasonOf } from "@trajmill/io/errors"
import { openUpright } from "@trajmill/io/media/plain-picture"
import { probeMedia } from "@trajmill/io/media/probe"
import parseRanges from "range-parser"
import { Refusal } from "../refusal.ts"

const THUMBNAIL_PIXELS = 256
const FINE_JPEG = { quality: 97, chromaSubsampling: "4:4:4" }

interface Served {
  readonly bytes: Buffer
  readonly mime: string
}

/**
 * An item as it is, as a `thumbnail`, or as a `picture` that a browser can show.
 * The type comes from the bytes, and is always an image's or a video's, so that nothing served is a page or a script.
 */
export async function rendition(bytes: Buffer, as: string | null): Promise<Served> {
  const { mime, orientation = 1 } = await probeMedia(bytes, "structure")
  // sharp reads no BMP.
  const shrinks = as === "thumbnail" && mime.startsWith("image/") && mime !== "image/bmp"
  // Browsers show no TIFF. They follow an orientation only in some formats, and boxes are drawn on the upright image.
  const converts = as === "picture" && (mime === "image/tiff" || orientation > 1)
  if (!shrinks && !converts) return { bytes, mime }
  try {
    const image = await openUpright(bytes)
    // A camera's photo would take seconds as a PNG.
    if (!shrinks && mime === "image/jpeg") return { bytes: await image.jpeg(FINE_JPEG).toBuffer(), mime }
    if (!shrinks) return { bytes: await image.png().toBuffer(), mime: "image/png" }
    image.resize(THUMBNAIL_PIXELS, THUMBNAIL_PIXELS, { fit: "inside", withoutEnlargement: true })
    return { bytes: await image.webp({ effort: 0, quality: 85 }).toBuffer(), mime: "image/webp" }
  } catch (cause) {
    throw new Refusal(422, `The image does not decode (${reasonOf(cause).split("\n")[0]}).`)
  }
}

/** The whole, or the one range that was asked for, which is how a browser seeks in a video. */
export function ranged({ bytes, mime }: Served, header: string | undefined) {
  const ranges = header === undefined ? -2 : parseRanges(bytes.length, header, { combine: true })
  if (ranges === -1) return Response.empty({ status: 416, headers: { "content-range": `bytes */${bytes.length}` } })
  const headers = { "accept-ranges": "bytes" }
  const range = ranges !== -2 && ranges.type === "bytes" && ranges.length === 1 ? ranges[0] : undefined
  if (!range) return Response.uint8Array(bytes, { contentType: mime, headers })
  return Response.uint8Array(bytes.subarray(range.start, range.end + 1), {
    status: 206,
    contentType: mime,
    headers: { ...headers, "content-range": `bytes ${range.start}-${range.end}/${bytes.length}` },
  })
}
