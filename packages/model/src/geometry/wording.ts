import { rememberingEach } from "@trajmill/io/remembering"
import type { Json, JsonObject, PlainTool } from "../plain.ts"
import { descriptionOf, isJsonObject, objectIn, propertiesOf } from "../plain-calls.ts"
import { axisOf, extentsAmong, meaningOf, wordsIn } from "./argument-names.ts"
import { type Convention, isInPixels, ORDERS, type Order, type Scale } from "./convention.ts"
import { keyedGroups } from "./keyed.ts"
import type { Mark } from "./marks.ts"
import { sentencesIn } from "./prose.ts"
import { lengthTypeOf } from "./shapes.ts"

// What a schema says of its coordinates. That is enough to draw a box, and never enough to rewrite a number.

type StatedScale = Exclude<Scale, "model">

const range = (top: string) => String.raw`(?<![\d.])[[(]?0(?:\.0)? ?(?:-|–|~|to|,|and) ?${top}(?![.,]?\d)[\])]?`
const THOUSAND = range("(?:1000|999)")
const UNIT = range(String.raw`1(?:\.0)?`)
const PIXELS = String.raw`(?:absolute )?pixel (?:coordinates|coords|space|positions|units)|\babsolute pixels\b|(?<=\bin )(?:absolute )?pixels\b|\bpixels(?= from)`

const SCALE_WORDS: ReadonlyArray<readonly [StatedScale, RegExp]> = [
  ["0-1000", new RegExp(String.raw`${THOUSAND}|\b1000 ?[x×] ?1000\b`, "gi")],
  ["0-1", new RegExp(UNIT, "gi")],
  ["pixels", new RegExp(PIXELS, "gi")],
]

const LEAD = String.raw`(?:\b(?:in|on|using|as|from|between|within|(?:normali[sz]ed|scaled)(?: to| from| between| in)?) )?(?:(?:the|a) )?(?:(?:relative|normali[sz]ed|range(?: of)?) )*`
const TAIL = "(?: (?:relative|normali[sz]ed|scale|range|coords|coordinates))*"
const SCALE_PHRASE = new RegExp(`${LEAD}(?:${THOUSAND}|${UNIT}|${PIXELS})${TAIL}(?! edge)`, "gi")
const OF_A_SIDE = / of (?:min|max) ?\(\w+, ?\w+\)(?:; e\.g\..*(?=\.$))?/gi

const X = String.raw`(?:x(?!_?c(?:ent|\b))\w*|left)`
const Y = String.raw`(?:y\w*|top|upper)`
const RIGHT = String.raw`(?:x\w*|right)`
const BOTTOM = String.raw`(?:y\w*|bottom|lower)`
/** Four names tell a list without brackets too. */
function listOf(...items: string[]) {
  const names = items.join(" ?, ?")
  return new RegExp(String.raw`[[(] ?${names} ?[\])]${items.length === 4 ? String.raw`|\b${names}\b` : ""}`, "gi")
}
const ANY_NAME = String.raw`(?:\w*_)?(?:c?[xy]\w*|left|top|right|bottom|w|h|width|height)`
const ANY_BOX = listOf(ANY_NAME, ANY_NAME, ANY_NAME, ANY_NAME)
const ORDER_WORDS: Readonly<Record<Order, readonly [RegExp, string]>> = {
  xyxy: [listOf(X, Y, RIGHT, BOTTOM), "[x1, y1, x2, y2]"],
  xywh: [listOf(X, Y, "w(?:idth)?", "h(?:eight)?"), "[x, y, width, height]"],
  yxyx: [listOf(Y, X, BOTTOM, RIGHT), "[y1, x1, y2, x2]"],
}
const POINT_WORDS = {
  xy: listOf(String.raw`c?x\w*`, String.raw`c?y\w*`),
  yx: listOf(String.raw`c?y\w*`, String.raw`c?x\w*`),
}

const PHRASES: Readonly<Record<StatedScale, string>> = {
  "0-1000": "on a 0-1000 scale",
  "0-1": "on a 0-1 scale",
  pixels: "in pixels",
}

// Descriptions come from the data, and the patterns above are not all linear.
const LONGEST_SENTENCE = 2000

