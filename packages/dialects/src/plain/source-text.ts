import { elementTexts, memberTexts } from "@trajmill/io/json/text"
import { BadRow } from "@trajmill/model/finding"
import { isUntouched, type Numbers, numberKey } from "./equality.ts"
import { anyOrder, type Likeness, pairUp } from "./pairing.ts"

// Gives the JSON that a script returned the text that its source had, wherever the two are equal.

export interface JsonNode {
  readonly text: string
  /** The same for values that the script sees as equal. */
  readonly key: string
  readonly members?: ReadonlyMap<string, JsonNode>
  readonly elements?: ReadonlyArray<JsonNode>
}

export function nodeOf(json: string, numbers: Numbers): JsonNode {
  const text = json.trim()
  if (text[0] === "[") {
    const elements = elementTexts(text).map((element) => nodeOf(element, numbers))
    return { text, elements, key: `[${elements.map(({ key }) => key)}]` }
  }
  if (text[0] === "{") {
    const members = new Map(Array.from(memberTexts(text), ([name, member]) => [name, nodeOf(member, numbers)]))
    const keys = Array.from(members, ([name, { key }]) => `${JSON.stringify(name)}:${key}`)
    return { text, members, key: `{${keys.sort()}}` }
  }
  if (text[0] === '"') return { text, key: text.includes("\\") ? JSON.stringify(JSON.parse(text)) : text }
  return { text, key: /^[-\d]/.test(text) ? numberKey(text, numbers) : text }
}

/** A double may round it, and a script does not come by one by chance. */
const isLongInteger = ({ text }: JsonNode) => /^-?\d{16,}$/.test(text)

const isCompact = (json: string) => /^[[{]\S/.test(json) && /":\S/.test(json) && !json.includes('": ')

/** An object of strings without escapes, short integers and lists of those, with `space` after each comma and colon. */
function flatObject(space: string): RegExp {
  const string = String.raw`"[^"\\]*"`
  const scalar = String.raw`(?:${string}|-?[1-9]\d{0,14}|0|true|false|null)`
  const member = String.raw`${string}:${space}(?:${scalar}|\[(?:${scalar}(?:,${space}${scalar}){0,64})?\])`
  return new RegExp(String.raw`^\{${member}(?:,${space}${member}){0,64}\}$`)
}

const SPACED_FLAT_OBJECT = flatObject(" ")
const COMPACT_FLAT_OBJECT = flatObject("")
/** A number that a script may give back as a short integer. */
const SPELLED_NUMBER = /[:,[]\s*(?:-0|-?\d+(?:\.0*(?!\d)|(?:\.\d+)?[eE]))/
const STRING_OR_SEPARATOR = /"[^"]*"|[,:]/g
const withSpaceAfterSeparator = (token: string): string => (token.length === 1 ? `${token} ` : token)

const keysOf = (object: string): string => JSON.stringify(Object.keys(JSON.parse(object)))

/** The JSON texts of one row, from which values may come back at any place. */
export class SourceTexts {
  private found: Map<string, Set<string>> | undefined
  private readonly rounded = new Set<string>()

  constructor(
    private readonly texts: ReadonlyArray<string>,
    private readonly numbers: Numbers,
  ) {}

  /** `answer` with the text of `source`, which is what stood at its place, for all that is equal. */
  restore(source: string | undefined, answer: string, field: string): string {
    if (source !== undefined && isUntouched(source, answer, this.numbers)) return source
    const respaced = source === undefined ? undefined : this.respaced(source, answer)
    if (respaced !== undefined) return respaced
    const before = source === undefined ? undefined : nodeOf(source, this.numbers)
    const after = nodeOf(answer, this.numbers)
    if (source !== undefined && before?.key === after.key) return source
    // What is new is spaced as its neighbours are, or else as chat templates print JSON.
    const space = isCompact(source ?? this.texts[0] ?? "") ? "" : " "
    return this.merge(before, after, { space, field })
  }

  /** Most arguments are flat, and have one way to be written. Then only the spacing is to restore, which is far quicker. */
  private respaced(source: string, answer: string): string | undefined {
    const isSpaced = SPACED_FLAT_OBJECT.test(source)
    if (!(isSpaced || COMPACT_FLAT_OBJECT.test(source)) || !COMPACT_FLAT_OBJECT.test(answer)) return undefined
    if (this.texts.some((text) => text !== source && SPELLED_NUMBER.test(text))) return undefined
    const text = isSpaced ? answer.replace(STRING_OR_SEPARATOR, withSpaceAfterSeparator) : answer
    const mayBeReordered = text.length === source.length && keysOf(text) !== keysOf(source)
    return mayBeReordered ? undefined : text
  }

  private merge(
    before: JsonNode | undefined,
    after: JsonNode,
    style: { readonly space: string; readonly field: string },
    name?: string,
  ): string {
    if (before?.key === after.key) return before.text
    const moved = this.elsewhere(after, name, style.field)
    if (moved !== undefined) return moved
    const { space } = style
    if (after.elements) {
      const olds = before?.elements ?? []
      const inPlace: Likeness<JsonNode>[] =
        olds.length === after.elements.length ? [({ key }, at) => `${at} ${key}`] : []
      const origins = pairUp(olds, after.elements, [...inPlace, ({ key }) => key, anyOrder], ({ text }) => text)
      return `[${after.elements.map((element, at) => this.merge(olds[origins[at] ?? -1], element, style)).join(`,${space}`)}]`
    }
    if (!after.members) return after.text[0] === '"' ? after.key : after.text
    const olds = [...(before?.members ?? [])]
    const news = [...after.members]
    const origins = pairUp(olds, news, [([key]) => key, ([, { key }]) => key, anyOrder], ([, { text }]) => text)
    const members = news.map(
      ([key, member], at) =>
        `${JSON.stringify(key)}:${space}${this.merge(olds[origins[at] ?? -1]?.[1], member, style, key)}`,
    )
    return `{${members.join(`,${space}`)}}`
  }

  /** The one text that this value has anywhere in the row. A short scalar counts only under the same name. */
  private elsewhere(node: JsonNode, name: string | undefined, field: string): string | undefined {
    const found = this.index()
    const named = name === undefined ? undefined : found.get(`${JSON.stringify(name)}:${node.key}`)
    const texts = named ?? found.get(node.key)
    if (texts?.size === 1) return [...texts][0]
    if (!texts || !this.rounded.has(node.key)) return undefined
    const message = `${field} has ${node.text}, which is how JavaScript rounds both ${[...texts].slice(0, 2).join(" and ")}, and nothing says which it was. A Python script keeps them apart.`
    throw new BadRow("row-shape", message, field)
  }

  private index(): Map<string, Set<string>> {
    if (this.found) return this.found
    const found = new Map<string, Set<string>>()
    const add = (key: string, text: string) => found.get(key)?.add(text) ?? found.set(key, new Set([text]))
    const visit = (node: JsonNode) => {
      if (node.members?.size || node.elements?.length || isLongInteger(node)) add(node.key, node.text)
      if (isLongInteger(node) && node.text !== node.key) this.rounded.add(node.key)
      for (const element of node.elements ?? []) visit(element)
      for (const [name, member] of node.members ?? []) {
        add(`${JSON.stringify(name)}:${member.key}`, member.text)
        visit(member)
      }
    }
    for (const text of this.texts) visit(nodeOf(text, this.numbers))
    this.found = found
    return found
  }
}
