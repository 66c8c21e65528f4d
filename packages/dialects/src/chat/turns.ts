import { elementTexts } from "@trajmill/io/json/text"
import { isObject } from "@trajmill/io/json/values"
import { BadRow, quote } from "@trajmill/model/finding"
import type { Part, ToolCall } from "@trajmill/model/trajectory"
import { TURN_KINDS, type Turn } from "../conversation/messages.ts"
import { UNFILLED } from "../conversation/slots.ts"
import { proseSpans } from "../conversation/spans.ts"
import type { MediaItem } from "../conversation/unify.ts"
import { Fields } from "../fields.ts"
import { itemOf } from "./media.ts"

/** The objects of a list. Their text is looked up only if it is asked for, which is rare. */
export function memberFields(fields: Fields, key: string): Fields[] {
  let texts: string[] | undefined
  return (fields.values[key] as ReadonlyArray<unknown>).map((value, index) => {
    // Arrow's JSON type holds each object as text.
    const parsed = typeof value === "string" ? parseObject(value) : value
    if (!isObject(parsed))
      throw new BadRow("row-shape", `Entry ${index + 1} of "${key}" is not an object.`, `${key}[${index}]`)
    return new Fields(parsed, () => {
      if (typeof value === "string") return value
      texts ??= elementTexts(fields.json(key))
      return texts[index]
    })
  })
}

function parseObject(text: string) {
  try {
    const value: unknown = JSON.parse(text)
    return isObject(value) ? value : undefined
  } catch {
    return undefined
  }
}

function callOf(entry: Fields): ToolCall {
  const { id, function: wrapped } = entry.values
  const call = isObject(wrapped) ? new Fields(wrapped, () => entry.json("function")) : entry
  const { name, arguments: given = null } = call.values
  if (typeof name !== "string" || name === "" || given === null) {
    throw new BadRow("call-invalid", 'An entry of "tool_calls" lacks a "name" or "arguments".', "tool_calls")
  }
  const text = typeof given === "string" && parseObject(given) ? given.trim() : call.json("arguments")
  return { type: "tool_call", name, arguments: text, call_id: typeof id === "string" ? id : null, media: null }
}

function partsOf(entry: Fields, inline: MediaItem[], field: string): Part[] {
  const { type, text } = entry.values
  if (type === "text" && typeof text === "string") return text === "" ? [] : [{ type: "text", text }]
  const kind = /^(image|video)(_url)?$/.exec(String(type))?.[1] as "image" | "video" | undefined
  if (!kind)
    throw new BadRow("row-shape", `A content part has the type ${quote(String(type))}, or lacks its text.`, field)
  const carried = [kind, `${kind}_url`, "url", "path"].some((key) => (entry.values[key] ?? null) !== null)
  return [{ type: kind, media: carried ? inline.push(itemOf(entry.values, kind)) - 1 : UNFILLED }]
}

const turnKeys = (role: string, content: string) => ({
  role,
  content,
  known: [role, content, "tool_calls", "tool_call_id", "reasoning_content"],
})
const [SHAREGPT_KEYS, USUAL_KEYS] = [turnKeys("from", "value"), turnKeys("role", "content")]

/** What a turn says, where the source keeps some of its parts apart. */
function typedContent(fields: Fields, key: string, inline: MediaItem[], field: string, fromAssistant: boolean): Part[] {
  const { [key]: content, reasoning_content: reasoning } = fields.values
  const [first, ...rest] = Array.isArray(content)
    ? memberFields(fields, key).flatMap((entry) => partsOf(entry, inline, field))
    : content
      ? [{ type: "text", text: content as string } as const]
      : []
  if (hasText(reasoning)) return [{ type: "reasoning", text: reasoning }, ...(first ? [first] : []), ...rest]
  if (!first) return []
  return [
    ...(first.type === "text" && fromAssistant ? proseSpans(first.text).map(({ part }) => part) : [first]),
    ...rest,
  ]
}

const hasText = (value: unknown): value is string => typeof value === "string" && value !== ""

/** The turns of a list in ShareGPT's, ms-swift's or OpenAI's form. Media written inside them is added to `inline`. */
export function turnsOf(row: Fields, key: string, inline: MediaItem[]): Turn[] {
  return memberFields(row, key).map((fields, index) => {
    const { values } = fields
    const field = () => `${key}[${index}]`
    const keys = typeof values.from === "string" ? SHAREGPT_KEYS : USUAL_KEYS
    const [role, content] = [values[keys.role], values[keys.content] ?? null]
    const calls = Array.isArray(values.tool_calls) ? memberFields(fields, "tool_calls").map(callOf) : []
    const hasContent = typeof content === "string" || Array.isArray(content) || (content === null && calls.length > 0)
    if (typeof role !== "string" || !hasContent) {
      const message = `Turn ${index + 1} needs a "${keys.role}" and a "${keys.content}" that is text.`
      throw new BadRow("row-shape", message, field())
    }
    const fromAssistant = TURN_KINDS.get(role) === "assistant"
    if (calls.length > 0 && !fromAssistant)
      throw new BadRow("call-invalid", `Turn ${index + 1} has calls but is ${quote(role)}.`, field())

    const isText = typeof content === "string" && calls.length === 0 && !hasText(values.reasoning_content)
    return {
      role,
      content: isText ? content : [...typedContent(fields, keys.content, inline, field(), fromAssistant), ...calls],
      extra: fields.others(keys.known),
      masked: values.loss === false || Number(values.weight ?? 1) === 0,
      answers: typeof values.tool_call_id === "string" ? values.tool_call_id : undefined,
    }
  })
}
