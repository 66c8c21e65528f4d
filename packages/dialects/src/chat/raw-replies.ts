import { skipSpace, valueEnd } from "@trajmill/io/json/text"
import { CALL, QUOTED, RESULT, THINK } from "../conversation/spans.ts"
import type { Turn } from "../conversation/turn.ts"
import { kindOf } from "../conversation/turn.ts"
import { isBareHarmony, isRenderedReply, renderedReplyTurns } from "./harmony.ts"
import type { RowReading } from "./row-reading.ts"
import { withReasoning } from "./turns.ts"

// Replies that were saved as the model generated them, and that no server has parsed.

const UNQUOTED_CLOSING = new RegExp(`${QUOTED}|(${THINK[1]})`, "g")
/** Within a sentence or a list, as in "it ends with </think>, and then". */
const BEFORE_MENTION = /(?:[\p{L},:>] |["'(“「/]|(?:^|\n)[ \t]*(?:[-*]|\d+\.) )$/u
/** A word of a sentence, as in "</think> ends it", "**</think>**:" or "<code></think></code>". */
const AFTER_MENTION = /^(?:[*_]*[,.:;|)]+(?:\s|$)|[*_]+(?:\s|$)|[，。：、）」]| +(?:\p{Ll}+|[-–—|]) |<\/code>)/u
const SENTENCE_END = /[.!?。！？]\s*$/
const AFTER_TAG = /^[ \t]*[\r\n<]/
/** Chinese and Japanese set no spaces around a tag that they speak of. */
const AMID_CHARACTERS = /^[\p{sc=Han}\p{sc=Hiragana}]{2}$/u
const NEARBY_CHARACTERS = 16

/** `before` and `after` are the text near the tag. */
function isMention(before: string, after: string): boolean {
  if (BEFORE_MENTION.test(before) && !AFTER_TAG.test(after)) return true
  return (AFTER_MENTION.test(after) && !SENTENCE_END.test(before)) || AMID_CHARACTERS.test(before.slice(-1) + after[0])
}

function isWithinCall(text: string, at: number): boolean {
  const start = skipSpace(text, 0)
  const isInJson = (text[start] === "{" || text[start] === "[") && valueEnd(text, start) > at
  const isOpen = (opening: string, closing: string): boolean =>
    text.lastIndexOf(opening, at) > text.lastIndexOf(closing, at) && text.includes(closing, at)
  return isInJson || isOpen(...CALL) || isOpen("<function=", "</function>")
}

/** Templates of reasoning models end the prompt with `<think>`, so the reply has only the closing tag. */
function closesReasoning(text: string): boolean {
  const close = text.indexOf(THINK[1])
  if (close === -1) return false
  const before = text.slice(0, close)
  if (before.includes(THINK[0]) || before.includes(RESULT[1]) || isWithinCall(text, close)) return false
  const after = text.slice(close + THINK[1].length)
  if (isMention(before.slice(-NEARBY_CHARACTERS), after.slice(0, NEARBY_CHARACTERS))) return false
  for (const match of text.matchAll(UNQUOTED_CLOSING)) if (match[1]) return match.index === close
  return false
}

const opened = (text: string): string => `${THINK[0]}\n${text}`

function replyTurns(row: RowReading, turn: Turn): Turn[] | undefined {
  const { content } = turn
  const first = typeof content === "string" ? undefined : content[0]
  const text = typeof content === "string" ? content : first?.type === "text" ? first.text : ""
  const rest = typeof content === "string" ? [] : content.slice(1)
  if (closesReasoning(text)) {
    row.note("text before a lone </think>", "reasoning")
    const whole = first ? withReasoning([{ type: "text", text: opened(text) }, ...rest], undefined) : opened(text)
    return [{ ...turn, content: whole }]
  }
  const hasTokens = isRenderedReply(text)
  if ((!hasTokens && !isBareHarmony(text)) || row.accepts("template-in-text")) return undefined
  const turns = hasTokens && rest.length === 0 ? renderedReplyTurns(text) : undefined
  if (turns) return turns.map((one, at) => ({ ...one, masked: turn.masked, extra: at === 0 ? turn.extra : null }))
  const problem = "The reply has Harmony's channels in its text, and where they begin and end is not certain."
  row.objectTo("template-in-text", `${problem} A --read script can cut it into turns.`, "messages")
  return undefined
}

/** The turns with the reasoning and the channels of such replies found. */
export function withRawRepliesRead(row: RowReading, turns: ReadonlyArray<Turn>): ReadonlyArray<Turn> {
  let read: Turn[] | undefined
  for (const [at, turn] of turns.entries()) {
    const isReply = kindOf(turn) === "assistant" || kindOf(turn) === "call"
    const found = isReply ? replyTurns(row, turn) : undefined
    if (found) read ??= turns.slice(0, at)
    for (const one of read ? (found ?? [turn]) : []) read?.push(one)
  }
  return read ?? turns
}
