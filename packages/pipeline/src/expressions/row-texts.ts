import { sideOf } from "@trajmill/dialects/conversation/sides"
import type { Draft } from "@trajmill/dialects/dialect"
import { objectIn } from "@trajmill/model/plain-calls"
import type { Message, Part } from "@trajmill/model/trajectory"
import { referencesIn } from "../moving/references.ts"

// What expressions see of a row's conversation. A pair stands for its chosen side.

const messagesOf = (row: Draft): Draft["messages"] => (row.kind === "pair" ? sideOf(row, "chosen") : row).messages

const textIn = (message: Message | undefined): string =>
  (message?.parts ?? []).map((part) => (part.type === "text" ? part.text : "")).join("")

export const questionOf = (messages: ReadonlyArray<Message>): string =>
  textIn(messages.find(({ role }) => role === "user"))

/** Undefined if the assistant has not spoken. */
export function replyOf(row: Draft): string | undefined {
  const last = messagesOf(row).findLast(({ role }) => role === "assistant")
  return last && textIn(last)
}

/** The judge's reference. One that is no string is given as JSON. */
export function answerOf({ targets, extra }: Draft): string | undefined {
  const parsed = (json: string | null | undefined) => objectIn(JSON.parse(json ?? "{}"))
  const judged = targets && { answer: targets.answer, extra: parsed(targets.extra) }
  return referencesIn({ targets: judged, extra: parsed(extra) })[0]?.text
}

function printPart(part: Part): string {
  if (part.type === "tool_call") return `\n[call] ${part.name} ${part.arguments}\n`
  if (part.type === "reasoning") return `[reasoning] ${part.text}\n`
  return "text" in part ? part.text : `[${part.type}]`
}

export const transcriptOf = (row: Draft): string =>
  messagesOf(row)
    .map(
      ({ role, parts }) =>
        `${role}: ${parts
          .map(printPart)
          .join("")
          .replace(/\n(?=\n\[call\] )/g, "")
          .trim()}`,
    )
    .join("\n\n")
