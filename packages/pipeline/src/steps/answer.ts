import { textIn } from "@trajmill/model/plain-calls"
import * as Schema from "effect/Schema"
import { defineStep } from "./step.ts"

const SLOT = "{answer}"
const OPENING = /<(?:final[_ -]?)?answer>|<\|begin_of_box\|>/gi
const CLOSING = /<\/(?:final[_ -]?)?answer>|<\|end_of_box\|>/gi

export const hasAnswerTags = (text: string): boolean => text.search(OPENING) !== -1

const untagged = (text: string) => text.replace(OPENING, "").replace(CLOSING, "")

/** The answer is what the last tag holds, and else all of the text. What stands around it is kept. */
function reformed(text: string, template: string): string {
  const [opening = "", closing = ""] = template.split(SLOT)
  const last = [...text.matchAll(OPENING)].at(-1)
  const [before, rest] = last ? [text.slice(0, last.index), text.slice(last.index)] : ["", text]
  const end = rest.search(CLOSING)
  const answer = untagged(end === -1 ? rest : rest.slice(0, end)).trim()
  const [lead, tail] = [untagged(before).trimStart(), end === -1 ? "" : untagged(rest.slice(end)).trimEnd()]
  const hasForm = answer.includes(opening.trim()) && answer.endsWith(closing.trim()) && !hasAnswerTags(template)
  return lead + (hasForm ? answer : opening + answer + closing) + tail
}

export const answer = defineStep({
  name: "answer",
  version: 1,
  help: "put the final text in one form, such as <answer>{answer}</answer>",
  options: Schema.String.annotations({
    message: () => `must be text with ${SLOT} in it. In YAML, put it in quotes.`,
  }).pipe(
    Schema.filter((template) => template.split(SLOT).length === 2 || `must have ${SLOT} in it, once.`, {
      jsonSchema: {},
    }),
  ),
  transform(row, template, context) {
    const last = row.messages.at(-1)
    if (last?.role !== "assistant" || last.content.some(({ type }) => type === "tool_call")) return row
    const texts = last.content.filter((part) => part.type === "text" && part.text.trim() !== "")
    const final = texts.findLast((part) => "text" in part && hasAnswerTags(part.text)) ?? texts.at(-1)
    if (untagged(textIn(last)).trim() === "") context.note("step-left-out", "the last turn has no answer")
    else
      for (const part of texts)
        if (part.type === "text") part.text = part === final ? reformed(part.text, template) : untagged(part.text)
    return row
  },
})
