import { remembering } from "@trajmill/io/remembering"
import type { PlainRow, PlainText } from "@trajmill/model/plain"
import { literally } from "../values/patterns.ts"

// Finds where a row's prose names a tool. A name such as `crop` is also a verb, so a plain word needs a sign beside it.

const isPlainWord = (name: string): boolean => /^[A-Za-z][a-z]*$/.test(name)

/** The name comes first, and what must precede it is tested from its end. V8 then skips to the name, ten times as fast. */
function mentionPattern(name: string): string {
  const text = literally(name)
  const isWhole = `(?<![\\w/.-]${text})(?![\\w/-]|\\.\\w)`
  if (!isPlainWord(name)) return text + isWhole
  const isQuoted = `(?<=\`${text})(?=\`)`
  const isBeforeTool = `${isWhole}(?=["'*]* (?:tool|function)\\b)`
  const isAfterVerb = `(?<=\\b(?:use|using|call|calling|tool) ["'*]*${text})${isWhole}(?=["'*]*(?:[.,;:(\\n]| (?:to|on|with|again)\\b|$))`
  return `${text}(?:${isQuoted}|${isBeforeTool}|${isAfterVerb})`
}

const mentionsOfList = remembering((list) => {
  const names: string[] = JSON.parse(list)
  return new RegExp(names.map(mentionPattern).join("|") || "(?!)", "g")
})

/** It is global, so use it with `search` or `replace`. */
export const mentionsOf = (names: Iterable<string>): RegExp => mentionsOfList(JSON.stringify([...new Set(names)]))

/** What the model is told or says. A result is its tool's own text. */
export function proseOf({ messages }: PlainRow): PlainText[] {
  const prose: PlainText[] = []
  for (const { role, content } of messages)
    if (role !== "tool")
      for (const part of content) if (part.type === "text" || part.type === "reasoning") prose.push(part)
  return prose
}

export function mentionsAny(row: PlainRow, names: ReadonlyArray<string>): boolean {
  if (names.length === 0) return false
  const mentions = mentionsOf(names)
  return proseOf(row).some(({ text }) => text.search(mentions) !== -1)
}
