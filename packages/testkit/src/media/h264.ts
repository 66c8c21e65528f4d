import type { Canvas } from "../drawing/canvas.ts"

export interface H264Stream {
  readonly width: number
  readonly height: number
  readonly sequenceParameters: Buffer
  readonly pictureParameters: Buffer
  readonly frames: readonly { readonly unit: Buffer; readonly key: boolean }[]
}

const MACROBLOCK = 16
const I_PCM = 25
const HEADER = { sequence: 0x67, picture: 0x68, keyFrame: 0x65, predictedFrame: 0x41 }

/** One NAL unit, written field by field. */
class Unit {
  readonly #bytes: number[]
  #pending = 0
  #pendingBits = 0

  constructor(header: number) {
    this.#bytes = [header]
  }

  bits(count: number, value: number): this {
    for (let bit = count - 1; bit >= 0; bit--) {
      this.#pending = (this.#pending << 1) | ((value >> bit) & 1)
      if (++this.#pendingBits === 8) this.byte(this.#pending)
    }
    return this
  }

  golomb(...values: number[]): this {
    for (const value of values) this.bits(2 * (32 - Math.clz32(value + 1)) - 1, value + 1)
    return this
  }

  align(): this {
    return this.bits((8 - this.#pendingBits) % 8, 0)
  }

  byte(value: number): void {
    // Two zeros and a small byte would read as a start code.
    if (value <= 3 && this.#bytes.at(-1) === 0 && this.#bytes.at(-2) === 0) this.#bytes.push(3)
    this.#bytes.push(value)
    this.#pending = this.#pendingBits = 0
  }

  finish(): Buffer {
    this.bits(1, 1).align()
    return Buffer.from(this.#bytes)
  }
}

// BT.601 in studio range: the weights of red, green and blue, an offset, and the pixels that a sample spans.
const PLANES = [
  [0.257, 0.504, 0.098, 16, 1],
  [-0.148, -0.291, 0.439, 128, 2],
  [0.439, -0.368, -0.071, 128, 2],
] as const

function rawFrame(picture: Canvas, width: number, height: number, number: number): Buffer {
  // An intra slice with frame number 0; neighbouring key frames need different ids. Deblocking is off.
  const unit = new Unit(HEADER.keyFrame).golomb(0, 7, 0).bits(8, 0)
  unit
    .golomb(number % 2)
    .bits(2, 0)
    .golomb(0, 1)
  const { pixels } = picture
  for (let top = 0; top < height; top += MACROBLOCK) {
    for (let left = 0; left < width; left += MACROBLOCK) {
      unit.golomb(I_PCM).align()
      for (const [red, green, blue, offset, span] of PLANES) {
        for (let y = top; y < top + MACROBLOCK; y += span) {
          const row = Math.floor((y * picture.height) / height) * picture.width
          for (let x = left; x < left + MACROBLOCK; x += span) {
            const at = (row + Math.floor((x * picture.width) / width)) * 3
            const weighted = red * (pixels[at] ?? 0) + green * (pixels[at + 1] ?? 0) + blue * (pixels[at + 2] ?? 0)
            unit.byte(Math.round(weighted + offset))
          }
        }
      }
    }
  }
  return unit.finish()
}

/** A predicted slice that skips every macroblock, and so shows the previous frame again. */
function repeatedFrame(sinceKey: number, macroblocks: number): Buffer {
  return new Unit(HEADER.predictedFrame).golomb(0, 5, 0).bits(8, sinceKey).bits(3, 0).golomb(0, 1, macroblocks).finish()
}

/** Baseline H.264 without compression, resized to `width` and `height`, which must be multiples of 16. */
export function encodeH264(pictures: readonly Canvas[], width: number, height: number): H264Stream {
  const columns = width / MACROBLOCK
  const rows = height / MACROBLOCK
  const sequenceParameters = new Unit(HEADER.sequence)
    .bits(24, 0x42c01f) // Constrained baseline, level 3.1.
    .golomb(0, 4, 2, 1) // Set 0, 8-bit frame numbers, shown in decoding order, one reference frame.
    .bits(1, 0)
    .golomb(columns - 1, rows - 1)
    .bits(4, 0b1100) // Progressive, with no cropping and no usability information.
    .finish()
  // Every default, except that slices may turn deblocking off.
  const picture = new Unit(HEADER.picture).golomb(0, 0).bits(2, 0).golomb(0, 0, 0).bits(3, 0)
  const pictureParameters = picture.golomb(0, 0, 0).bits(3, 0b100).finish()
  let sinceKey = 0
  const frames = pictures.map((current, n) => {
    const key = current !== pictures[n - 1]
    sinceKey = key ? 0 : sinceKey + 1
    return { key, unit: key ? rawFrame(current, width, height, n) : repeatedFrame(sinceKey, columns * rows) }
  })
  return { width, height, sequenceParameters, pictureParameters, frames }
}
