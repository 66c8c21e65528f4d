import { asBuffer } from "../json/values.ts"
import { encoded } from "./encoding.ts"
import { mendImage, type Unmendable } from "./mend.ts"
import { plainPicture } from "./plain-picture.ts"
import { readHeaders } from "./probe.ts"

export interface PortableImage {
  readonly mime: "image/png" | "image/jpeg"
  readonly bytes: Buffer
}

/** The image as a trainer sees it, in a format that every server reads. `size` is for the upright picture. */
export async function portableImage(
  given: Uint8Array,
  size?: { readonly width: number; readonly height: number },
): Promise<PortableImage | Unmendable> {
  const mended = await mendImage(given)
  if (typeof mended === "string") return mended
  const bytes = mended?.bytes ?? asBuffer(given)
  const { mime } = await readHeaders(bytes)
  if (!size && (mime === "image/png" || mime === "image/jpeg")) return { mime, bytes }
  try {
    const { image } = await plainPicture(bytes)
    const fitted = size ? image.resize(size.width, size.height, { fit: "fill", fastShrinkOnLoad: false }) : image
    const format = mime === "image/jpeg" ? "jpeg" : "png"
    return { mime: `image/${format}`, bytes: await encoded(fitted, format, bytes) }
  } catch {
    return "image-undecodable"
  }
}