/** The words before a scale that a text rules out, as in "pixels, not normalized to 0-1". */
const DENIAL = /(?:\b(?:not|never|rather than|instead of)|n't)(?: (?!but\b|and\b|exceed|outside|beyond)[\w-]+){0,5} $/i
const DENIAL_REACH = 80

const mentionsIn = (text: string) =>
  SCALE_WORDS.flatMap(([scale, words]) =>
    Array.from(text.matchAll(words), ({ index }) => ({
      scale,
      isDenied: DENIAL.test(text.slice(Math.max(0, index - DENIAL_REACH), index)),
    })),
  )

export const scaleIn = (text: string): StatedScale | undefined =>
  mentionsIn(text).find(({ isDenied }) => !isDenied)?.scale

export const orderIn = (text: string): Order | undefined =>
  (Object.keys(ORDER_WORDS) as Order[]).find((order) => text.search(ORDER_WORDS[order][0]) !== -1)

/** A piece of every phrase that `scaleIn` or `orderIn` knows. Most prose has none, and this is far quicker to find. */
export const SIGN_OF_A_CONVENTION = /pixel|0 ?(?:-|–|~|to|,|and) ?[19]|1000|, ?(?:[xy]|top|upper|left)/i

/** The descriptions in a schema, at any depth. */
const wordsOf = (schema: Json | undefined): string =>
  isJsonObject(schema)
    ? [descriptionOf(schema), wordsOf(schema.items), ...Object.values(objectIn(schema.properties)).map(wordsOf)].join(
        "\n",
      )
    : ""

/** A tool that calls its screen 1000 by 1000 goes on to call those units pixels. */
function statedScale(own: string, tool: PlainTool | undefined) {
  const scale = scaleIn(own)
  const general = scaleIn(descriptionOf(tool))
  return scale === "pixels" && /1000 ?[x×] ?1000/.test(descriptionOf(tool)) ? general : (scale ?? general)
}

const ORDER_NAME = /(?<![a-z])(?:xyxy|yxyx|xxyy|[a-z]{0,2}c?xc?ywh|[ltrb]{2}(?:wh|[ltrb]{2}))(?![a-z])/i

/** "other" is an order that is none of ours, such as a centre and two sides. */
function orderStatedIn(text: string): Order | "other" | undefined {
  const name = ORDER_NAME.exec(text)?.[0].toLowerCase().replace("ltrb", "xyxy").replace("ltwh", "xywh")
  const order = orderIn(text) ?? ORDERS.find((one) => one === name)
  if (order !== "xyxy" && order !== "yxyx" && /cent(er|re)/i.test(text)) return "other"
  return order ?? (name || text.search(ANY_BOX) !== -1 ? "other" : undefined)
}

/** What the argument's own words say, or else the tool's, apart from those about its result. */
const statedOrder = rememberingEach((tool: PlainTool | undefined, argument) => {
  const own = wordsOf(propertiesOf(tool)[argument])
  const general = sentencesIn(descriptionOf(tool)).filter(
    (one) => !/return|output|result|report|cent(er|re)/i.test(one),
  )
  if (wordsIn(argument).includes("yx")) return "yxyx"
  const ofPoints = own.search(POINT_WORDS.yx) !== -1 ? "yxyx" : own.search(POINT_WORDS.xy) !== -1 ? "xyxy" : undefined
  return orderStatedIn(`${argument}\n${own}`) ?? ofPoints ?? orderStatedIn(general.join(""))
})

export const statedConvention = rememberingEach((tool: PlainTool | undefined, argument): Partial<Convention> => {
  const order = statedOrder(tool, argument)
  return {
    scale: statedScale(wordsOf(propertiesOf(tool)[argument]), tool),
    order: order === "other" ? undefined : order,
  }
})

/** The scale that any part of a tool's schema speaks of. */
export const scaleInSchema = rememberingEach((tool: PlainTool | undefined) => scaleIn(JSON.stringify(tool ?? {})))

/** Whether the schema gives a box's numbers a meaning that no convention has. */
export const statesOtherOrder = (tool: PlainTool | undefined, { names, shapes }: Mark): boolean =>
  shapes.some(({ type }) => type === "box") && statedOrder(tool, names[0] as string) === "other"

/** The sentence with its phrase for a scale replaced. Undefined if more of it would have to change. */
export function rephrased(sentence: string, scale: StatedScale): string | undefined {
  if (sentence.length > LONGEST_SENTENCE) return undefined
  const misleads =
    scale === "pixels" ? /1000|normali[sz]ed|relative(?! to the top)|fraction|percent/i : /pixel|absolute/i
  const bare = sentence.replace(/`([^`]*)`/g, (quoted, inside: string) => (scaleIn(inside) ? inside : quoted))
  const phrased = bare.replace(SCALE_PHRASE, PHRASES[scale])
  const worded = scale === "pixels" ? phrased.replace(OF_A_SIDE, "") : phrased
  const rest = worded.replaceAll(PHRASES[scale], "")
  const denies = mentionsIn(sentence).some(({ isDenied }) => isDenied)
  if (denies || misleads.test(rest) || scaleIn(rest) || /scale from the (left|top) edge/.test(worded)) return undefined
  const fluent = worded.replace(new RegExp(String.raw`(?<=\buses? )${PHRASES[scale]}`, "i"), "coordinates $&")
  return /^[A-Z]/.test(sentence) ? fluent.charAt(0).toUpperCase() + fluent.slice(1) : fluent
}

function withScale(text: string, scale: StatedScale): string {
  return sentencesIn(text)
    .map((sentence) => {
      if ([undefined, scale].includes(scaleIn(sentence)) || sentence.length > LONGEST_SENTENCE) return sentence
      const anew = `${/^[\s*-]*/.exec(sentence)?.[0]}Coordinates are ${PHRASES[scale]}.${sentence.slice(sentence.trimEnd().length)}`
      return rephrased(sentence, scale) ?? anew
    })
    .join("")
}

export const statedScaleOf = (to: Convention): StatedScale => (isInPixels(to) ? "pixels" : (to.scale as StatedScale))

export function withOrder(text: string, order: Order, isLine: boolean): string {
  const wanted = isLine && order === "xywh" ? "xyxy" : order
  const stated = orderIn(text)
  const boxes = stated && stated !== wanted ? text.replace(ORDER_WORDS[stated][0], ORDER_WORDS[wanted][1]) : text
  return order === "yxyx" ? boxes.replace(POINT_WORDS.xy, "[y, x]") : boxes.replace(POINT_WORDS.yx, "[x, y]")
}

const BOUNDS = ["maximum", "exclusiveMaximum"]

/** The schema of one number of a shape, or of a list of them. */
function withNumbers(schema: JsonObject, to: Convention): JsonObject {
  const top = { "0-1000": 1000, "0-1": 1 }[to.scale as string]
  const members = Object.entries(schema).flatMap(([key, value]): [string, Json][] => {
    if (key === "items" && isJsonObject(value)) return [[key, withNumbers(value, to)]]
    if (key === "type" && value === "integer" && to.scale === "0-1") return [[key, "number"]]
    if (!BOUNDS.includes(key) || ![1, 999, 1000].includes(value as number)) return [[key, value]]
    return top ? [[key, top]] : []
  })
  return Object.fromEntries(members)
}

/** The names whose numbers each lie on one axis, so that no order applies to them. */
function singleNumbersAmong(names: ReadonlyArray<string>): string[] {
  const groups = keyedGroups(names)
  const grouped = groups.flatMap((group) => group.names)
  const placed = groups.filter(({ meaning }) => meaning !== "other")
  const others = names.filter((name) => !grouped.includes(name))
  const hasPoint =
    placed.some((group) => group.names.length === 2) || others.some((name) => /point|cent|coord/i.test(name))
  const sides = [...extentsAmong(hasPoint ? others : [])].filter(([, type]) => type !== "length").map(([name]) => name)
  return [...placed.flatMap((group) => group.names), ...others.filter(axisOf), ...sides]
}

/**
 * The schema as it reads once its coordinates are in `to`. It depends on no call: a list that changed only where a
 * tool is used would tell the model which to call. `keeps` is true of an argument that holds no coordinates.
 */
export function reworded(tool: PlainTool, to: Convention, keeps: (argument: string) => boolean): PlainTool {
  const scale = statedScaleOf(to)
  let hasShapes = false
  const described = (schema: JsonObject, name: string, isKeyed: boolean): JsonObject => {
    const text = descriptionOf(schema)
    const scaled = statedScale(text, tool) === scale ? text : withScale(text, scale)
    const description = isKeyed ? scaled : withOrder(scaled, to.order, /line/i.test(name))
    return description === text ? schema : { ...schema, description }
  }
  const within = (schema: JsonObject, isTop: boolean): JsonObject => {
    if (isJsonObject(schema.items)) return { ...schema, items: within(schema.items, false) }
    if (!isJsonObject(schema.properties)) return schema
    const keyed = singleNumbersAmong(Object.keys(schema.properties))
    const members = Object.entries(schema.properties).map(([name, member]) => {
      if (!isJsonObject(member) || (isTop && keeps(name))) return [name, member]
      const text = descriptionOf(member)
      const isKeyed = keyed.includes(name)
      const isList = !["number", "integer", "boolean"].includes(member.type as string) && !member.enum
      const isShape =
        isKeyed || lengthTypeOf(member) || (isList && (meaningOf(name, member) === "place" || orderIn(text)))
      if (!isShape) return [name, within(member, false)]
      hasShapes = true
      return [name, within(withNumbers(described(member, name, isKeyed), to), false)]
    })
    return { ...schema, properties: Object.fromEntries(members) }
  }
  const parameters = isJsonObject(tool.parameters) ? within(tool.parameters, true) : undefined
  return hasShapes ? ({ ...described(tool as JsonObject, tool.name, false), parameters } as PlainTool) : tool
}
