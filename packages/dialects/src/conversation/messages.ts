import { parseIfJson } from "@trajmill/io/json/values"
import { BadRow, counted, quote } from "@trajmill/model/finding"
import type { Part, Role } from "@trajmill/model/trajectory"
import type { PartSpan } from "./spans.ts"
import { blockSpans, callTurnSpans, proseSpans, resultSpans, textSpan } from "./spans.ts"
import type { Turn, TurnKind } from "./turn.ts"
import { hasCallPart, kindOf, TURN_KINDS, TurnText } from "./turn.ts"

/** The parts of one source turn, and what was written around them. */
export interface Run {
  readonly role: string | null
  parts: Part[]
  gaps: string[]
  readonly extra: string | null
  readonly masked: boolean
}

export interface OpenMessage {
  readonly role: Role
  readonly runs: Run[]
  readonly calls: number[] | null
}

export function unknownRole(turn: Turn, index: number, known: Iterable<string>) {
  const message = `Turn ${index + 1} has the role ${quote(turn.role)}; the roles are ${[...known].join(", ")}.`
  return new BadRow("role-unknown", message, `messages[${index}]`)
}

type Finder = (text: string) => ReadonlyArray<PartSpan>

/** Without `find`, the turn's parts are taken as they are. */
function runOf(turn: Turn, find: Finder | undefined, from = 0, to?: number): Run {
  const { content, extra = null, masked = false } = turn
  const run: Run = { role: turn.continues ? null : turn.role, extra, masked, parts: [], gaps: [] }
  if (!find) return Object.assign(run, { parts: [...(content as Part[])], gaps: Array(content.length + 1).fill("") })
  const typed = typeof content === "string" ? undefined : new TurnText(content)
  const text = typed?.text ?? (content as string)
  let passed = from
  for (const span of find(text)) {
    for (const part of typed?.partsOf(span) ?? [span.part]) {
      run.gaps.push(text.slice(passed, span.start))
      run.parts.push(part)
      passed = span.end
    }
  }
  run.gaps.push(text.slice(passed, to))
  return run
}

const wholeText = (content: string) => textSpan(content, 0, content.length)
const inputRun = (turn: Turn) => runOf(turn, typeof turn.content === "string" ? wholeText : undefined)

function assistantRun(turn: Turn, kind: TurnKind | undefined, next: TurnKind | undefined): Run {
  const { spans, content } = turn
  if (spans) return runOf(turn, () => spans)
  if (kind === "call" && !hasCallPart(turn)) return runOf(turn, callTurnSpans)
  return runOf(turn, typeof content !== "string" ? undefined : next === "tool" ? blockSpans : proseSpans)
}

/** Whether a turn is a JSON list with this many entries, as some sources answer parallel calls. */
function listsResults({ content }: Turn, count: number) {
  const list = parseIfJson(new TurnText(content).text)
  return Array.isArray(list) && list.length === count
}

const isCall = ({ type }: Part) => type === "tool_call"
const isOnlyReasoning = ({ runs }: OpenMessage) =>
  runs.length === 1 && runs[0]?.parts.length === 1 && runs[0].parts[0]?.type === "reasoning"

/** Joins an assistant's prose and calls into one message, and gives each result its call. */
export function toMessages(turns: ReadonlyArray<Turn>): OpenMessage[] {
  const kinds = turns.map((turn, index) => {
    const kind = kindOf(turn)
    if (kind) return kind
    throw unknownRole(turn, index, TURN_KINDS.keys())
  })
  const messages: OpenMessage[] = []
  let waiting: { readonly index: number; readonly id: string | null; readonly name: string }[] = []
  let calls = 0

  const addAssistant = (turn: Turn, index: number) => {
    const run = assistantRun(turn, kinds[index], kinds[index + 1])
    const previous = messages.at(-1)
    // Among the items of one reply, words may stand after a call.
    const isAmidCalls = () => kinds[index + 1] === "tool" || run.parts.some(isCall)
    const goesOn =
      previous?.role === "assistant" &&
      (kinds[index] === "call" ||
        (waiting.length > 0 ? isAmidCalls() : isOnlyReasoning(previous) && run.parts[0]?.type !== "reasoning"))
    if (goesOn) previous.runs.push(run)
    else {
      requireAnswered(index)
      messages.push({ role: "assistant", runs: [run], calls: null })
    }
    for (const part of run.parts)
      if (part.type === "tool_call") waiting.push({ index: calls++, id: part.call_id, name: part.name })
  }

  const addResult = (turn: Turn, index: number) => {
    const byId = turn.answers !== undefined && waiting.some(({ id }) => id !== null)
    const named = turn.toolName === undefined ? 0 : waiting.findIndex(({ name }) => name === turn.toolName)
    const at = byId ? waiting.findIndex(({ id }) => id === turn.answers) : Math.max(named, 0)
    if (!waiting[at]) {
      throw new BadRow(
        "result-without-call",
        `Turn ${index + 1} is a tool result, but no call waits for it.`,
        `messages[${index}]`,
      )
    }
    const add = (run: Run, count: number) =>
      messages.push({ role: "tool", runs: [run], calls: waiting.splice(at, count).map((call) => call.index) })
    // ShareGPT has one observation for all the calls of a turn.
    const isObservation = turn.role === "observation"
    const mayAnswerAll = waiting.length > 1 && !byId && at === 0 && kinds[index + 1] !== "tool"
    const answered =
      mayAnswerAll && (isObservation || turn.isShared || listsResults(turn, waiting.length)) ? waiting.length : 1
    if (!turn.isWrapped && !(isObservation && typeof turn.content === "string"))
      return void add(inputRun(turn), answered)

    const text = typeof turn.content === "string" ? turn.content : new TurnText(turn.content).text
    let spans = resultSpans(text)
    const isApart =
      spans.length === answered || (turn.isWrapped && answered === 1 && spans.length <= waiting.length - at)
    if (spans.length > 1 && !isApart) {
      const [first, last] = turn.isWrapped ? [spans[0], spans.at(-1)] : []
      spans = [{ start: first?.start ?? 0, end: last?.end ?? text.length }]
    }
    for (const [place, { start, end }] of spans.entries()) {
      const run = runOf(turn, () => textSpan(text, start, end), place === 0 ? 0 : start, spans[place + 1]?.start)
      add(place === 0 ? run : { ...run, role: null, extra: null }, spans.length > 1 ? 1 : answered)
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
      messages.push({ role: kind, runs: [inputRun(turn)], calls: null })
    }
  }
  // A call that ends the conversation is its answer.
  if (messages.at(-1)?.role === "assistant") waiting = []
  requireAnswered(turns.length)
  return messages
}
