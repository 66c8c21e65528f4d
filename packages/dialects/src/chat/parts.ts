import { memberTexts, objectText } from "@trajmill/io/json/text"
import { isObject, parseIfJson } from "@trajmill/io/json/values"
import { BadRow, quote } from "@trajmill/model/finding"
import type { Part, ToolCall } from "@trajmill/model/trajectory"
import type { SlotKind } from "../conversation/slots.ts"
import { UNFILLED } from "../conversation/slots.ts"
import { ARGUMENT_KEYS, callPart } from "../conversation/spans.ts"
import type { Turn } from "../conversation/turn.ts"
import { asParts } from "../conversation/turn.ts"
import type { Fields } from "../fields.ts"
import { BEDROCK_BLOCKS } from "./bedrock.ts"
import { CALL_ID_KEYS, TOOL_NAME_KEYS } from "./call-keys.ts"
import { checkOwnBounds } from "./clips.ts"
import { GEMINI_PARTS } from "./gemini.ts"
import { audioRefused, itemOf, RATE_KEYS, rateIn, rateOf } from "./media.ts"
import type { RowReading } from "./row-reading.ts"
import { structuredJson } from "./row-reading.ts"
import { TYPED_BLOCKS } from "./typed-blocks.ts"

// The typed parts of a turn, and the calls that it keeps apart from its text.

type Values = Readonly<Record<string, unknown>>

/** Reads one kind of block. `given` is what the block's naming key holds, or the block itself if it has a `type`. */
export type BlockReader = (read: TurnParts, given: Fields, block: Fields) => Part[]
export type BlockReaders = Readonly<Record<string, BlockReader>>

/** For blocks that have no `type`, by the key that says what they are. */
const KEYED_BLOCKS = new Map(Object.entries({ ...GEMINI_PARTS, ...BEDROCK_BLOCKS }))
const BLOCKS_BY_TYPE = new Map(Object.entries(TYPED_BLOCKS))

/** Parts that are refused, and must not pass for a tool's own JSON. */
const UNREAD_TYPE = /audio|file|document|resource|search_result/
const CALL_KEYS = ["type", "index", ...CALL_ID_KEYS, ...TOOL_NAME_KEYS]
const MEDIA_KEYS = ["bytes", "url", "path", "source", "value", "content"]
/** What a record of one file says beside its bytes or its place. */
const FILE_KEYS = ["type", "media_type", "format", "data"]

const isGiven = (value: unknown): boolean => value !== null && value !== undefined
const textUnder = (values: Values, keys: ReadonlyArray<string>): string | undefined =>
  keys.map((key) => values[key]).find((value) => typeof value === "string")

const isCall = (values: Values): boolean =>
  isObject(values.function) ||
  (textUnder(values, TOOL_NAME_KEYS) !== undefined && ARGUMENT_KEYS.some((key) => isGiven(values[key])))

/** Qwen's parts have no type, and Bedrock's `json` is a result's value. */
const typeOf = (values: Values): unknown =>
  values.type ?? ["text", "image", "video", "audio", "json"].find((key) => isGiven(values[key]))

const namingKeyOf = (values: Values): string | undefined =>
  Object.keys(values).find((key) => KEYED_BLOCKS.has(key) && isObject(values[key]))

/** Whether a value says what kind of part it is. */
export const isBlock = (value: unknown): boolean =>
  isObject(value) && (typeOf(value) !== undefined || namingKeyOf(value) !== undefined)

