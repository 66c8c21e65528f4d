import { hash } from "node:crypto"
import type { Conversation, MediaReference, Message } from "@trajmill/model/trajectory"
import { callsOf } from "@trajmill/model/views"
import { estimateTokens } from "./estimate-tokens.ts"

/** What filters, lengths and statistics need to know of a conversation. */
export interface Measures {
  /** The number of messages. */
  readonly turns: number
  /** The names of the tools called, in order. */
  readonly calls: ReadonlyArray<string>
  /** The tokens of the tool list and the messages, estimated without a tokenizer. */
  readonly textTokens: number
  /**
   * A letter for each media item: i an image, v the start of a video (its file, or else its first frame), f a further
   * frame. It is a capital if the item is part of the query, which the user or the system shows.
   */
  readonly shown: string
  /** See `questionKeyOf`. */
  readonly question: number
}

type Said = Pick<Conversation, "tools" | "messages">

// What a ChatML template writes around each piece, such as `<|im_start|>user\n` and `<|im_end|>\n`.
const FRAMING = { message: 5, result: 4, reasoning: 4, call: 13, tools: 80 }

/** The tokens of all that a model reads as text, with `count` giving those of one piece. */
export function countText({ tools, messages }: Said, count: (text: string) => number): number {
  let tokens = tools === null || tools === "[]" ? 0 : FRAMING.tools + count(tools)
  for (const { role, parts } of messages) {
    tokens += FRAMING.message + (role === "tool" ? FRAMING.result : 0)
    for (const part of parts) {
      if (part.type === "tool_call") tokens += FRAMING.call + count(part.name) + count(part.arguments)
      else if ("text" in part) tokens += count(part.text) + (part.type === "reasoning" ? FRAMING.reasoning : 0)
    }
  }
  return tokens
}

const LONGEST_QUESTION = 20_000
const FEWEST_WORDS = 4
// OneSearch numbers its media in a line before the question.
const LEAD_IN = /^\s*(?:(?:image|video)_id:\s*\d+\s*)*question:/i

/** The words of the first user turn that has any, without case, spacing or punctuation. */
export function questionOf(messages: ReadonlyArray<Message>): string[] {
  for (const { role, parts } of messages) {
    if (role !== "user") continue
    const text = parts.map((part) => (part.type === "text" ? part.text : "")).join(" ")
    const plain = text.replace(LEAD_IN, "").slice(0, LONGEST_QUESTION).normalize("NFKC").toLowerCase()
    const words = plain.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{M}\p{N}]+/gu)
    if (words) return words
  }
  return []
}

/** 48 bits of a hash of the question's words, or 0 if they are too few to tell one question from another. */
export const questionKeyOf = (words: ReadonlyArray<string>): number =>
  words.length < FEWEST_WORDS ? 0 : Number.parseInt(hash("sha256", words.join(" ")).slice(0, 12), 16)

function shownIn(messages: ReadonlyArray<Message>, media: ReadonlyArray<MediaReference>): string {
  const asked = new Set<number | null>()
  for (const { role, parts } of messages) {
    for (const part of role === "user" || role === "system" ? parts : []) if ("media" in part) asked.add(part.media)
  }
  const letters = media.map(({ kind, video }, index) => {
    const letter = kind === "video" || video === index ? "v" : video === null ? "i" : "f"
    return asked.has(video ?? index) ? letter.toUpperCase() : letter
  })
  return letters.join("")
}

export const measuresOf = (row: Said & { readonly media: ReadonlyArray<MediaReference> }): Measures => ({
  turns: row.messages.length,
  calls: callsOf(row.messages).map((call) => call.name),
  textTokens: countText(row, estimateTokens),
  shown: shownIn(row.messages, row.media),
  question: questionKeyOf(questionOf(row.messages)),
})
