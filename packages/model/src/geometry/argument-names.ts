import { remembering } from "@trajmill/io/remembering"
import type { JsonObject } from "../plain.ts"
import { descriptionOf } from "../plain-calls.ts"

// What an argument's name and description say about its numbers.

export type Meaning = "place" | "other" | "unclear"

const PLACE_WORD =
  /box|crop|region|^rect|area|^(roi|xy|pos|loc)s?$|xyxy|xywh|line|point|coord|position|location|cent(er|re)|poly|corner|vertices|circle|^(left|right)$/
const OTHER_WORD =
  /size|shape|colou?r|rgb|bgr|hsv|^(fill|outline|stroke|ink|tint|background|foreground|bg|fg|dash|font|ids?|dims?|dpi|grid|steps?|flip)$|lower|upper|channel|ind(ex|ices)|idx|weights|resolution|dimension|threshold|time|second|year|kernel|padding|margin|ratio|scale|label|style|class|sigma|score|width|thickness/
/** These mean other numbers only by themselves: `frame_region` and `box_values` are places. */
const VAGUE_WORD = /range|frame|values|numbers|data/
const PREPOSITION = /^(of|in|on|at|for|per|with)$/

const SPELLS_A_PLACE = /\b(x_?(1|0|min)|left) ?, ?(y_?(1|0|min)|top|upper)\b|[[(]x ?, ?y\b/i
const SPELLS_A_COLOUR = /\b(rgba?|bgra?|cmyk)\b|[[(]r ?, ?g ?, ?b/i

/** The words of a name in snake, kebab or camel case. A number is a word of its own. */
export const wordsIn = (name: string): string[] =>
  (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase())

/** The last word that says anything decides: a `box_color` is a colour, and a `color_region` is a place. */
export function meaningOfWords(words: ReadonlyArray<string>): Meaning {
  const end = words.findIndex((word, at) => at > 0 && PREPOSITION.test(word))
  for (const word of words.slice(0, end === -1 ? undefined : end).toReversed()) {
    if (OTHER_WORD.test(word)) return "other"
    if (PLACE_WORD.test(word)) return "place"
  }
  // `scroll_x` is an amount, and `scroll_start` may be a point.
  if (words.at(-1) === "scroll") return "other"
  return words.some((word) => VAGUE_WORD.test(word)) ? "other" : "unclear"
}

const meaningOfName = remembering((name) => meaningOfWords(wordsIn(name)))

export function meaningOf(name: string, schema: JsonObject): Meaning {
  const description = descriptionOf(schema)
  if (SPELLS_A_PLACE.test(description)) return "place"
  const byName = meaningOfName(name)
  return byName === "unclear" && SPELLS_A_COLOUR.test(description) ? "other" : byName
}

const AXIS_WORDS = { x: /^(xs?|xmin|xmax|xrange|horizontal)$/, y: /^(ys?|ymin|ymax|yrange|vertical)$/ }
const BESIDE_AN_AXIS = /^(\d|range|span|bounds?|min|max|start|end|values|px|pixels?)$/

/** The axis on which all numbers under this name lie, as with `x_range` or `y_start`. */
export const axisOf = remembering((name): "x" | "y" | undefined => {
  const words = wordsIn(name).filter((word) => !BESIDE_AN_AXIS.test(word) && meaningOfWords([word]) !== "place")
  if (words.length !== 1) return undefined
  return (["x", "y"] as const).find((axis) => AXIS_WORDS[axis].test(words[0] as string))
})

const EXTENT_WORDS = { length: /^(radius|r|diameter|side|size)$/, x: /^(width|w)$/, y: /^(height|h)$/ }
const BESIDE_AN_EXTENT = /^(crop|box|bbox|region|roi|window|patch|zoom|circle|square|half|length|px|pixels?)$/

const extentKindOf = remembering((name): keyof typeof EXTENT_WORDS | undefined => {
  const words = wordsIn(name).filter((word) => !BESIDE_AN_EXTENT.test(word))
  if (words.length !== 1) return undefined
  return (["length", "x", "y"] as const).find((kind) => EXTENT_WORDS[kind].test(words[0] as string))
})

/** The names that say how far something reaches from a point beside them. A `width` alone is that of a stroke. */
export function extentsAmong(names: ReadonlyArray<string>): Map<string, "length" | "x" | "y"> {
  const kinds = names.map(extentKindOf)
  const hasSides = kinds.includes("x") && kinds.includes("y")
  return new Map(
    names.flatMap((name, at) => {
      const kind = kinds[at]
      return kind && (kind === "length" || hasSides) ? [[name, kind] as const] : []
    }),
  )
}
