import type { Message } from "@trajmill/model/trajectory"

export const PREVIEW_CHARACTERS = 140
/** Lines that stand before many questions, and tell none from another: a bracketed heading, a path, an id. */
const PREAMBLE = /^[ \t]*(\[.*\]|-? ?\/\S+|(image|video)_id: ?\d+)[ \t]*$/gm

const textOf = (parts: Message["parts"]) =>
  parts.reduce((text, part, at) => text + (at > 0 ? " " : "") + (part.type === "text" ? part.text : ""), "")

/** The start of a row's question, on one line, to know the row by in a list. */
export function previewOf(messages: ReadonlyArray<Message>): string {
  const start = textOf(messages.find(({ role }) => role === "user")?.parts ?? []).slice(0, 8 * PREVIEW_CHARACTERS)
  const text = (start.replace(PREAMBLE, "").trim() || start.trim()).replace(/\s{2,}|[^\S ]/g, " ")
  return (text.length > PREVIEW_CHARACTERS ? `${text.slice(0, PREVIEW_CHARACTERS - 1)}…` : text).toWellFormed()
}

const LONGEST_QUESTION = 20_000
// OneSearch numbers its media in a line before the question.
const LEAD_IN = /^\s*(?:(?:image|video)_id:\s*\d+\s*)*question:/i

const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{M}\p{N}]+/gu

const ASCII = /^[\t-~]*$/

/** Both ways give ASCII the same words, and the first takes a third of the time. */
const wordsIn = (text: string) =>
  ASCII.test(text)
    ? text
        .toLowerCase()
        .replace(/[^a-z\d]{2,}|[^a-z\d ]/g, " ")
        .trim()
    : (text.normalize("NFKC").toLowerCase().match(WORD)?.join(" ") ?? "")

/** The words of the first user turn that has any, without case or punctuation, and with one space between two. */
export function questionWords(messages: ReadonlyArray<Message>): string {
  for (const { role, parts } of messages) {
    const words = role === "user" && wordsIn(textOf(parts).replace(LEAD_IN, "").slice(0, LONGEST_QUESTION))
    if (words) return words
  }
  return ""
}
