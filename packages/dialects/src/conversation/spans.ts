import { Damage } from "@trajmill/io/errors"
import { elementsOf, membersOf, type Span, skipSpace, textOf, valueEnd } from "@trajmill/io/json/text"
import { isObject, parseJson } from "@trajmill/io/json/values"
import { BadRow } from "@trajmill/model/finding"
import type { Part, ToolCall } from "@trajmill/model/trajectory"

// Finds the parts in the text of one turn. What lies between them is spelling.

export interface PartSpan extends Span {
  readonly part: Part
}

export const THINK = ["<think>", "</think>"] as const
export const CALL = ["<tool_call>", "</tool_call>"] as const
export const RESULT = ["<tool_response>", "</tool_response>"] as const

export const textSpan = (content: string, start: number, end: number): PartSpan[] =>
  start < end ? [{ start, end, part: { type: "text", text: content.slice(start, end) } }] : []

const trimmedEnd = (content: string, start: number, end: number) => start + content.slice(start, end).trimEnd().length

/** Reasoning is a `<think>` block that opens the turn. Anywhere else the tag is text. */
export function reasoningSpan(content: string): { spans: PartSpan[]; rest: number } {
  const open = skipSpace(content, 0)
  const close = content.startsWith(THINK[0], open) ? content.indexOf(THINK[1], open) : -1
  if (close === -1) return { spans: [], rest: 0 }
  const start = skipSpace(content, open + THINK[0].length)
  const end = trimmedEnd(content, start, close)
  const part = { type: "reasoning", text: content.slice(start, end) } as const
  return { spans: [{ start, end, part }], rest: skipSpace(content, close + THINK[1].length) }
}

export function proseSpans(content: string): PartSpan[] {
  const { spans, rest } = reasoningSpan(content)
  return [...spans, ...textSpan(content, rest, content.length)]
}

export const invalidCall = (problem: string) => new BadRow("call-invalid", `A tool call ${problem}`)

export const callPart = (name: string, given: string, id: string | null = null): ToolCall => ({
  type: "tool_call",
  name,
  arguments: given,
  call_id: id,
  media: null,
})

/** What sources call a call's arguments. The first that a call has counts. */
export const ARGUMENT_KEYS = ["arguments", "parameters", "args", "input"]

function callSpan(content: string, call: unknown, start: number): PartSpan {
  if (isObject(call) && isObject(call.function))
    return callSpan(content, call.function, (membersOf(content, start).get("function") as Span).start)
  const name = isObject(call) ? (call.name ?? call.function) : undefined
  if (!isObject(call) || typeof name !== "string" || name === "") throw invalidCall('has no "name".')
  const key = ARGUMENT_KEYS.find((one) => (call[one] ?? null) !== null)
  if (key === undefined) throw invalidCall('has no "arguments"; write {} for none.')
  const span = membersOf(content, start).get(key) as Span
  return { start: span.start, end: span.end, part: callPart(name, textOf(content, span)) }
}

/** The calls in a JSON object, or in an array of them. */
function callSpans(content: string, json: Span): PartSpan[] {
  let value: unknown
  try {
    value = parseJson(textOf(content, json))
  } catch (cause) {
    throw cause instanceof Damage && cause.code === "json-invalid"
      ? invalidCall(`does not parse. ${cause.message}`)
      : cause
  }
  if (!Array.isArray(value)) return [callSpan(content, value, json.start)]
  if (value.length === 0) throw invalidCall("is an empty list.")
  return elementsOf(content, json.start).map(({ start }, index) => callSpan(content, value[index], start))
}

const opensJson = (content: string, at: number) => content[at] === "{" || content[at] === "["

/** JSON objects and lists one after another, with or without commas. `end` is past any space after the last. */
function valuesAt(content: string, from: number): { values: Span[]; end: number } {
  const values: Span[] = []
  let end = from
  for (let start = from; opensJson(content, start); start = content[end] === "," ? skipSpace(content, end + 1) : end) {
    const valueEnds = valueEnd(content, start)
    if (valueEnds === -1) break
    values.push({ start, end: valueEnds })
    end = skipSpace(content, valueEnds)
  }
  return { values, end }
}

/** Some calls, with the tags around them. */
export interface Block extends Span {
  readonly calls: ReadonlyArray<PartSpan>
}

