import { BadRow, counted, quote } from "@trajmill/model/finding"
import type { Part, Role } from "@trajmill/model/trajectory"
import { blockSpans, callTurnSpans, type PartSpan, proseSpans, resultSpans, textSpan } from "./spans.ts"

/** A turn as a source has it. */
export interface Turn {
  readonly role: string
  /** Text with tags in it, or parts that the source keeps apart. */
  readonly content: string | ReadonlyArray<Part>
  readonly extra?: string | null
  readonly masked?: boolean
  /** For a result, the `call_id` that it answers. */
  readonly answers?: string
}

/** The parts of one source turn, and what was written around them. */
export interface Run {
  readonly role: string | null
  parts: Part[]
  gaps: string[]
  readonly extra: string | null
}

export interface OpenMessage {
  readonly role: Role
  readonly runs: Run[]
  readonly calls: number[] | null
  masked: boolean
}

export type TurnKind = Role | "call"

export const TURN_KINDS: ReadonlyMap<string, TurnKind> = new Map([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["human", "user"],
  ["assistant", "assistant"],
  ["gpt", "assistant"],
  ["tool_call", "call"],
  ["function_call", "call"],
  ["tool_response", "tool"],
  ["observation", "tool"],
  ["tool", "tool"],
  ["function", "tool"],
])

export function unknownRole(turn: Turn, index: number, known: Iterable<string>) {
  const message = `Turn ${index + 1} has the role ${quote(turn.role)}; the roles are ${[...known].join(", ")}.`
  return new BadRow("role-unknown", message, `messages[${index}]`)
}

function runOf(turn: Turn, find: (content: string) => PartSpan[], from = 0, to?: number): Run {
  const { content, role, extra = null } = turn
  if (typeof content !== "string") return { role, extra, parts: [...content], gaps: Array(content.length + 1).fill("") }
  const run: Run = { role, extra, parts: [], gaps: [] }
  let passed = from
  for (const { start, end, part } of find(content)) {
    run.gaps.push(content.slice(passed, start))
    run.parts.push(part)
    passed = end
  }
  run.gaps.push(content.slice(passed, to))
  return run
}

const wholeText = (content: string) => textSpan(content, 0, content.length)

/** Joins an assistant's prose and calls into one message, and gives each result its call. */
export function toMessages(turns: ReadonlyArray<Turn>): OpenMessage[] {
  const kinds = turns.map((turn, index) => {
    const kind = TURN_KINDS.get(turn.role)
    if (!kind) throw unknownRole(turn, index, TURN_KINDS.keys())
    return kind
  })
  const messages: OpenMessage[] = []
  let waiting: { readonly index: number; readonly id: string | null }[] = []
  let calls = 0

  const addAssistant = (turn: Turn, index: number) => {
    const find = kinds[index] === "call" ? callTurnSpans : kinds[index + 1] === "tool" ? blockSpans : proseSpans
    const run = runOf(turn, find)
    const previous = messages.at(-1)
    if (kinds[index] === "call" && previous?.role === "assistant") {
      previous.runs.push(run)
      previous.masked ||= turn.masked ?? false
    } else {
      requireAnswered(index)
      messages.push({ role: "assistant", runs: [run], calls: null, masked: turn.masked ?? false })
    }
    for (const part of run.parts) if (part.type === "tool_call") waiting.push({ index: calls++, id: part.call_id })
  }

  const addResult = (turn: Turn, index: number) => {
    const byId = turn.answers !== undefined && waiting.some(({ id }) => id !== null)
    const at = byId ? waiting.findIndex(({ id }) => id === turn.answers) : 0
    if (!waiting[at]) {
      throw new BadRow(
        "result-without-call",
        `Turn ${index + 1} is a tool result, but no call waits for it.`,
        `messages[${index}]`,
      )
    }
    // ShareGPT has one observation for all the calls of a turn.
    const answered = waiting.splice(at, turn.role === "observation" && kinds[index + 1] !== "tool" ? waiting.length : 1)
    const add = (run: Run, own: typeof answered) =>
      messages.push({ role: "tool", runs: [run], calls: own.map((call) => call.index), masked: false })
    const { content } = turn
    if (turn.role !== "observation" || typeof content !== "string") return void add(runOf(turn, wholeText), answered)
    const spans = resultSpans(content, answered.length)
    for (const [place, { start, end }] of spans.entries()) {
      const run = runOf(turn, () => textSpan(content, start, end), place === 0 ? 0 : start, spans[place + 1]?.start)
      add(
        place === 0 ? run : { ...run, role: null, extra: null },
        spans.length > 1 ? answered.slice(place, place + 1) : answered,
      )
    }
  }

  const requireAnswered = (index: number) => {
    if (waiting.length === 0) return
    const where = index < turns.length ? `before turn ${index + 1}` : "at the end"
    throw new BadRow(
      "call-unanswered",
      `${counted(waiting.length, "tool call has", "tool calls have")} no result ${where}.`,
      "messages",
    )
  }

  for (const [index, turn] of turns.entries()) {
    const kind = kinds[index] as TurnKind
    if (kind === "tool") addResult(turn, index)
    else if (kind === "assistant" || kind === "call") addAssistant(turn, index)
    else {
      requireAnswered(index)
      messages.push({ role: kind, runs: [runOf(turn, wholeText)], calls: null, masked: false })
    }
  }
  // A call that ends the conversation is its answer.
  if (messages.at(-1)?.role === "assistant") waiting = []
  requireAnswered(turns.length)
  return messages
}
