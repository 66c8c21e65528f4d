import type { Message, Part, Role, SpelledTurn, ToolCall } from "@trajmill/model/trajectory"
import { CALL, THINK } from "./spans.ts"

/** A dialect's usual form. A message written in it needs no spelling. */
export interface Style {
  readonly roles: Readonly<Record<Role | "call", string>>
  /** Each call as a turn of bare JSON, or as a block in the turn of its reasoning. */
  readonly calls: "turns" | "blocks"
}

export const SWIFT_STYLE: Style = {
  roles: { system: "system", user: "user", assistant: "assistant", tool: "tool_response", call: "tool_call" },
  calls: "turns",
}

export const REACT_STYLE: Style = {
  roles: { system: "system", user: "user", assistant: "assistant", tool: "observation", call: "function_call" },
  calls: "blocks",
}

export const callOpening = (call: Pick<ToolCall, "name">) => `{"name": ${JSON.stringify(call.name)}, "arguments": `

function usualGaps(parts: ReadonlyArray<Part>): string[] {
  const firstThought = parts.findIndex((part) => part.type === "reasoning")
  const lastThought = parts.findLastIndex((part) => part.type === "reasoning")
  const gaps: string[] = []
  let before: Part | undefined
  for (let index = 0; index <= parts.length; index++) {
    const after = parts.at(index)
    let gap = ""
    if (before && index - 1 === lastThought) gap += `\n${THINK[1]}`
    if (before?.type === "tool_call") gap += `}\n${CALL[1]}`
    if (before && after && (before.type === "tool_call" || after.type === "tool_call")) gap += "\n"
    else if (before && after && index - 1 === lastThought) gap += "\n\n"
    if (index === firstThought) gap += `${THINK[0]}\n`
    if (after?.type === "tool_call") gap += `${CALL[0]}\n${callOpening(after)}`
    gaps.push(gap)
    before = after
  }
  return gaps
}

export function usualSpelling({ role, parts }: Pick<Message, "role" | "parts">, style: Style): SpelledTurn[] {
  const turn = (name: string, gaps: string[]) => ({ role: name, gaps, extra: null })
  if (!parts.some((part) => part.type === "tool_call")) return [turn(style.roles[role], usualGaps(parts))]
  if (style.calls === "blocks") return [turn(style.roles.call, usualGaps(parts))]
  const turns: SpelledTurn[] = []
  let prose: Part[] = []
  const endProse = () => {
    if (prose.length > 0) turns.push(turn(style.roles.assistant, usualGaps(prose)))
    prose = []
  }
  for (const part of parts) {
    if (part.type !== "tool_call") prose.push(part)
    else {
      endProse()
      turns.push(turn(style.roles.call, [callOpening(part), "}"]))
    }
  }
  endProse()
  return turns
}

const sameTurn = (a: SpelledTurn, b: SpelledTurn | undefined) =>
  a.role === b?.role &&
  a.extra === b.extra &&
  a.gaps.length === b.gaps.length &&
  a.gaps.every((gap, at) => gap === b.gaps[at])

export function unusualSpelling(message: Pick<Message, "role" | "parts">, spelling: SpelledTurn[], style: Style) {
  const usual = usualSpelling(message, style)
  return usual.length === spelling.length && usual.every((turn, at) => sameTurn(turn, spelling[at])) ? null : spelling
}

export const writtenPart = (part: Part): string =>
  "text" in part ? part.text : part.type === "tool_call" ? part.arguments : `<${part.type}>`

export interface WrittenTurn {
  readonly role: string
  content: string
  readonly extra: string | null
}

/** The turns as a source in this style wrote them. */
export function spell(messages: ReadonlyArray<Message>, style: Style): WrittenTurn[] {
  const turns: WrittenTurn[] = []
  for (const message of messages) {
    let next = 0
    for (const { role, gaps, extra } of message.spelling ?? usualSpelling(message, style)) {
      const content = gaps.reduce((text, gap) => text + writtenPart(message.parts[next++] as Part) + gap)
      const previous = turns.at(-1)
      if (role === null && previous) previous.content += content
      else turns.push({ role: role ?? style.roles[message.role], content, extra })
    }
  }
  return turns
}
