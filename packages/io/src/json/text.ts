import { Damage } from "../errors.ts"
import { LIMITS } from "../limits.ts"

// Finds where values lie in JSON text, so that they can be kept as written.

export interface Span {
  readonly start: number
  readonly end: number
}

const QUOTE = 0x22
const BACKSLASH = 0x5c
const isSpace = (code: number) => code === 0x20 || code === 0x0a || code === 0x0d || code === 0x09
export const opens = (code: number) => code === 0x7b || code === 0x5b
export const closes = (code: number) => code === 0x7d || code === 0x5d

export const tooDeep = () =>
  new Damage("limit-exceeded", `JSON is nested more than ${LIMITS.jsonDepth} deep, which is the limit.`)

export const tooManyValues = () =>
  new Damage("limit-exceeded", `The record holds more than ${LIMITS.recordValues} values, which is the limit.`)

export function skipSpace(text: string, from: number): number {
  let at = from
  while (isSpace(text.charCodeAt(at))) at++
  return at
}

function stringEnd(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at !== -1; at = text.indexOf('"', at + 1)) {
    let backslashes = 0
    while (text.charCodeAt(at - 1 - backslashes) === BACKSLASH) backslashes++
    if (backslashes % 2 === 0) return at + 1
  }
  return -1
}

/** Where the value that begins at `start` ends, or -1 if it never does. It follows brackets and checks nothing else. */
export function valueEnd(text: string, start: number): number {
  let depth = 0
  let commas = 0
  for (let at = start; at < text.length; ) {
    const code = text.charCodeAt(at)
    if (code === QUOTE) {
      at = stringEnd(text, at)
      if (at === -1 || depth === 0) return at
      continue
    }
    if (depth === 0 && (code === 0x2c || closes(code) || isSpace(code))) return at
    at++
    if (code === 0x2c && ++commas >= LIMITS.recordValues) throw tooManyValues()
    if (opens(code) && ++depth > LIMITS.jsonDepth) throw tooDeep()
    if (closes(code) && --depth === 0) return at
  }
  return depth === 0 ? text.length : -1
}

/** The values directly inside the valid object or array at `start`; in an object, keys and values by turns. */
export function elementsOf(text: string, start = 0): Span[] {
  const spans: Span[] = []
  let at = skipSpace(text, skipSpace(text, start) + 1)
  while (at < text.length && !closes(text.charCodeAt(at))) {
    const end = valueEnd(text, at)
    if (end <= at) break
    spans.push({ start: at, end })
    at = skipSpace(text, end)
    if (!closes(text.charCodeAt(at))) at = skipSpace(text, at + 1)
  }
  return spans
}

/** The members of the valid object at `start`. As in `JSON.parse`, the last of two equal keys wins. */
export function membersOf(text: string, start = 0): Map<string, Span> {
  const spans = elementsOf(text, start)
  const members = new Map<string, Span>()
  for (let index = 0; index + 1 < spans.length; index += 2) {
    members.set(JSON.parse(textOf(text, spans[index] as Span)), spans[index + 1] as Span)
  }
  return members
}

export const textOf = (text: string, span: Span): string => text.slice(span.start, span.end)

/** The text of each member of a valid object. */
export const memberTexts = (text: string): Map<string, string> =>
  new Map(Array.from(membersOf(text), ([key, span]) => [key, textOf(text, span)]))

/** The text of each element of a valid array. */
export const elementTexts = (text: string): string[] => elementsOf(text).map((span) => textOf(text, span))

/** An object from keys and the JSON text of their values. */
export const objectText = (members: Iterable<readonly [string, string]>): string =>
  `{${Array.from(members, ([key, value]) => `${JSON.stringify(key)}:${value}`).join(",")}}`

/** Valid JSON as a chat template's `tojson` prints it, but with each number as it was written. */
export const asTemplatesPrint = (json: string): string =>
  json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\s+|[,:]/g, (token) => {
    if (token[0] === '"') return token.includes("\\") ? JSON.stringify(JSON.parse(token)) : token
    return token === "," || token === ":" ? `${token} ` : ""
  })

/** Valid JSON in which `replace` has had its say on each string that is no key. */
export const replaceStrings = (json: string, replace: (text: string) => string | undefined): string =>
  json.replace(/("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?/g, (token, string: string, colon?: string) => {
    const replaced = colon ? undefined : replace(JSON.parse(string))
    return replaced === undefined ? token : JSON.stringify(replaced)
  })

/** Valid JSON on one line. A line break in it is never inside a string, so it and its indent mean nothing. */
export const oneLine = (text: string): string => (/[\r\n]/.test(text) ? text.replace(/[\r\n][ \t\r\n]*/g, "") : text)

/** Escapes what JSON allows in a string, and some readers of lines take for a line's end. */
export const withoutSeparators = (json: string): string =>
  json.includes("\u2028") || json.includes("\u2029") || json.includes("\u0085")
    ? json.replace(/[\u0085\u2028\u2029]/g, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`)
    : json
