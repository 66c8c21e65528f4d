import { remembering } from "@trajmill/io/remembering"
import type { PlainRow, PlainText } from "@trajmill/model/plain"
import { literally } from "../values/patterns.ts"

// Finds where a row's prose names a tool. A name such as `crop` is also a verb, so a plain word needs a sign beside it.

const isPlainWord = (name: string): boolean => /^[A-Za-z][a-z]*$/.test(name)

function mentionPattern(name: string): string {
  const whole = `(?<![\\w/.-])${literally(name)}(?![\\w/-]|\\.\\w)`
  if (!isPlainWord(name)) return whole
  const quoted = `(?<=\`)${name}(?=\`)`
  const beforeTool = `${whole}(?=["'*]* (?:tool|function)\\b)`
  const afterVerb = `(?<=\\b(?:use|using|call|calling|tool) ["'*]*)${whole}(?=["'*]*(?:[.,;:(\\n]| (?:to|on|with|again)\\b|$))`
  return [quoted, beforeTool, afterVerb].join("|")
}

const mentionsOfList = remembering((list) => {
  const names: string[] = JSON.parse(list)
  return new RegExp(names.map(mentionPattern).join("|") || "(?!)", "g")
})

/** It is global, so use it with `search` or `replace`. */
export const mentionsOf = (names: Iterable<string>): RegExp => mentionsOfList(JSON.stringify([...new Set(names)]))

/** What the model is told or says. A result is its tool's own text. */
export const proseOf = ({ messages }: PlainRow): PlainText[] =>
  messages.flatMap(({ role, content }) => (role === "tool" ? [] : content.filter((part) => "text" in part)))

/** Searching for the plain names first is many times faster, and most rows have none. */
export const mentionsAny = (row: PlainRow, names: ReadonlyArray<string>): boolean =>
  proseOf(row).some(({ text }) => names.some((name) => text.includes(name) && text.search(mentionsOf([name])) !== -1))
