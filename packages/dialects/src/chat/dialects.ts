import { isObject } from "@trajmill/io/json/values"
import { REACT_STYLE, type Style, SWIFT_STYLE } from "../conversation/spelling.ts"
import type { Dialect } from "../dialect.ts"
import { chatDecoder } from "./decode.ts"

type Turn = Record<string, unknown>

export const CHAT_STYLES: Readonly<Record<string, Style>> = {
  openai: { ...REACT_STYLE, roles: { ...REACT_STYLE.roles, tool: "tool", call: "assistant" } },
  sharegpt: { ...REACT_STYLE, roles: { ...REACT_STYLE.roles, user: "human", assistant: "gpt" } },
  "ms-swift": SWIFT_STYLE,
}

const chat = (name: string, isTypical: (turn: Turn) => boolean): Dialect => ({
  name,
  version: 1,
  recognises(record) {
    const turns = record.conversations ?? record.messages
    return Array.isArray(turns) && turns.some((turn) => isObject(turn) && isTypical(turn))
  },
  decode: chatDecoder(name, CHAT_STYLES[name] as Style),
})

export const openAi = chat("openai", (turn) => "tool_calls" in turn || "weight" in turn || Array.isArray(turn.content))

export const shareGpt = chat("sharegpt", (turn) => "from" in turn || turn.role === "function_call")

export const msSwift = chat("ms-swift", (turn) => "role" in turn)
