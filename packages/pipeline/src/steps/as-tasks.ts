import type { PlainMessage } from "@trajmill/model/plain"
import { textIn } from "@trajmill/model/plain-calls"
import * as Schema from "effect/Schema"
import { Pattern, regexOf } from "../values/patterns.ts"
import { defineStep } from "./step.ts"

const isAnswer = (message: PlainMessage | undefined) =>
  message?.role === "assistant" && !message.content.some(({ type }) => type === "tool_call")

/** A user's turn after a call, or one that only shows a screen, is part of the same task. */
const asksAgain = (message: PlainMessage, at: number, all: ReadonlyArray<PlainMessage>) =>
  message.role === "user" && isAnswer(all[at - 1]) && textIn(message).trim() !== ""

/** A model may quote the form of an answer before it gives one, so the last match counts. */
function answerIn(text: string, pattern: string | undefined) {
  const match = pattern === undefined ? [text] : [...text.matchAll(regexOf(pattern))].at(-1)
  const groups = match && match.length > 1 ? match.slice(1) : match
  return groups?.find((group) => group !== undefined)?.trim()
}

export const asTasks = defineStep({
  name: "as-tasks",
  version: 1,
  help: "make an RL task of what precedes the first assistant turn, with the last turn's answer for the judge",
  options: Schema.Union(Schema.Struct({ answer: Schema.optional(Pattern) }), Schema.Null, Schema.Literal(true)),
  load: async (options) => (options === null || options === true ? {} : options),
  transform(row, { answer: pattern }: { readonly answer?: string }, { note, isUnwanted }) {
    if (row.kind === "task") return row
    const [{ messages }, last] = [row, row.messages.at(-1) as PlainMessage]
    const without = (reason: string, remark: string) => {
      note("step-left-out", `left out, since ${remark}`)
      return reason
    }
    if (!isAnswer(last)) return without("no-answer", "it ends on a call or its result")
    if (last.loss === false || isUnwanted)
      return without("unwanted-answer", "its source marks the answer as not to be learned")
    if (messages.some(asksAgain))
      return without("several-questions", "its last turn answers a later question than its first")
    const answer = answerIn(textIn(last), pattern)
    if (!answer)
      return without("no-answer", `its last turn has ${pattern === undefined ? "no text" : "no answer that matches"}`)
    if ((row.targets?.answer ?? answer) !== answer)
      note("reply-differs", "the last turn's answer replaces another that the row had for the judge")
    const prompt = messages.slice(
      0,
      messages.findIndex(({ role }) => role === "assistant"),
    )
    return { ...row, kind: "task", messages: prompt, targets: { ...row.targets, answer } }
  },
})
