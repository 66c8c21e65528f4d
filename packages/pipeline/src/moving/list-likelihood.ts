import type { NumberList } from "@trajmill/model/geometry/prose"
import type { PlainRow } from "@trajmill/model/plain"
import { imagesOf, textIn } from "@trajmill/model/plain-calls"
import type { Passage } from "./passages.ts"

// How likely a list of numbers in a text is to be a box or a point.

/** A `possible` list is a pair of which nothing more is known. */
export type Likelihood = "likely" | "possible" | "no"

const ASKS_FOR_A_PLACE = /box|coord|\bpoint\b|click|\btap\b|\blocat|detect|\bwhere\b|ground|坐标|位置|框|检测/i
const FINDS_PLACES = /detect|ocr|ground|segment|locat|find/i

/** Below this, whole numbers are more often a pair in mathematics than a point in an image. */
const LEAST_COORDINATE = 20
const THOUSAND = 1000
const OVERSHOOT = 1.05

export const areFractions = (numbers: ReadonlyArray<number>): boolean => numbers.every((number) => number <= 1)

const isAllOf = (text: string, { start, end }: NumberList): boolean =>
  !/[\p{L}\p{N}]/u.test((text.slice(0, start) + text.slice(end)).replace(/<[^<>]*>|\\boxed|```\w*/g, ""))

export class ListJudge {
  /** The largest coordinate that any convention gives on the row's images. */
  private readonly reach: number
  private readonly hasImages: boolean
  private readonly asksForPlace: boolean

  constructor({ messages }: PlainRow) {
    const images = messages.flatMap(imagesOf)
    const longest = images.reduce((most, { width = 0, height = 0 }) => Math.max(most, width, height), THOUSAND)
    this.reach = OVERSHOOT * longest
    this.hasImages = images.length > 0
    this.asksForPlace = messages.some((message) => message.role === "user" && ASKS_FOR_A_PLACE.test(textIn(message)))
  }

  /** With `isDeclared`, the user has said that the passage has coordinates, so small numbers count too. */
  judge({ kind, text, tools = [] }: Passage, list: NumberList, isDeclared: boolean): Likelihood {
    const { numbers, cue } = list
    if (cue === "other") return "no"
    if (cue === "place" && numbers.length >= 4 && !list.isTwoPairs) return "likely"

    const largest = Math.max(...numbers)
    const isTelling = largest >= LEAST_COORDINATE || (areFractions(numbers) && !numbers.every(Number.isInteger))
    if (Math.min(...numbers) < 0 || largest > this.reach || !(isTelling || isDeclared)) return "no"
    if (cue === "place") return "likely"
    // In a video, a bare pair is a span of time.
    if (!this.hasImages) return isDeclared ? "possible" : "no"

    const isProse = kind === "question" || kind === "answer" || kind === "reasoning"
    if (kind === "answer" && (this.asksForPlace || isAllOf(text, list))) return "likely"
    if (kind === "result" && tools.some((tool) => FINDS_PLACES.test(tool))) return "likely"
    if (kind === "column" && isDeclared) return "likely"
    // Code and its output are full of lists of data.
    if (!isProse && !isDeclared) return "no"
    const [x1 = 0, y1 = 0, x2 = 0, y2 = 0] = numbers
    return x1 < x2 && y1 < y2 ? "likely" : "possible"
  }
}
