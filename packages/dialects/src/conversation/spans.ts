import { Damage } from "@trajmill/io/errors"
import { elementsOf, membersOf, type Span, skipSpace, textOf, valueEnd } from "@trajmill/io/json/text"
import { isObject, parseJson } from "@trajmill/io/json/values"
import { BadRow } from "@trajmill/model/finding"
import type { Part } from "@trajmill/model/trajectory"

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
function reasoningSpan(content: string): { spans: PartSpan[]; rest: number } {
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

const invalidCall = (problem: string) => new BadRow("call-invalid", `A tool call ${problem}`)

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
  const [calls, spans] = Array.isArray(value) ? [value, elementsOf(content, json.start)] : [[value], [json]]
  if (calls.length === 0) throw invalidCall("is an empty list.")
  return calls.map((call, index) => {
    if (!isObject(call) || typeof call.name !== "string" || call.name === "") throw invalidCall('has no "name".')
    if ((call.arguments ?? null) === null) throw invalidCall('has no "arguments"; write {} for none.')
    const span = membersOf(content, spans[index]?.start).get("arguments") as Span
    const part = {
      type: "tool_call",
      name: call.name,
      arguments: textOf(content, span),
      call_id: null,
      media: null,
    } as const
    return { start: span.start, end: span.end, part }
  })
}

/** Prose and `<tool_call>` blocks. A block ends where its JSON does, so an argument can hold the closing tag. */
export function blockSpans(content: string): PartSpan[] {
  const { spans, rest } = reasoningSpan(content)
  let from = rest
  for (
    let open = content.indexOf(CALL[0], from);
    open !== -1;
    open = content.indexOf(CALL[0], Math.max(from, open + 1))
  ) {
    const start = skipSpace(content, open + CALL[0].length)
    if (content[start] !== "{" && content[start] !== "[") continue
    const end = valueEnd(content, start)
    const close = end === -1 ? -1 : skipSpace(content, end)
    if (close === -1 || !content.startsWith(CALL[1], close)) {
      throw invalidCall(`is not one JSON value between ${CALL[0]} and ${CALL[1]}.`)
    }
    spans.push(...textSpan(content, from, trimmedEnd(content, from, open)))
    for (const call of callSpans(content, { start, end })) spans.push(call)
    from = skipSpace(content, close + CALL[1].length)
  }
  return [...spans, ...textSpan(content, from, content.length)]
}

/** A turn that must hold calls: bare JSON after any reasoning, or blocks. */
export function callTurnSpans(content: string): PartSpan[] {
  const { spans, rest } = reasoningSpan(content)
  const json = { start: skipSpace(content, rest), end: trimmedEnd(content, 0, content.length) }
  const bare = content[json.start] === "{" || content[json.start] === "["
  if (bare && (valueEnd(content, json.start) === json.end || !content.includes(CALL[0]))) {
    return [...spans, ...callSpans(content, json)]
  }
  const blocks = blockSpans(content)
  if (blocks.some(({ part }) => part.type === "tool_call")) return blocks
  throw invalidCall(`is missing: the turn holds neither JSON nor a ${CALL[0]} block.`)
}

/** The results in a turn that answers `expected` calls: each without its tags, or the whole turn if they do not add up. */
export function resultSpans(content: string, expected: number): Span[] {
  const whole = { start: 0, end: content.length }
  const trimmed = content.trim()
  const wrapped = trimmed.startsWith(RESULT[0]) && trimmed.endsWith(RESULT[1])
  const spans: Span[] = []
  const afterTag = (at: number) => (content[at] === "\n" ? at + 1 : at)
  const add = (start: number, tag: number) =>
    spans.push({ start, end: tag > start && content[tag - 1] === "\n" ? tag - 1 : tag })
  let start = wrapped ? afterTag(content.indexOf(RESULT[0]) + RESULT[0].length) : 0
  for (const joint of content.matchAll(/<\/tool_response>\s*<tool_response>/g)) {
    add(start, joint.index)
    start = afterTag(joint.index + joint[0].length)
  }
  if (wrapped) add(start, content.lastIndexOf(RESULT[1]))
  else spans.push({ start, end: content.length })
  return spans.length === 1 || spans.length === expected ? spans : [whole]
}
