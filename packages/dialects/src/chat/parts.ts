import { memberTexts, objectText } from "@trajmill/io/json/text"
import { isObject, parseIfJson } from "@trajmill/io/json/values"
import { BadRow, quote } from "@trajmill/model/finding"
import type { Part, ToolCall } from "@trajmill/model/trajectory"
import type { SlotKind } from "../conversation/slots.ts"
import { UNFILLED } from "../conversation/slots.ts"
import { ARGUMENT_KEYS, callPart, callTurnSpans } from "../conversation/spans.ts"
import type { Turn } from "../conversation/turn.ts"
import { asParts } from "../conversation/turn.ts"
import type { Fields } from "../fields.ts"
import { checkOwnBounds } from "./clips.ts"
import { audioRefused, itemOf, RATE_KEYS, rateIn, rateOf } from "./media.ts"
import type { RowReading } from "./row-reading.ts"
import { structuredJson } from "./row-reading.ts"

// The typed parts of a turn, and the calls that it keeps apart from its text.

/** One turn's parts as they are read, with the keys in them that nothing took. */
export class TurnParts {
  /** Anthropic's results, which stand in a user's turn. */
  readonly results: Turn[] = []
  private readonly unread = new Map<string, string>()

  constructor(
    private readonly row: RowReading,
    private readonly field: string,
  ) {}

  /** A turn's `extra`, with those keys added. */
  extraWith(extra: string | null): string | null {
    return this.unread.size === 0 ? extra : objectText([...memberTexts(extra ?? "{}"), ...this.unread])
  }

  leave(fields: Fields, known: ReadonlyArray<string>, place: string): void {
    for (const [key, value] of Object.entries(fields.values)) {
      const isEmpty = value === null || value === false || (Array.isArray(value) && value.length === 0)
      if (!isEmpty && !known.includes(key)) this.unread.set(`${place}.${key}`, fields.json(key))
    }
  }

  call(entry: Fields, place: string): ToolCall {
    const call = (isObject(entry.values.function) && entry.inner("function")) || entry
    const name = call.values.name ?? call.values.function_name
    const key = ARGUMENT_KEYS.find((one) => (call.values[one] ?? null) !== null)
    if (typeof name !== "string" || name === "" || key === undefined)
      throw new BadRow("call-invalid", `An entry of "${place}" lacks a "name" or "arguments".`, place)
    const given = call.values[key]
    const isJson = typeof given === "string" && isObject(parseIfJson(given))
    const id = entry.values.id ?? entry.values.tool_call_id ?? entry.values.call_id
    this.leave(entry, [...CALL_KEYS, key], place)
    if (call !== entry) this.leave(call, ["name", key], place)
    return callPart(
      name,
      isJson ? given.trim() : structuredJson(call, key, this.row.isTyped),
      typeof id === "string" ? id : null,
    )
  }

  /** The parts of a string, or of a list of typed blocks and strings. */
  of(fields: Fields, key: string): Part[] {
    const content = fields.values[key] ?? ""
    if (typeof content === "string") return [...asParts(content)]
    const list = fields.inner(key)
    if (!list) throw new BadRow("row-shape", `"${key}" is neither text nor a list of parts.`, this.field)
    if (!Array.isArray(content)) return this.block(list)
    return content.flatMap((entry, at) => {
      const block = list.inner(String(at))
      const isBlock = isObject(block?.values) && (typeof entry !== "string" || "type" in block.values)
      if (block && isBlock) return this.block(block)
      if (typeof entry === "string") return asParts(entry)
      throw new BadRow("row-shape", `Entry ${at + 1} of "${key}" is not an object.`, this.field)
    })
  }

  private block(block: Fields): Part[] {
    const { values } = block
    const has = (key: string) => (values[key] ?? null) !== null
    // Qwen's own parts have no type.
    const type = String(values.type ?? ["text", "image", "video"].find(has))
    const textual = TEXT_TYPES.get(type)
    const key = textual && ["text", "value", type].find((name) => typeof values[name] === "string")
    if (textual && key) {
      this.leave(block, ["type", key], "content")
      return values[key] === "" ? [] : [{ type: textual, text: values[key] as string }]
    }
    const kind = /^(?:input_)?(image|video)(?:_url)?$/.exec(type)?.[1] as SlotKind | undefined
    if (kind) return [this.media(block, kind)]
    if (type === "tool_call" && typeof values.value === "string")
      return callTurnSpans(values.value).map(({ part }) => part)
    if (type === "tool_call" || type === "tool_use") return [this.call(block, "content")]
    if (type === "tool_result") {
      this.leave(block, ["type", "tool_use_id", "content"], "content")
      const answers = typeof values.tool_use_id === "string" ? values.tool_use_id : undefined
      const content = typeof values.content === "string" ? values.content : this.of(block, "content")
      this.results.push({ role: "tool", content, answers })
      return []
    }
    if (type === "redacted_thinking") {
      this.unread.set(`content.${type}`, block.json("data"))
      return []
    }
    if (type.includes("audio")) throw audioRefused()
    throw new BadRow("row-shape", `A content part has the type ${quote(type)}, or lacks its text.`, this.field)
  }

  private media(block: Fields, kind: SlotKind): Part {
    const isGiven = (value: unknown) => (value ?? "") !== "" && value !== `<${kind}>`
    const key = [kind, `${kind}_url`, ...MEDIA_KEYS].find((name) => isGiven(block.values[name]))
    this.leave(block, ["type", kind, `${kind}_url`, ...MEDIA_KEYS, ...RATE_KEYS], "content")
    if (kind === "video" && !Array.isArray(block.values[key ?? ""])) checkOwnBounds(this.row, block.values)
    if (key === undefined) return { type: kind, media: UNFILLED }
    const inner = isObject(block.values[key]) && block.inner(key)
    if (inner) this.leave(inner, ["type", "media_type", "data", ...MEDIA_KEYS, ...RATE_KEYS], "content")
    const item = itemOf(
      this.row,
      key === "bytes" ? block.values : block.values[key],
      kind,
      rateIn(block.values) ?? rateOf(this.row),
    )
    return { type: kind, media: this.row.inline.push(item) - 1 }
  }
}

const CALL_KEYS = ["type", "id", "tool_call_id", "call_id", "index", "function", "name", "function_name"]
const MEDIA_KEYS = ["bytes", "url", "path", "source", "value"]
const TEXT_TYPES = new Map<string, "text" | "reasoning">([
  ["text", "text"],
  ["input_text", "text"],
  ["output_text", "text"],
  ["reasoning", "reasoning"],
  ["thinking", "reasoning"],
])
