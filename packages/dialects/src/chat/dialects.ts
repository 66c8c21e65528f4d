import { isObject } from "@trajmill/io/json/values"
import type { Style } from "../conversation/spelling.ts"
import { REACT_STYLE, SWIFT_STYLE } from "../conversation/spelling.ts"
import type { Dialect } from "../dialect.ts"
import { chatDecoder, turnsIn } from "./decode.ts"
import { ANSWER_KEYS, QUESTION_KEYS, RESPONSE_KEYS, TURNS_KEYS } from "./flat.ts"
import { sideKeysOf } from "./pairs.ts"
import { exchangeKeysOf } from "./turns.ts"

type Values = Readonly<Record<string, unknown>>

export const CHAT_STYLES: Readonly<Record<string, Style>> = {
  openai: { ...REACT_STYLE, roles: { ...REACT_STYLE.roles, tool: "tool", call: "assistant" } },
  sharegpt: { ...REACT_STYLE, roles: { ...REACT_STYLE.roles, user: "human", assistant: "gpt" } },
  "ms-swift": SWIFT_STYLE,
}

const general = (name: string, recognises: Dialect["recognises"]): Dialect => ({
  name,
  version: 3,
  isGeneral: true,
  recognises,
  decode: chatDecoder(name, CHAT_STYLES[name] ?? SWIFT_STYLE),
})

const hasTurn = (isTypical: (turn: Values) => boolean) => (record: Values) =>
  TURNS_KEYS.some((key) => key !== "prompt" && turnsIn(record[key])?.some((turn) => isObject(turn) && isTypical(turn)))

export const openAi = general(
  "openai",
  hasTurn((turn) => "tool_calls" in turn || "function_call" in turn || "weight" in turn || Array.isArray(turn.content)),
)

export const shareGpt = general(
  "sharegpt",
  hasTurn((turn) => "from" in turn || turn.role === "function_call" || exchangeKeysOf(turn) !== undefined),
)

export const msSwift = general(
  "ms-swift",
  hasTurn((turn) => "role" in turn),
)

/** RL tasks: a `prompt`, with what the judge needs beside it. TRL's GRPO rows have the same shape. */
export const verl = general("verl", (record) => Array.isArray(record.prompt) && !("completion" in record))

/** A question under one key, and a response or an answer under another. A mapping reads any other layout as this. */
export const flat = general("flat", (record) => {
  const hasAny = (keys: ReadonlyArray<string>) => keys.some((key) => key in record)
  const isPair = sideKeysOf(record) !== undefined
  return isPair || (hasAny(QUESTION_KEYS) && hasAny([...RESPONSE_KEYS, ...ANSWER_KEYS, "reward_model"]))
})
