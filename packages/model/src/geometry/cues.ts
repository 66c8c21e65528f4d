// What the words before a list of numbers say that it is.

/** An `other` list is a range, a colour or data. */
export type Cue = "place" | "other" | "example"

const PLACE_WORDS =
  /box(?![- ]?plot)|\bregion|coord|point|click|\btap|\bdrag|\bswipe|moveto|\bcrop|\bzoom|\blocat|position|\bcent(er|re)|corner|\brect(angle)?\b|\broi\b|polygon|\b[xy][12]\b|坐标|位置|区域|点击|框/i
const JUST_AT = /\b(?:at|around|near)(?: about| around| approximately| roughly)?[\s:*`$]*$/i
const OTHER_NOUNS = String.raw`(?:\b(?:rang(?:es?|ing)|spans?|interval|axis|domain|shape|size|resolution|rgba?|colou?r|fill|outline|values?|data|years?|scale|seconds?|frames|normali[sz]ed)|_(?:range|size|colou?r))\b`
const NAMES_OTHER_PAIR = new RegExp(String.raw`${OTHER_NOUNS}(?: (?:is|are|of|from|to|in))*["'\s:=]*$`, "i")
/** Fewer words outweigh four numbers: "the colour of [10, 20, 30, 40]" asks about a box. */
const NAMES_OTHER_LIST = /(?:\b(?:rgba?|colou?r|fill|outline|shape|(?<!\w )values|data)|_colou?r)["'\s:=]*$/i
const EXAMPLE = /\b(?:e\.g\.|for example|example ?:|for instance|such as|format ?[:(]\s*(?:$|[[{(<`"']))/i

const PLACING_CALL = /press|hover|scroll|touch|move|line|circle|ellipse|paste|pixel|text/i
const OTHER_CALL =
  /^\w$|rgb|hsl|bezier|translate|rotate|scale|matrix|range|rand|^(max|min|sum|zeros|ones|array)$|size|shape/i

const REACH = 100

export const speaksOfPlaces = (text: string): boolean => PLACE_WORDS.test(text)

/** The text just before a place in it. */
export const textBefore = (text: string, start: number): string => text.slice(Math.max(0, start - REACH), start)

/** `count` is how many numbers the list has. */
export function cueBefore(text: string, start: number, count: number): Cue | undefined {
  const near = textBefore(text, start)
  // A line break does not end it, since a heading may stand above its list.
  const before = (near.split(/(?<!e\.g|i\.e)[.!?]\s|。/).at(-1) as string).replace(/[[(（\s]+$/, "")
  if ((count === 2 ? NAMES_OTHER_PAIR : NAMES_OTHER_LIST).test(before)) return "other"
  if (EXAMPLE.test(before)) return "example"
  const callee = /([\w-]+)\($/.exec(near)?.[1] ?? ""
  if (PLACE_WORDS.test(callee) || PLACING_CALL.test(callee)) return "place"
  if (OTHER_CALL.test(callee)) return "other"
  return PLACE_WORDS.test(before) || JUST_AT.test(before) ? "place" : undefined
}
