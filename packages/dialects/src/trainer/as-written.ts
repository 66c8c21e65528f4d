import type { Trajectory } from "@trajmill/model/trajectory"
import { CHAT_STYLES } from "../chat/dialects.ts"
import { REACT_STYLE, SWIFT_STYLE, spell, writtenPart } from "../conversation/spelling.ts"
import { TURN_KINDS } from "../conversation/turn.ts"
import type { Harm } from "../exporter.ts"

// What the preflight knows of a row as its source wrote it.

export function asWritten(row: Trajectory) {
  const style = CHAT_STYLES[row.dialect] ?? (row.dialect === "vc-tooler" ? REACT_STYLE : SWIFT_STYLE)
  const turns = spell(row.messages, style).map((turn) => ({ ...turn, kind: TURN_KINDS.get(turn.role) }))
  const parts = row.messages.flatMap((message) => message.parts)
  const literal = parts.filter((part) => !("media" in part) || part.media === null).map(writtenPart)
  return {
    turns,
    /** Whether calls are a message's `tool_calls` and media a typed part, rather than text. */
    typed: row.dialect === "openai",
    /** Whether text that is no slot holds this tag. */
    hasLiteral: (name: string) => literal.some((text) => text.includes(`<${name}>`)),
    hasToolImage: row.messages.some(({ role, parts }) => role === "tool" && parts.some(({ type }) => type === "image")),
    hasVideo: parts.some(({ type }) => type === "video"),
    /** The first role that is not one of these. */
    roleOutside: (...known: string[]) => turns.find(({ role }) => !known.includes(role))?.role,
  }
}

/** The harms whose condition holds. */
export const harms = (...checks: ReadonlyArray<readonly [unknown, string, string]>): Harm[] =>
  checks.flatMap(([holds, code, detail]) => (holds ? [{ code, detail }] : []))

/** Plain rows, ATIF and two of the published layouts are no trainer's input. */
export const layoutHarms = ({ dialect }: Trajectory): Harm[] =>
  harms(
    [dialect === "vc-tooler", "layout-unreadable", "The turns are a record of parallel lists, not a list of turns."],
    [dialect === "onesearch", "layout-unreadable", "The task is a question and an answer, not a list of turns."],
    [dialect === "provider", "layout-unreadable", "The turns are in a provider's request, which no trainer reads."],
    [dialect === "atif", "layout-unreadable", "The turns are ATIF's steps, which no trainer reads."],
    [
      dialect === "plain",
      "layout-unreadable",
      "Reasoning and calls are parts of trajmill's own, which no trainer reads.",
    ],
  )
