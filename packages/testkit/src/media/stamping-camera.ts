import { crc32 } from "node:zlib"
import { Canvas } from "../drawing/canvas.ts"
import { Random } from "../random/random.ts"
import { type Camera, encodeImage, type ImageFormat, type ImageRole } from "./camera.ts"
import { encodeH264 } from "./h264.ts"
import { mp4Box, muxMp4 } from "./mp4.ts"

interface Template {
  readonly width: number
  readonly height: number
  /** The rows filled with noise, which decide the size of the file. */
  readonly noisyRows: Record<ImageFormat, number>
}

const REALISTIC: Record<ImageRole, Template> = {
  input: { width: 1280, height: 960, noisyRows: { png: 72, jpg: 240 } },
  crop: { width: 640, height: 480, noisyRows: { png: 60, jpg: 152 } },
  frame: { width: 1280, height: 720, noisyRows: { png: 125, jpg: 480 } },
}
// With less noise a file is so small that it may be of one colour, and a holdout must decode it to tell.
const TINY: Template = { width: 32, height: 32, noisyRows: { png: 2, jpg: 32 } }
const PNG_END_BYTES = 12
const JPEG_START_BYTES = 2

function noisyCanvas({ width, height }: Template, rows: number, random: Random): Canvas {
  const canvas = new Canvas(width, height, "#94a3b8")
  for (let at = 0; at < rows * width * 3; at++) canvas.pixels[at] = random.between(0, 255)
  return canvas
}

function withPngComment(png: Buffer, comment: string): Buffer {
  const body = Buffer.from(`tEXtComment\0${comment}`)
  const chunk = Buffer.alloc(body.length + 8)
  chunk.writeUInt32BE(body.length - 4)
  body.copy(chunk, 4)
  chunk.writeUInt32BE(crc32(body), body.length + 4)
  return Buffer.concat([png.subarray(0, -PNG_END_BYTES), chunk, png.subarray(-PNG_END_BYTES)])
}

function withJpegComment(jpeg: Buffer, comment: string): Buffer {
  const segment = Buffer.from([0xff, 0xfe, 0, comment.length + 2, ...Buffer.from(comment)])
  return Buffer.concat([jpeg.subarray(0, JPEG_START_BYTES), segment, jpeg.subarray(JPEG_START_BYTES)])
}

/** Encodes one template of each kind, and makes every file distinct with a serial number in a comment. */
export function stampingCamera(label: string, size: "realistic" | "tiny"): Camera {
  const images = new Map<string, Promise<Buffer>>()
  const videos = new Map<number, Buffer>()
  let serial = 0
  const nextStamp = () => `${label}/${serial++}`

  return {
    async image(role, format) {
      const stamp = nextStamp()
      const key = `${label}/${role}.${format}`
      const template = size === "tiny" ? TINY : REALISTIC[role]
      const image =
        images.get(key) ?? encodeImage(noisyCanvas(template, template.noisyRows[format], new Random(key)), format)
      images.set(key, image)
      return (format === "png" ? withPngComment : withJpegComment)(await image, stamp)
    },
    video({ length }) {
      let video = videos.get(length)
      if (!video) {
        const template = size === "tiny" ? TINY : REALISTIC.crop
        const still = noisyCanvas(template, template.height, new Random(label))
        video = muxMp4(encodeH264(new Array<Canvas>(length).fill(still), still.width, still.height))
        videos.set(length, video)
      }
      return Buffer.concat([video, mp4Box("free", Buffer.from(nextStamp()))])
    },
  }
}
