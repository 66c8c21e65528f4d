import { isObject, parseIfJson } from "@trajmill/io/json/values"
import type { Draft } from "../dialect.ts"
import { meaningOfKey } from "./key-meanings.ts"
import type { RowReading } from "./row-reading.ts"
import { hasText } from "./turns.ts"

// System prompts that lie among the settings or the metadata of a run, such as `config.system_prompt`.

/** Whoever else took part in a run has a prompt of its own. */
const OTHER_PARTY = /judge|grad|scor|critic|verif|user|simulat|generat/i
/** tau2-bench's agent is shown this as its system prompt. */
const POLICY_PATH = "info.environment_info.policy"
const DEEPEST = 3
/** Every key that names a prompt has one of these words, so most rows need not be searched. */
const MAY_NAME_A_PROMPT = /sys|developer|instruction|policy/i

export const UNSHOWN_PROMPT = "looks like a system prompt, and the model is not shown it."

interface NestedPrompt {
  readonly path: string
  readonly text: string
}

/** The prompts in a value, which lies at `path`. */
export function* promptsIn(value: unknown, path: ReadonlyArray<string>): Generator<NestedPrompt> {
  const key = path.at(-1) as string
  // Among settings, a bare `system` is likelier a machine, and a single word is the name of a prompt or of its file.
  const mayBePrompt = path.length === 1 || (key !== "system" && !/^[!-~]*$/.test(String(value)))
  const isPrompt = meaningOfKey(key) === "system" && mayBePrompt
  if (hasText(value) && (isPrompt || path.join(".") === POLICY_PATH)) yield { path: path.join("."), text: value }
  if (path.length === DEEPEST || OTHER_PARTY.test(key)) return
  // A table holds its metadata as JSON in a string.
  const owner = typeof value === "string" && value.startsWith("{") ? parseIfJson(value) : value
  if (isObject(owner)) for (const [name, member] of Object.entries(owner)) yield* promptsIn(member, [...path, name])
}

/** Objects to a trajectory that has no system turn, though an unknown key holds a system prompt. */
export function checkUnreadPrompt(row: RowReading, { extra, messages }: Draft): void {
  const hasSystem = messages[0]?.role === "system" || row.mapping.system !== undefined
  if (hasSystem || extra === null || !MAY_NAME_A_PROMPT.test(extra)) return
  const isQuoted = ({ text }: NestedPrompt): boolean =>
    messages.some(({ parts }) => parts.some((part) => part.type === "text" && part.text.includes(text.trim())))
  const unread = Object.entries(JSON.parse(extra))
    .filter(([key]) => meaningOfKey(key) !== "system")
    .flatMap(([key, value]) => [...promptsIn(value, [key])])
    .find((prompt) => !isQuoted(prompt))
  if (unread) row.objectTo("prompt-incomplete", `"${unread.path}" ${UNSHOWN_PROMPT}`, unread.path)
}
