/** A part of a text, from `start` up to `end`. */
export interface Stretch {
  readonly start: number
  readonly end: number
}

/** The text with what `write` gives in the place of each of these stretches, which are in order. */
export function replaceStretches<S extends Stretch>(
  text: string,
  stretches: Iterable<S>,
  write: (stretch: S, written: string) => string,
): string {
  let result = ""
  let passed = 0
  for (const stretch of stretches) {
    result += text.slice(passed, stretch.start) + write(stretch, text.slice(stretch.start, stretch.end))
    passed = stretch.end
  }
  return result + text.slice(passed)
}