/** A block ends where its JSON does, so an argument can hold the closing tag. Throws `BadRow`. */
export function jsonBlockAt(content: string, open: number): Block {
  const { values, end } = valuesAt(content, skipSpace(content, open + CALL[0].length))
  if (values.length === 0 || !content.startsWith(CALL[1], end))
    throw invalidCall(`is not one JSON value between ${CALL[0]} and ${CALL[1]}.`)
  return { start: open, end: end + CALL[1].length, calls: values.flatMap((json) => callSpans(content, json)) }
}

/** The blocks after a turn's reasoning. They start where the first group of `opening` matches. */
export function* blocksIn(content: string, opening: RegExp, blockAt = jsonBlockAt): Generator<Block> {
  for (let from = reasoningSpan(content).rest; ; ) {
    opening.lastIndex = from
    const found = opening.exec(content)
    if (!found) return
    from = opening.lastIndex
    if (found[1] === undefined) continue
    const block = blockAt(content, found.index)
    yield block
    from = block.end
  }
}

/** A turn's reasoning, its blocks' calls, and the prose around those. */
export function spansAround(content: string, blocks: Iterable<Block>): PartSpan[] {
  const { spans, rest } = reasoningSpan(content)
  let from = rest
  for (const { start, end, calls } of blocks) {
    spans.push(...textSpan(content, from, trimmedEnd(content, from, start)))
    for (const call of calls) spans.push(call)
    from = skipSpace(content, end)
  }
  return [...spans, ...textSpan(content, from, content.length)]
}

const JSON_BLOCK = /(<tool_call>[ \t\r\n]*[{[])/g

/** Prose and `<tool_call>` blocks. */
export const blockSpans = (content: string): PartSpan[] => spansAround(content, blocksIn(content, JSON_BLOCK))

/** The calls of bare JSON that runs from `start` to the end of the turn, if it does. Throws `BadRow`. */
export function bareCallsAt(content: string, start: number): PartSpan[] | undefined {
  const { values, end } = valuesAt(content, start)
  if (values.length === 0 || content.slice(end).trim() !== "") return undefined
  return values.length === 1
    ? callSpans(content, values[0] as Span)
    : values.flatMap((json) => callSpans(content, json))
}

/** A turn that must hold calls: bare JSON after any reasoning, or blocks. */
export function callTurnSpans(content: string): PartSpan[] {
  const { spans, rest } = reasoningSpan(content)
  const start = skipSpace(content, rest)
  const bare = bareCallsAt(content, start)
  if (bare) return spans.length > 0 ? [...spans, ...bare] : bare
  // This says why it does not parse.
  if (opensJson(content, start) && !content.includes(CALL[0])) return callSpans(content, { start, end: content.length })
  const blocks = blockSpans(content)
  if (blocks.some(({ part }) => part.type === "tool_call")) return blocks
  throw invalidCall(`is missing: the turn holds neither JSON nor a ${CALL[0]} block.`)
}

export const RESULT_JOINT_PATTERN = /<\/tool_response>\s*<tool_response>/g

/** The results in a turn, each without its tags. Templates add the outermost, so those may be absent. */
export function resultSpans(content: string): Span[] {
  const trimmed = content.trim()
  const wrapped = trimmed.startsWith(RESULT[0]) && trimmed.endsWith(RESULT[1])
  const spans: Span[] = []
  const afterTag = (at: number) => (content[at] === "\n" ? at + 1 : at)
  const add = (start: number, tag: number) =>
    spans.push({ start, end: tag > start && content[tag - 1] === "\n" ? tag - 1 : tag })
  let start = wrapped ? afterTag(content.indexOf(RESULT[0]) + RESULT[0].length) : 0
  for (const joint of content.matchAll(RESULT_JOINT_PATTERN)) {
    add(start, joint.index)
    start = afterTag(joint.index + joint[0].length)
  }
  if (wrapped) add(start, content.lastIndexOf(RESULT[1]))
  else spans.push({ start, end: content.length })
  return spans
}

/** A pattern for Markdown's code. A search that has it as an alternative passes over the tags that are quoted. */
export const QUOTED = "```[\\s\\S]*?```|`[^`\\n]*`"