/** A tool's own records may have a `type` too, or a `text` among other keys, as the hits of a search do. */
function isPartOfResult(value: unknown): boolean {
  if (typeof value === "string") return /^\s*\{.*"type"/s.test(value)
  if (!isObject(value) || !isBlock(value)) return false
  const { type, text } = value
  if (isGiven(type)) return BLOCKS_BY_TYPE.has(String(type)) || UNREAD_TYPE.test(String(type))
  return !isGiven(text) || Object.values(value).filter(isGiven).length === 1
}

/** One turn's parts as they are read, with the keys in them that nothing took. */
export class TurnParts {
  /** The results that stand among the parts, as Anthropic's and Gemini's do in a user's turn. */
  readonly results: Turn[] = []
  private readonly unread = new Map<string, string>()

  constructor(
    readonly row: RowReading,
    private readonly field: string,
  ) {}

  /** A turn's `extra`, with those keys added. */
  extraWith(extra: string | null): string | null {
    return this.unread.size === 0 ? extra : objectText([...memberTexts(extra ?? "{}"), ...this.unread])
  }

  /** Keeps the keys that are not `known`, named below `place`. That is empty for the keys of the turn itself. */
  leave(fields: Fields, known: ReadonlyArray<string>, place: string): void {
    for (const [key, value] of Object.entries(fields.values)) {
      const isEmpty = value === null || value === false || (Array.isArray(value) && value.length === 0)
      if (!isEmpty && !known.includes(key)) this.unread.set(place ? `${place}.${key}` : key, fields.json(key))
    }
  }

  /** `ifNone` is the arguments of a call that has none, in a form that may leave them out. */
  call(entry: Fields, place: string, ifNone?: string): ToolCall {
    const call = (isObject(entry.values.function) && entry.inner("function")) || entry
    const name = textUnder(call.values, TOOL_NAME_KEYS)
    const key = ARGUMENT_KEYS.find((one) => isGiven(call.values[one]))
    const hasOtherKeys = () =>
      Object.keys(call.values).some((one) => !CALL_KEYS.includes(one) && isGiven(call.values[one]))
    const given = key !== undefined ? this.argumentsOf(call, key) : hasOtherKeys() ? undefined : ifNone
    if (!name || given === undefined)
      throw new BadRow("call-invalid", `An entry of "${place}" lacks a "name" or "arguments".`, place)
    this.leave(entry, [...CALL_KEYS, key ?? ""], place)
    if (call !== entry) this.leave(call, ["name", key ?? ""], place)
    return callPart(name, given, textUnder(entry.values, CALL_ID_KEYS))
  }

  private argumentsOf(call: Fields, key: string): string {
    const given = call.values[key]
    const isJson = typeof given === "string" && isObject(parseIfJson(given))
    return isJson ? given.trim() : structuredJson(call, key, this.row.isTyped)
  }

  addResult(content: Turn["content"], callId: unknown, toolName?: unknown): void {
    const answers = typeof callId === "string" ? callId : undefined
    this.results.push({ role: "tool", content, answers, toolName: typeof toolName === "string" ? toolName : undefined })
  }

  /** Any value as text, which is JSON unless the value is a string. */
  valueOf(fields: Fields, key: string): Part[] {
    const value = fields.values[key] ?? ""
    return [...asParts(typeof value === "string" ? value : structuredJson(fields, key, this.row.isTyped))]
  }

  /** What a tool returned: text, parts, or any other JSON. */
  resultOf(fields: Fields, key: string): Turn["content"] {
    const value = fields.values[key] ?? ""
    if (typeof value === "string") return value
    // A record with an `image` or a `json` among other keys is a value, and no part.
    const isRecord = isObject(value) && !isGiven(value.type) && Object.values(value).filter(isGiven).length > 1
    if (isRecord) return this.valueOf(fields, key)
    const entries: unknown[] = [value].flat()
    const isOneText = entries.length === 1 && typeof entries[0] === "string"
    const areParts = entries.length === 0 || isOneText || entries.some(isPartOfResult)
    return areParts ? this.of(fields, key) : this.valueOf(fields, key)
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
      const isRecord = isObject(block?.values) && (typeof entry !== "string" || "type" in block.values)
      if (block && isRecord) return this.block(block)
      if (typeof entry === "string") return asParts(entry)
      throw new BadRow("row-shape", `Entry ${at + 1} of "${key}" is not an object.`, this.field)
    })
  }

  block(block: Fields): Part[] {
    const { values } = block
    const namingKey = isGiven(values.type) ? undefined : namingKeyOf(values)
    if (namingKey !== undefined) {
      this.leave(block, [namingKey], "content")
      return (KEYED_BLOCKS.get(namingKey) as BlockReader)(this, block.inner(namingKey) as Fields, block)
    }
    const type = typeOf(values)
    if (type === undefined && isCall(values)) return [this.call(block, "content")]
    const reader = BLOCKS_BY_TYPE.get(String(type))
    if (reader) return reader(this, block, block)
    if (String(type).includes("audio")) throw audioRefused()
    throw this.refusalOf(block)
  }

  refusalOf({ values }: Fields): BadRow {
    const keys = Object.keys(values).filter((key) => key !== "type" && isGiven(values[key]))
    const type = isGiven(values.type) ? `the type ${quote(String(values.type))}` : "no type"
    const problem = `A content part with ${type} and the keys ${quote(keys.join(", "))} is no text, image, video, call or result.`
    return new BadRow("row-shape", `${problem} A --read script can make one of it, or leave it out.`, this.field)
  }

  /** A part that says by its media type, such as `image/png`, what its file is. `options` are a video's own keys. */
  file(mime: string, source: unknown, options: Values = {}): Part {
    const kind = mime.split("/")[0]
    if (kind === "audio") throw audioRefused()
    if (kind !== "image" && kind !== "video") {
      const problem = `A content part holds ${quote(mime)}, and only images and videos are read.`
      throw new BadRow("media-unsupported", problem, this.field)
    }
    if (kind === "video" && !Array.isArray(source)) checkOwnBounds(this.row, options)
    const item = itemOf(this.row, source, kind, rateIn(options) ?? rateOf(this.row))
    return { type: kind, media: this.row.inline.push(item) - 1 }
  }

  /** A part that names its file, or else stands for the next of the row's list. */
  media(block: Fields, kind: SlotKind): Part {
    const { values } = block
    const keys = [kind, `${kind}_url`, ...MEDIA_KEYS]
    const key = keys.find((name) => (values[name] ?? "") !== "" && values[name] !== `<${kind}>`)
    this.leave(block, ["type", ...keys, ...RATE_KEYS], "content")
    if (key === undefined) {
      if (kind === "video") checkOwnBounds(this.row, values)
      return { type: kind, media: UNFILLED }
    }
    const inner = isObject(values[key]) && block.inner(key)
    if (inner) this.leave(inner, [...FILE_KEYS, ...MEDIA_KEYS, ...RATE_KEYS], "content")
    return this.file(kind, key === "bytes" ? values : values[key], values)
  }
}
