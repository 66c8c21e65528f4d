import { memberTexts, objectText } from "@trajmill/io/json/text"
import type { Message } from "@trajmill/model/trajectory"
import { asParts, kindOf, type Turn, TurnText } from "../conversation/turn.ts"
import { RESPONSE_KEYS } from "./flat.ts"
import type { RowReading } from "./row-reading.ts"
import { hasText } from "./turns.ts"

// An episode may open with the assistant's greeting, and end on the user's goodbye. A conversation that has lost its
// first question or its last answer looks much the same.

const OPENING_KEY = "opening_turn"
/** It says nothing that a later turn could need. */
const OFFER_OF_HELP = /^[^\n]{0,100}\b(?:how|what) (?:can|may) I (?:help|assist|do)\b[^\n.?!]{0,40}[.?!]?$/i
/** tau2-bench has the second. */
const REWARD_KEYS = ["reward", "reward_info"]

export interface Opened {
  readonly turns: ReadonlyArray<Turn>
  /** What the assistant said before the user's first turn. */
  readonly opening?: string
}

/** Trainers need a user's turn before any of the assistant's, so a greeting is set aside. */
export function withoutGreeting(row: RowReading, turns: ReadonlyArray<Turn>): Opened {
  const at = kindOf(turns[0]) === "system" ? 1 : 0
  if (kindOf(turns[at]) !== "assistant" || kindOf(turns[at + 1]) !== "user") return { turns }
  const { content } = turns[at] as Turn
  const { text } = new TurnText(content)
  const isOnlyWords = asParts(content).every(({ type }) => type === "text") && !/<(?:image|video|tool_call)>/.test(text)
  if (!isOnlyWords || !(OFFER_OF_HELP.test(text.trim()) || row.accepts("turn-order"))) return { turns }
  row.note("the assistant's opening turn", `extra.${OPENING_KEY}`)
  return { turns: turns.toSpliced(at, 1), opening: text }
}

/** The row's unknown keys, and the turn that was set aside. */
export const extraWith = ({ others }: RowReading, opening: string | undefined): string | null =>
  opening === undefined ? others : objectText([...memberTexts(others ?? "{}"), [OPENING_KEY, JSON.stringify(opening)]])

/**
 * With a reward, an episode has ended for certain. Otherwise a last turn that asks, or that has a response under another
 * key, still waits for the assistant.
 */
export function lostItsAnswer(row: RowReading, messages: ReadonlyArray<Message>): boolean {
  const { values } = row
  if (row.accepts("turn-order") || REWARD_KEYS.some((key) => (values[key] ?? null) !== null)) return false
  const asks = /[?？]$/.test(new TurnText(messages.at(-1)?.parts ?? []).text.trimEnd())
  return asks || RESPONSE_KEYS.some((key) => hasText(values[key]))
}
