import type { PlainMessage, PlainRow } from "@trajmill/model/plain"
import { textIn } from "@trajmill/model/plain-calls"
import { NO_TARGETS } from "@trajmill/model/trajectory"
import * as Schema from "effect/Schema"
import { targetRecordHolder } from "../moving/passages.ts"
import { referencesIn } from "../moving/references.ts"
import { Pattern, regexOf } from "../values/patterns.ts"
import { boxedAnswersIn, hasAnswerTags, isPlaceholder, taggedAnswersIn } from "./answer-tags.ts"
import { defineStep, leaveOut } from "./step.ts"

/** The card's reward wants every word of the reference, in order. A Chinese or Japanese character is half a word. */
const MOST_WORDS = 10

const NO_PLAIN_TARGETS = { ...NO_TARGETS, facts: null, boxes: null, frames: null, extra: {} }

const isAnswer = (message: PlainMessage | undefined): boolean =>
  message?.role === "assistant" && !message.content.some(({ type }) => type === "tool_call")

/** Some servers take a tool's image only in a user's turn, so an image alone after a result is no question. */
function asksAgain(messages: ReadonlyArray<PlainMessage>, firstReply: number): boolean {
  let isAfterResult = false
  for (const message of messages.slice(firstReply)) {
    if (message.role !== "user") isAfterResult = message.role === "tool"
    else if (!isAfterResult || textIn(message).trim() !== "") return true
  }
  return false
}

/** Evaluation logs say under such a key that the reply was wrong. */
const isKnownWrong = ({ extra }: PlainRow): boolean =>
  [extra.correct, extra.is_correct, extra.acc].some((verdict) => verdict === false || verdict === 0)

/** What a text's tags hold, and of that what is boxed. Several different boxes are the parts of one answer. */
function markedAnswer(text: string): string {
  const tagged = taggedAnswersIn(text).at(-1)?.answer ?? text
  const boxed = new Set(boxedAnswersIn(tagged))
  return (boxed.size === 1 ? [...boxed].join() : tagged).trim()
}

const hasOpenBrace = (text: string): boolean => text.split("{").length > text.split("}").length

/** A model may quote the form of an answer before it gives one, so the last match counts. */
function matchedAnswer(text: string, pattern: string): string | undefined {
  const match = [...text.matchAll(regexOf(pattern))].at(-1)
  const groups = match && match.length > 1 ? match.slice(1) : match
  const found = groups?.find((group) => group !== undefined)
  if (found === undefined) return undefined
  // A pattern cannot count braces, nor tell a tag from a mention of it.
  const isQuotedForm = isPlaceholder(found) && taggedAnswersIn(text).length > 0
  const isCutWrongly = hasAnswerTags(found) || isQuotedForm || (hasOpenBrace(found) && boxedAnswersIn(text).length > 0)
  const isWholeMatch = found === match?.[0]
  if (isCutWrongly && !isWholeMatch) return markedAnswer(text)
  return isWholeMatch ? found.trim() : markedAnswer(found)
}

const wordsIn = (text: string): number =>
  (text.match(/[^\s\u3040-\u9fff]+/g)?.length ?? 0) + (text.match(/[\u3040-\u9fff]/g)?.length ?? 0) / 2

export const asTasks = defineStep({
  name: "as-tasks",
  version: 2,
  help: "make an RL task of what precedes the first assistant turn, with the row's answer for the judge",
  options: Schema.Union(Schema.Struct({ answer: Schema.optional(Pattern) }), Schema.Null, Schema.Literal(true)),
  load: async (options) => (options === null || options === true ? {} : options),
  patternOf: ({ answer }: { readonly answer?: string }) => answer,
  transform(row, { answer: pattern }, context) {
    if (row.kind === "task") return row
    const { messages } = row
    const last = messages.at(-1) as PlainMessage
    const firstReply = messages.findIndex(({ role }) => role === "assistant")
    const answerIn = (text: string): string | undefined =>
      pattern === undefined ? markedAnswer(text) : matchedAnswer(text, pattern)
    const reply = isAnswer(last) ? answerIn(textIn(last)) : undefined
    const reference = referencesIn(row)[0]?.text

    if (reference === undefined) {
      if (!isAnswer(last)) return leaveOut(context, "no-answer", "the row ends on a tool call or its result")
      if (last.loss === false || context.isUnwanted || isKnownWrong(row))
        return leaveOut(context, "unwanted-answer", "the source marks the answer as bad")
    }
    if (asksAgain(messages, firstReply)) return leaveOut(context, "several-questions", "the row has several questions")
    const answer = reference === undefined ? reply : markedAnswer(reference)
    if (!answer)
      return leaveOut(
        context,
        "no-answer",
        `the last turn has ${pattern === undefined ? "no text" : "no answer that matches"}`,
      )

    if (reply !== undefined && reply !== answer)
      context.note("reply-differs", "the reply differs from the reference answer, so the task got the reference")
    if (wordsIn(answer) > MOST_WORDS)
      context.note(
        "reference-long",
        `the answer has over ${MOST_WORDS} words, so it needs a judge and not the card's reward`,
      )
    const prompt = messages.slice(0, firstReply)
    if (reference === undefined) handOnConvention(last, prompt)
    return { ...row, kind: "task", messages: prompt, targets: { ...(row.targets ?? NO_PLAIN_TARGETS), answer } }
  },
})

/** So that no later step converts the answer's boxes a second time. */
function handOnConvention({ content }: PlainMessage, prompt: ReadonlyArray<PlainMessage>): void {
  const target = content.map((part) => part.type === "text" && part.coordinates?.text).findLast(Boolean)
  const holder = targetRecordHolder(prompt)
  if (holder && target) holder.coordinates = { ...holder.coordinates, target }
}
