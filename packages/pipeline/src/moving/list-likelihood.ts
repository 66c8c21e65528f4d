import type { NumberList } from "@trajmill/model/geometry/prose"
import type { PlainRow } from "@trajmill/model/plain"
import { imagesOf, textIn } from "@trajmill/model/plain-calls"
import type { Passage } from "./passages.ts"

// How likely a list of numbers in a text is to be a box or a point.

/** A `possible` list is never converted. It leaves its row out if the user has said that the text has coordinates. */
export type Likelihood = "likely" | "possible" | "no"

const ASKS_FOR_A_PLACE =
  /box(?![- ]?plot)|coord|\bpoint\b|polygon|click|\btap\b|\blocat|detect|\bwhere\b|ground|坐标|位置|框|检测/i
const ASKS_FOR_DATA = /\b(list|values|figures|numbers|how (many|much)|percent\w*|total)\b/i
/** A point on a graph is in the units of its axes. */
const ABOUT_A_GRAPH = /\b(curve|parabola|equation|graph of|[xy][- ]axis)\b/i
const ABOUT_A_SCREEN = /click|\btap\b|pixel|\blocate|point (to|at)/i
const FINDS_PLACES = /detect|ocr|ground|segment|locat|find/i

/** Below this, whole numbers are more often a pair in mathematics than a point in an image. */
const LEAST_COORDINATE = 20
const THOUSAND = 1000
/** As a share of the image's longest side: how far outside it a coordinate may lie. */
const OVERSHOOT = 0.05
/** The most characters that tags and brackets add around a list. */
const LONGEST_WRAPPING = 100

export const areFractions = (numbers: ReadonlyArray<number>): boolean => numbers.every((number) => number <= 1)

function isAllOf(text: string, { start, end }: NumberList): boolean {
  if (start + text.length - end > LONGEST_WRAPPING) return false
  return !/[\p{L}\p{N}]/u.test((text.slice(0, start) + text.slice(end)).replace(/<[^<>]*>|\\boxed|```\w*/g, ""))
}

export class ListJudge {
  /** The largest coordinate that any convention gives on the row's images. */
  private readonly longestSide: number
  private readonly hasImages: boolean
  private readonly asksForPlace: boolean
  private readonly asksForData: boolean
  private readonly isAboutGraph: boolean

  constructor({ messages }: PlainRow) {
    const images = messages.flatMap(imagesOf)
    const questions = messages.filter(({ role }) => role === "user").map(textIn)
    this.longestSide = images.reduce((most, { width = 0, height = 0 }) => Math.max(most, width, height), THOUSAND)
    this.hasImages = images.length > 0
    this.asksForPlace = questions.some((question) => ASKS_FOR_A_PLACE.test(question))
    this.isAboutGraph = questions.some((question) => ABOUT_A_GRAPH.test(question) && !ABOUT_A_SCREEN.test(question))
    this.asksForData = !this.asksForPlace && questions.some((question) => ASKS_FOR_DATA.test(question))
  }

  /** With `isDeclared`, the user has said that the passage has coordinates. */
  judge(passage: Passage, list: NumberList, isDeclared: boolean): Likelihood {
    const { kind, text } = passage
    const { numbers, cue } = list
    // Only a question has examples. In an answer, "in JSON format:" introduces the real thing.
    if (cue === "other" || (cue === "example" && kind === "question")) return "no"
    const isCued = cue === "place" || cue === "example"
    if (isCued && numbers.length >= 4 && !list.isInPairs && !list.isBare) return "likely"

    const isOutside = (number: number): boolean =>
      number < -OVERSHOOT * this.longestSide || number > (1 + OVERSHOOT) * this.longestSide
    if (numbers.some(isOutside)) return "no"
    const isAsked = kind === "answer" && (this.asksForPlace || isAllOf(text, list))
    const isSmall = numbers.every((number) => number < LEAST_COORDINATE)
    if (isSmall && !(areFractions(numbers) && !numbers.every(Number.isInteger)))
      return isDeclared && (isCued || isAsked) ? "possible" : "no"
    if (/^\d{1,3},\d{3}$/.test(text.slice(list.start, list.end)) && !/[[(]/.test(text[list.start - 1] ?? ""))
      return this.asksForPlace && isAllOf(text, list) ? "likely" : "no"
    if (numbers.length === 2 && this.isAboutGraph) return "possible"
    if (isCued) return "likely"
    // A doubt must not convert the list, and must not keep a row whose convention is unknown either.
    const likelyUnlessData = isDeclared && this.asksForData ? "possible" : "likely"
    // In a video, a pair is a span of time.
    if (!this.hasImages) return isDeclared && !list.isBare ? "possible" : "no"
    if (isAsked && (!list.isBare || isAllOf(text, list))) return likelyUnlessData
    const byForm = list.isBare ? "no" : this.judgeByForm(passage, list, isDeclared)
    return byForm === "likely" ? likelyUnlessData : byForm
  }

  private judgeByForm(
    { kind, tools = [] }: Passage,
    { numbers, isInPairs }: NumberList,
    isDeclared: boolean,
  ): Likelihood {
    if (kind === "result" && tools.some((tool) => FINDS_PLACES.test(tool))) return "likely"
    if (isDeclared && (kind === "column" || isInPairs)) return "likely"
    // Code and its output are full of lists of data.
    if (!isDeclared && (kind === "code" || kind === "result" || kind === "column")) return "no"
    const [x1 = 0, y1 = 0, x2 = 0, y2 = 0] = numbers
    return x1 < x2 && y1 < y2 ? "likely" : "possible"
  }
}
