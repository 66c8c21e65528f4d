const TRANSPARENT = 64
/** Grey levels from which ink is lost on white, and up to which it is lost on black. */
const LIGHT = 200
const DARK = 100
/** A light panel has a long edge, and its few dark labels must stay visible. So light edges must be this many times more. */
const CLEAR_MAJORITY = 50

/** The ground on which a drawing in RGBA stays visible. Only its outline counts, since the inside has its own ground. */
export function groundFor(rgba: Uint8Array, width: number): "white" | "black" {
  const isClear = (at: number): boolean => (rgba[at + 3] ?? 255) < TRANSPARENT
  const line = 4 * width
  let light = 0
  let dark = 0
  for (let at = 0; at < rgba.length; at += 4) {
    if (isClear(at) || !(isClear(at - 4) || isClear(at + 4) || isClear(at - line) || isClear(at + line))) continue
    const grey = 0.3 * (rgba[at] as number) + 0.59 * (rgba[at + 1] as number) + 0.11 * (rgba[at + 2] as number)
    if (grey >= LIGHT) light++
    else if (grey <= DARK) dark++
  }
  return light > CLEAR_MAJORITY * dark ? "black" : "white"
}
