import type { PlainText } from "@trajmill/model/plain"
import { replaceStretches } from "@trajmill/model/stretches"
import * as Schema from "effect/Schema"
import { boxedAnswersIn, hasAnswerTags, taggedAnswersIn } from "./answer-tags.ts"
import { defineStep, leaveOut } from "./step.ts"

const SLOT = "{answer}"

/** An answer that has the template's form already is not wrapped again. */
function inForm(answer: string, template: string): string {
  const [opening = "", closing = ""] = template.split(SLOT)
  if (hasAnswerTags(template)) return opening + answer + closing
  const isBoxed = template.includes("\\boxed") && boxedAnswersIn(answer).length > 0
  const hasForm = isBoxed || (answer.includes(opening.trim()) && answer.endsWith(closing.trim()))
  return hasForm ? answer : opening + answer + closing
}

export const answer = defineStep({
  name: "answer",
  version: 2,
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
    const texts = last.content.filter((part): part is PlainText => part.type === "text" && part.text.trim() !== "")
    const tagged = texts.findLast(({ text }) => taggedAnswersIn(text).length > 0)
    const final = tagged ?? texts.at(-1)
    if (!final || taggedAnswersIn(final.text).at(-1)?.answer === "")
      return leaveOut(context, "no-answer", "the last turn has no answer")
    if (!tagged && hasAnswerTags(final.text))
      return leaveOut(context, "answer-unclear", "the last turn has an answer tag, but no answer between two tags")

    if (!tagged) final.text = inForm(final.text.trim(), template)
    else {
      // Only the last answer keeps a form, so that a reader of the tags finds one.
      for (const part of texts) {
        const answers = taggedAnswersIn(part.text)
        const kept = part === final ? answers.at(-1) : undefined
        part.text = replaceStretches(part.text, answers, (one) =>
          one === kept ? inForm(one.answer, template) : one.answer,
        )
      }
      final.text = final.text.trim()
    }
    return row
  },
})
