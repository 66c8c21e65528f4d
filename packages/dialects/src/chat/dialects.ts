import { isObject } from "@trajmill/io/json/values"
import type { Style } from "../conversation/spelling.ts"
import { REACT_STYLE, SWIFT_STYLE } from "../conversation/spelling.ts"
import type { Dialect } from "../dialect.ts"
import { ANSWER_LIST_KEYS } from "./answers.ts"
import { isCompletionTable, unfoldCompletions } from "./completion-table.ts"
import { chatDecoder, turnsIn } from "./decode.ts"
import { ANSWER_KEYS, QUESTION_KEYS, RESPONSE_KEYS, TURNS_KEYS } from "./flat.ts"
import { isHarmonyMessage } from "./harmony.ts"
import { logOf } from "./logs.ts"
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
  version: 6,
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
  hasTurn((turn) => "role" in turn || isHarmonyMessage(turn) || turn.type === "human"),
)

/** RL tasks: a `prompt`, with what the judge needs beside it. TRL's GRPO rows have the same shape. */
export const verl = general("verl", (record) => Array.isArray(record.prompt) && !("completion" in record))

/** A request to a provider's API or an agent's session, with its turns at a place of its own. */
export const provider = general("provider", (record) => {
  const mapping = logOf(record)?.mapping
  return (mapping?.messages ?? mapping?.question) !== undefined
})

export const completionTable: Dialect = { ...general("completion-table", isCompletionTable), join: unfoldCompletions }

/** A question under one key, and a response or an answer under another. A mapping reads any other layout as this. */
export const flat = general("flat", (record) => {
  const hasAny = (keys: ReadonlyArray<string>) => keys.some((key) => key in record)
  const isPair = sideKeysOf(record) !== undefined
  const listsAnswers = ANSWER_LIST_KEYS.some((key) => Array.isArray(record[key]) && !isObject(record[key][0]))
  return (
    isPair || (hasAny(QUESTION_KEYS) && (listsAnswers || hasAny([...RESPONSE_KEYS, ...ANSWER_KEYS, "reward_model"])))
  )
})
