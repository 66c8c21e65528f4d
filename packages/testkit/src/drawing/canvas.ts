import { FONT, GLYPH_WIDTH } from "./font.ts"

/** Left, top, right and bottom, on the datasets' 0-1000 scale. */
export type Box = readonly [number, number, number, number]

export const INK = "#1f2937"
export const MUTED = "#6b7280"
export const RULE = "#e5e7eb"
export const WHITE = "#ffffff"

const rgb = (colour: string) => Buffer.from(colour.slice(1), "hex")

export const textWidth = (text: string, size = 2): number => (text.length * (GLYPH_WIDTH + 1) - 1) * size

/** RGB pixels and the few shapes that the subjects need. Anything off the edge is clipped. */
export class Canvas {
  readonly width: number
  readonly height: number
  readonly pixels: Buffer

  constructor(width: number, height: number, background = WHITE) {
    this.width = width
    this.height = height
    this.pixels = Buffer.alloc(width * height * 3, rgb(background))
  }

  rectangle(x: number, y: number, width: number, height: number, colour: string): void {
    this.#fill(x, y, width, height, rgb(colour))
  }

  roundedRectangle(x: number, y: number, width: number, height: number, radius: number, colour: string): void {
    const paint = rgb(colour)
    for (let row = 0; row < height; row++) {
      const intoCorner = Math.max(0, radius - Math.min(row, height - 1 - row) - 0.5)
      const inset = Math.round(radius - Math.sqrt(radius ** 2 - intoCorner ** 2))
      this.#fill(x + inset, y + row, width - 2 * inset, 1, paint)
    }
  }

  disc(x: number, y: number, radius: number, colour: string): void {
    this.roundedRectangle(x - radius, y - radius, 2 * radius, 2 * radius, radius, colour)
  }

  text(x: number, y: number, text: string, colour = INK, size = 2): void {
    const paint = rgb(colour)
    for (const [position, character] of [...text].entries()) {
      const left = x + position * (GLYPH_WIDTH + 1) * size
      FONT.get(character)?.forEach((bits, row) => {
        for (let column = 0; column < GLYPH_WIDTH; column++) {
          if (bits & (16 >> column)) this.#fill(left + column * size, y + row * size, size, size, paint)
        }
      })
    }
  }

  centredText(x: number, y: number, text: string, colour = INK, size = 2): void {
    this.text(x - textWidth(text, size) / 2, y, text, colour, size)
  }

  crop([x1, y1, x2, y2]: Box): Canvas {
    const across = (x: number) => Math.round((x * this.width) / 1000)
    const down = (y: number) => Math.round((y * this.height) / 1000)
    const part = new Canvas(across(x2) - across(x1), down(y2) - down(y1))
    for (let row = 0; row < part.height; row++) {
      const start = ((down(y1) + row) * this.width + across(x1)) * 3
      this.pixels.copy(part.pixels, row * part.width * 3, start, start + part.width * 3)
    }
    return part
  }

  #fill(x: number, y: number, width: number, height: number, paint: Buffer): void {
    const left = Math.max(0, Math.round(x))
    const right = Math.min(this.width, Math.round(x + width))
    const bottom = Math.min(this.height, Math.round(y + height))
    const [red = 0, green = 0, blue = 0] = paint
    for (let row = Math.max(0, Math.round(y)); row < bottom; row++) {
      for (let at = (row * this.width + left) * 3; at < (row * this.width + right) * 3; at += 3) {
        this.pixels[at] = red
        this.pixels[at + 1] = green
        this.pixels[at + 2] = blue
      }
    }
  }
}
