import type { PlainMessage, PlainText } from "@trajmill/model/plain"
import * as Schema from "effect/Schema"
import { Pattern, regexOf } from "../values/patterns.ts"
import { choice, listOf } from "../values/values.ts"
import { defineStep } from "./step.ts"

const ROLES = ["system", "user", "assistant", "tool"] as const

/** Python's `\1` and `\g<name>` would otherwise go into the text as they are. */
const withDollars = (replacement: string) =>
  replacement.replace(/\\(\d{1,2})|\\g<(\w+)>/g, (_, number, name) => {
    const group = number ?? name
    return group === "0" ? "$&" : /^\d/.test(group) ? `$${group.padStart(2, "0")}` : `$<${group}>`
  })

/** Characters that none of the texts has. Unicode keeps those from U+FDD0 for a program's own use. */
function unusedCharacters(texts: ReadonlyArray<string>, count: number): string[] {
  const unused: string[] = []
  for (let code = 0xfdd0; unused.length < count; code++) {
    const character = String.fromCodePoint(code)
    if (!texts.some((text) => text.includes(character))) unused.push(character)
  }
  return unused
}

/** Replaces in the parts as in one text, so that `^` and `$` match once. An image between two parts stays there. */
function replaceAcross(parts: ReadonlyArray<PlainText>, regex: RegExp, replacement: string, inserts: boolean): void {
  const texts = parts.map(({ text }) => text)
  if (texts.length === 1 && texts[0]?.search(regex) === -1) return
  const [joint = "", start = "", middle = "", end = ""] = unusedCharacters([...texts, replacement], 4)
  const marked = texts.join(joint).replace(regex, `${start}$&${middle}${replacement}${end}`)
  const matches = new RegExp(`${start}([^${middle}]*)${middle}([^${end}]*)${end}`, "gu")
  const replaced = marked.replace(matches, (_, found: string, written: string) => {
    const pieces = found.split(joint)
    const isEmpty = pieces.every((piece) => piece === "")
    if (isEmpty && (found !== "" || !inserts)) return found
    // There must be as many parts afterwards, whatever the replacement keeps of the match.
    const news = written.split(joint)
    return pieces.map((_, at) => (at < pieces.length - 1 ? (news[at] ?? "") : news.slice(at).join(""))).join(joint)
  })
  for (const [at, text] of replaced.split(joint).entries()) (parts[at] as PlainText).text = text
}

/** What a pattern such as `$` only inserts goes into a turn's text, and into its reasoning only if it has no text. */
function replaceIn({ content }: PlainMessage, regex: RegExp, replacement: string): void {
  const texts = content.filter((part): part is PlainText => part.type === "text")
  const thoughts = content.filter((part): part is PlainText => part.type === "reasoning")
  if (texts.length > 0) replaceAcross(texts, regex, replacement, true)
  if (thoughts.length > 0) replaceAcross(thoughts, regex, replacement, texts.length === 0)
}

export const replace = defineStep({
  name: "replace",
  version: 2,
  help: "replace what a regular expression finds in the text and the reasoning",
  options: Schema.Struct({
    find: Pattern,
    with: Schema.String.annotations({ message: () => 'must be text. Write "" for none.' }),
    in: Schema.optional(listOf(choice(ROLES))),
  }),
  patternOf: ({ find }) => find,
  transform(row, { find, with: replacement, in: roles = ROLES }) {
    for (const message of row.messages)
      if (roles.includes(message.role)) replaceIn(message, regexOf(find), withDollars(replacement))
    return row
  },
})
