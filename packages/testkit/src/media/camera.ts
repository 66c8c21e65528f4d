import type { Canvas } from "../drawing/canvas.ts"
import { encodeH264 } from "./h264.ts"
import { muxMp4 } from "./mp4.ts"

export type ImageFormat = "png" | "jpg"
export type ImageRole = "input" | "crop" | "frame"

/** Turns drawings into media files. A camera may ignore the drawing, so it is passed unmade. */
export interface Camera {
  image(role: ImageRole, format: ImageFormat, draw: () => Canvas): Promise<Buffer>
  /** An MP4 at one frame a second. */
  video(frames: readonly (() => Canvas)[]): Buffer
}

export async function encodeImage({ pixels, width, height }: Canvas, format: ImageFormat): Promise<Buffer> {
  const { default: sharp } = await import("sharp")
  const image = sharp(pixels, { raw: { width, height, channels: 3 } })
  return (format === "png" ? image.png({ compressionLevel: 3 }) : image.jpeg({ quality: 88 })).toBuffer()
}

export const drawingCamera: Camera = {
  image: (_role, format, draw) => encodeImage(draw(), format),
  video(frames) {
    const pictures = frames.map((draw) => draw())
    return muxMp4(encodeH264(pictures, 256, 160))
  },
}
