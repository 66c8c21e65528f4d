import type { Box, Canvas } from "../drawing/canvas.ts"

export const WIDTH = 640
export const HEIGHT = 400

/** A part of a picture that is worth a closer look. */
export interface Detail {
  readonly box: Box
  readonly name: string
  /** A sentence that says what the part shows. */
  readonly finding: string
}

/** A picture and a question about it. Drawing is deferred, because the large presets need only the words. */
export interface Subject {
  readonly draw: () => Canvas
  readonly question: string
  readonly answer: string
  /** Holds the answer. */
  readonly focus: Detail
  readonly context: Detail
}

export const COLOURS = [
  { name: "blue", hex: "#2563eb" },
  { name: "green", hex: "#059669" },
  { name: "orange", hex: "#ea7a0c" },
  { name: "purple", hex: "#7c3aed" },
  { name: "red", hex: "#dc2626" },
] as const

/** The box around a rectangle given in pixels. */
export function boxAround(x: number, y: number, width: number, height: number): Box {
  const scaled = (pixels: number, whole: number) => Math.max(0, Math.min(1000, Math.round((pixels * 1000) / whole)))
  return [scaled(x, WIDTH), scaled(y, HEIGHT), scaled(x + width, WIDTH), scaled(y + height, HEIGHT)]
}
