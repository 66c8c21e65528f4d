import { LIMITS } from "@trajmill/io/limits"
import { BadRow, type Problem } from "@trajmill/model/finding"
import { PAIR_SIDES, sideStartsOf } from "@trajmill/model/pairs"
import { callsOf } from "@trajmill/model/views"
import type { Draft } from "../dialect.ts"
import { conversationsIn } from "./sides.ts"
import { suspicionsOf } from "./suspicions.ts"
import { checkCalls } from "./tools.ts"
import { refuseTooMuchMedia } from "./unify.ts"

const LABELS = ["id", "domain"] as const

/** The rules that hold for a row of any dialect. Throws `BadRow`, or returns what else it found. */
export function checkDraft(draft: Draft): Problem[] {
  refuseTooMuchMedia(draft.media.length)
  for (const field of LABELS) {
    if ((draft[field]?.length ?? 0) <= LIMITS.labelCharacters) continue
    throw new BadRow(
      "limit-exceeded",
      `The ${field} is longer than ${LIMITS.labelCharacters} characters, which is the limit.`,
      field,
    )
  }
  const problems = draft.kind === "pair" ? checkSides(draft) : checkTurns(draft)
  if (draft.tools !== null) problems.push(...checkCalls(callsOf(draft.messages), draft.tools))
  problems.push(...suspicionsOf(draft))
  return draft.problems ? draft.problems.concat(problems) : problems
}

function checkSides(pair: Draft): Problem[] {
  const starts = sideStartsOf(pair)
  if (
    !starts ||
    starts.rejected <= starts.chosen ||
    PAIR_SIDES.some((side) => pair.messages[starts[side]]?.role !== "assistant")
  )
    throw new BadRow(
      "turn-order",
      'A pair needs "chosen" and "rejected", and each must start with the assistant.',
      "chosen",
    )
  const [ofChosen = [], ofRejected = []] = conversationsIn(pair).map(checkTurns)
  return [...ofChosen, ...ofRejected.filter(({ code }) => ofChosen.every((other) => other.code !== code))]
}

export function unanswered(): BadRow {
  return new BadRow("turn-order", "The turns end on the user, with no answer.", "messages")
}

export const WRONG_OPENING = "The turns must start with the user, after any system prompt."

function checkTurns({ messages, kind }: Draft): Problem[] {
  const outOfOrder = (message: string) => new BadRow("turn-order", message, "messages")
  const roles = messages.map((message) => message.role)
  if (roles[roles[0] === "system" ? 1 : 0] !== "user") throw outOfOrder(WRONG_OPENING)
  if (roles.lastIndexOf("system") > 0) throw outOfOrder("A system prompt comes after the first turn.")
  const last = roles.at(-1)
  const endsOnUser = kind === "trajectory" && last === "user"
  if (endsOnUser && !roles.includes("assistant")) throw unanswered()

  const problems: Problem[] = []
  if (endsOnUser) {
    const message = "The last turn is the user's, which teaches nothing, and trainers' exports leave it out."
    problems.push({ code: "ends-on-user", message, field: "messages" })
  }
  if (kind === "trajectory" && last === "tool") {
    problems.push({
      code: "ends-on-result",
      message: "The last turn is a tool result, which teaches nothing.",
      field: "messages",
    })
  }
  const empty = messages.findIndex(({ role, parts }) => parts.length === 0 && (role === "user" || role === "assistant"))
  if (empty !== -1) {
    problems.push({
      code: "turn-empty",
      message: `Message ${empty + 1} (${roles[empty]}) is empty.`,
      field: "messages",
    })
  }
  return problems
}
