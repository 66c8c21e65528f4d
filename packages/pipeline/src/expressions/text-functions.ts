import type { Functions } from "./syntax.ts"

// CEL counts and orders text by code points, and JavaScript by UTF-16 units, of which an emoji has two.

const PAIRS = /[\ud800-\udbff][\udc00-\udfff]/g

const sizeOf = (text: string): number => text.length - (text.match(PAIRS)?.length ?? 0)

/** Where the code point with this index begins. The end of the text is a place too. */
function offsetOf(text: string, index: bigint): number {
  let offset = Number(index)
  for (const pair of text.matchAll(PAIRS)) {
    if (pair.index >= offset) break
    offset++
  }
  if (offset < 0 || offset > text.length) throw new Error(`the index ${index} is out of range`)
  return offset
}

const indexAt = (text: string, offset: number): bigint => BigInt(offset < 0 ? -1 : sizeOf(text.slice(0, offset)))

function substring(text: string, start: bigint, end?: bigint): string {
  if (end === undefined) return text.slice(offsetOf(text, start))
  if (end < start) throw new Error(`the substring ends at ${end}, before its start at ${start}`)
  return text.slice(offsetOf(text, start), offsetOf(text, end))
}

/** The last of `most` parts has the rest of the text. A negative number sets no limit. */
function split(text: string, separator: string, most = -1n): string[] {
  if (most === 0n) return []
  const parts = separator === "" ? [...text] : text.split(separator)
  if (most < 0n || parts.length <= most) return parts
  const rest = parts.splice(Number(most) - 1)
  return [...parts, rest.join(separator)]
}

const SPACE = /\p{White_Space}/u

/** JavaScript's own `trim` has another list of spaces than Unicode. */
function trim(text: string): string {
  let start = 0
  let end = text.length
  while (start < end && SPACE.test(text.charAt(start))) start++
  while (start < end && SPACE.test(text.charAt(end - 1))) end--
  return text.slice(start, end)
}

const isAscii = (text: string): boolean => Buffer.byteLength(text) === text.length

const lowerAscii = (text: string): string =>
  isAscii(text) ? text.toLowerCase() : text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase())

const upperAscii = (text: string): string =>
  isAscii(text) ? text.toUpperCase() : text.replace(/[a-z]+/g, (letters) => letters.toUpperCase())

export const TEXT_FUNCTIONS: Functions = {
  "string.indexOf(string): int": (text: string, part: string) => indexAt(text, text.indexOf(part)),
  "string.indexOf(string, int): int": (text: string, part: string, from: bigint) =>
    indexAt(text, text.indexOf(part, offsetOf(text, from))),
  "string.lastIndexOf(string): int": (text: string, part: string) => indexAt(text, text.lastIndexOf(part)),
  "string.lastIndexOf(string, int): int": (text: string, part: string, from: bigint) =>
    indexAt(text, text.lastIndexOf(part, offsetOf(text, from))),
  "string.substring(int): string": substring,
  "string.substring(int, int): string": substring,
  "string.split(string): list<string>": split,
  "string.split(string, int): list<string>": split,
  "string.trim(): string": trim,
  "string.lowerAscii(): string": lowerAscii,
  "string.upperAscii(): string": upperAscii,
}

/** For text, one that JavaScript's `<` puts in the order of the code points, which is that of the UTF-8 bytes. */
export const sortKeyOf = (value: unknown): unknown =>
  typeof value === "string" && !isAscii(value) ? Buffer.from(value).toString("latin1") : value
