import { isObject } from "@trajmill/io/json/values"
import { REACT_STYLE, type Style, SWIFT_STYLE } from "../conversation/spelling.ts"
import type { Dialect } from "../dialect.ts"
import { chatDecoder } from "./decode.ts"

type Turn = Record<string, unknown>

const chat = (name: string, style: Style, isTypical: (turn: Turn) => boolean): Dialect => ({
  name,
  version: 1,
  recognises(record) {
    const turns = record.conversations ?? record.messages
    return Array.isArray(turns) && turns.some((turn) => isObject(turn) && isTypical(turn))
  },
  decode: chatDecoder(name, style),
})

export const openAi = chat(
  "openai",
  { ...REACT_STYLE, roles: { ...REACT_STYLE.roles, tool: "tool", call: "assistant" } },
  (turn) => "tool_calls" in turn || Array.isArray(turn.content),
)

export const shareGpt = chat(
  "sharegpt",
  { ...REACT_STYLE, roles: { ...REACT_STYLE.roles, user: "human", assistant: "gpt" } },
  (turn) => "from" in turn || turn.role === "function_call",
)

export const msSwift = chat("ms-swift", SWIFT_STYLE, (turn) => "role" in turn)
