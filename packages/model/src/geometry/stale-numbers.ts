import { speaksOfPlaces } from "./cues.ts"
import { sentencesIn } from "./prose.ts"

// Reasoning works with single coordinates too, as in "x = (315 + 390) / 2 = 352.5". Such a sum cannot be converted.

/** A shape's numbers before and after a step. */
export interface Renumbering {
  readonly before: ReadonlyArray<number>
  readonly after: ReadonlyArray<number>
}

/** Smaller whole numbers are too common to tell. */
const LEAST_TELLING = 20
/** As a share of the largest old number: how far from the old numbers an estimate may lie. */
const NEARBY = 0.15

const NUMBERS = /(?<![\w.])(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:\.\d+)?)(?![\d.]*%)/g
const SIDES = /(?<![\w.])(\d+) ?[x×] ?(\d+)/g
const ARITHMETIC = /\d ?[+−] ?\d|\d - \d/
const AXIS = String.raw`\b[xy]_?(?:\d|min|max)?\b(?![- ]?ax[ei]s)`
const GEOMETRY = new RegExp(
  String.raw`${AXIS}|pixel|\bpx\b|\bedge|\b(?:left|right|top|bottom|width|height) ?[=:≈]`,
  "i",
)
const MEASURES = new RegExp(
  String.raw`${AXIS}(?:[- ]coord\w*)?(?: ?[=:≈~]| (?:is|of|at|from|around|about|near))+ ?~?(\d+(?:\.\d+)?)|(?<![\d.])(\d+) ?(?:px|pixels)\b`,
  "gi",
)

const isTelling = (number: number): boolean => number >= LEAST_TELLING || !Number.isInteger(number)

/** The middle and the sides of a box, which reasoning works out from its corners. */
function derivedFrom(numbers: ReadonlyArray<number>): number[] {
  if (numbers.length !== 4) return []
  const [x1, y1, x2, y2] = numbers as [number, number, number, number]
  return [(x1 + x2) / 2, (y1 + y2) / 2, Math.abs(x2 - x1), Math.abs(y2 - y1)]
}

/** The numbers that a step has changed in a row. It finds those that a text still uses. */
export class StaleNumbers {
  private readonly written = new Set<number>()
  private readonly derived = new Set<number>()
  private least = Number.POSITIVE_INFINITY
  private most = 0

  constructor(renumberings: ReadonlyArray<Renumbering>) {
    const add = (set: Set<number>, before: ReadonlyArray<number>, after: ReadonlyArray<number>): void => {
      for (const [at, old] of before.entries()) if (old !== after[at] && isTelling(old)) set.add(old)
    }
    for (const { before, after } of renumberings) {
      add(this.written, before, after)
      add(this.derived, derivedFrom(before), derivedFrom(after))
    }
    for (const old of this.written) {
      this.least = Math.min(this.least, old)
      this.most = Math.max(this.most, old)
    }
  }

  /** `text` must not have the lists that were converted. */
  areIn(text: string): boolean {
    if (this.written.size === 0) return false
    return sentencesIn(text).some((sentence) => /\d/.test(sentence) && this.areInSentence(sentence))
  }

  private areInSentence(sentence: string): boolean {
    const numbers = (sentence.match(NUMBERS) ?? []).map((number) => Number(number.replaceAll(",", "")))
    const repeated = new Set(numbers.filter((number) => this.written.has(number)))
    // Two round numbers can be a chart's, unless they are computed with.
    if (repeated.size > 2 || (repeated.size === 2 && ARITHMETIC.test(sentence))) return true
    const isDerived = (number: number): boolean => this.derived.has(number)
    if ((repeated.size > 0 || numbers.some(isDerived)) && GEOMETRY.test(sentence)) return true
    if (repeated.size > 0 && speaksOfPlaces(sentence.replace(/\b(crop|zoom)\w*/gi, ""))) return true
    const sides = Array.from(sentence.matchAll(SIDES), (match) => [Number(match[1]), Number(match[2])])
    if (sides.some((pair) => pair.some(isDerived))) return true
    const measures = Array.from(sentence.matchAll(MEASURES), (match) => Number(match[1] ?? match[2]))
    return measures.some((measure) => this.isNear(measure))
  }

  /** Whether the number lies among the old ones, as an estimate of one of them would. */
  isNear(number: number): boolean {
    const slack = NEARBY * this.most
    return isTelling(number) && number >= this.least - slack && number <= this.most + slack
  }
}
