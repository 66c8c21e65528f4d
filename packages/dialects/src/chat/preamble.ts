import { isObject } from "@trajmill/io/json/values"
import type { Turn } from "../conversation/turn.ts"
import { asParts, kindOf, TurnText } from "../conversation/turn.ts"
import { holdsTurns } from "./flat.ts"
import { keysMeaning } from "./key-meanings.ts"
import { listOf } from "./media.ts"
import { isBlock, TurnParts } from "./parts.ts"
import { type Member, memberFields, type RowReading } from "./row-reading.ts"
import { exchangeKeysOf, hasText, turnsOf } from "./turns.ts"

// What the model was shown before a row's turns, where that has keys of its own: a system prompt, and earlier turns.

const LABEL_KEYS = ["role", "from", "type", "name"]

/** All the words in a value, without the names of its roles and types. */
function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value.trim()]
  if (Array.isArray(value)) return value.flatMap(textsIn)
  if (!isObject(value)) return []
  return Object.entries(value).flatMap(([key, member]) => (LABEL_KEYS.includes(key) ? [] : textsIn(member)))
}

/** Sources often keep a copy of what the turns already say. */
function isRepeatedIn(whole: string, value: unknown): boolean {
  return textsIn(value).every((text) => whole.includes(text))
}

/** OpenTelemetry's attributes hold their parts as JSON in a string. */
const TEXT_PARTS = /^\[\s*\{\s*(?:"type"\s*:\s*"text"|"content"\s*:.*"type"\s*:\s*"text"\s*\}\s*\]$)/s

/** Text, typed parts, or a turn that holds either. */
function promptIn(row: RowReading, { owner, key, value, path }: Member): Pick<Turn, "content" | "extra"> | undefined {
  const parts = typeof value === "string" && TEXT_PARTS.test(value) ? owner.inner(key)?.values : undefined
  if (typeof value === "string" && !parts) return { content: value }
  const items = listOf(parts ?? value)
  if (items.every(isBlock)) {
    const read = new TurnParts(row, path)
    return { content: memberFields(owner, key).flatMap((block) => read.block(block)), extra: read.extraWith(null) }
  }
  // Nothing says how several texts were joined.
  const inner = items.length === 1 ? owner.inner(key) : undefined
  const within = inner && ["0", "content", "value", "parts"].find((name) => inner.values[name])
  return inner && within ? promptIn(row, { owner: inner, key: within, value: inner.values[within], path }) : undefined
}

/** A bare `system` may as well describe a machine. */
const isPrompt = (key: string, value: unknown): boolean =>
  hasText(value) ||
  Array.isArray(value) ||
  (isObject(value) && (key !== "system" || ["content", "value", "parts", "text"].some((name) => name in value)))

const USUAL_SYSTEM_KEYS = ["system", "system_prompt"]

/** Puts the row's system prompt before its turns. A system turn overrides it, and it then stays an unknown key. */
export function withSystem(row: RowReading, turns: Turn[]): Turn[] {
  const { values, mapping } = row
  const named = keysMeaning(values, "system")
  if (named.length === 0 && !mapping.system) return turns
  const asked = new TurnText(turns[0]?.content ?? "").text
  const others = named.filter((key) => !USUAL_SYSTEM_KEYS.includes(key) && !isRepeatedIn(asked, values[key]))
  const keys = [...USUAL_SYSTEM_KEYS.filter((key) => named.includes(key)), ...others].filter((key) =>
    isPrompt(key, values[key]),
  )
  const member = row.find("system", keys)
  if (!member) return turns
  // The Responses API shows the model its instructions, and then any system turn.
  const isAdded =
    /(?:^|\.)(?:instructions|base_instructions\.text)$/.test(member.path) && !isRepeatedIn(asked, member.value)
  if (kindOf(turns[0]) === "system" && !isAdded) {
    if (mapping.system) row.note(member.path, "system")
    return turns
  }
  const prompt = promptIn(row, member) ?? (mapping.system ? { content: member.owner.json(member.key) } : undefined)
  if (!prompt) {
    const problem = `"${member.path}" looks like a system prompt, and is neither one text nor typed parts.`
    row.objectTo("prompt-incomplete", `${problem} A --read script can make one of it.`, member.path)
    return turns
  }
  row.take("system", keys)
  return prompt.content.length === 0 ? turns : [{ role: "system", ...prompt }, ...turns]
}

/** Several system turns at the start, such as a system's and a developer's, are one prompt. */
export function withOneSystem(turns: Turn[]): Turn[] {
  if (kindOf(turns[0]) !== "system" || kindOf(turns[1]) !== "system") return turns
  const end = turns.findIndex((turn) => kindOf(turn) !== "system")
  const prompts = end === -1 ? turns : turns.slice(0, end)
  const contents = prompts.map(({ content }) => content).filter(({ length }) => length > 0)
  const content = contents.every((one) => typeof one === "string")
    ? contents.join("\n\n")
    : contents.flatMap((one, at) => [...asParts(at > 0 ? "\n\n" : ""), ...asParts(one)])
  return [{ ...(turns[0] as Turn), content }, ...turns.slice(prompts.length)]
}

const isPair = (value: unknown): value is [string, string] =>
  Array.isArray(value) && value.length === 2 && value.every((text) => typeof text === "string")

/** Pairs of a question and a response, as in ms-swift and Alpaca, or turns that end on the assistant. */
function earlierTurns(row: RowReading, member: Member): Turn[] | undefined {
  const list: unknown = member.owner.inner(member.key)?.values
  if (!Array.isArray(list)) return undefined
  const areTurns = list.every((entry) => holdsTurns(entry) || (isObject(entry) && exchangeKeysOf(entry)))
  if (list.every(isPair)) {
    return list.flatMap(([asked, said]) => [
      { role: "user", content: asked },
      { role: "assistant", content: said },
    ])
  }
  const turns = areTurns ? turnsOf(row, member) : []
  return kindOf(turns.at(-1)) === "assistant" || kindOf(turns.at(-1)) === "system" ? turns : undefined
}

/** The turns that came before `asked`, which is the row's list of turns or its question. */
export function historyBefore(row: RowReading, asked: Member | undefined, isList: boolean): Turn[] {
  const { values, mapping } = row
  const keys = keysMeaning(values, "history").filter((key) => !row.isMapped(key))
  const member = row.find("history", keys, (value) => typeof value === "object" || typeof value === "string")
  if (!member) return []
  const given = member.owner.inner(member.key)?.values ?? member.value
  const isRepeated = () =>
    isRepeatedIn(textsIn(asked?.owner.inner(asked.key)?.values ?? asked?.value).join("\n"), given)
  if (isList && !mapping.history && isRepeated()) return []
  const turns = earlierTurns(row, member)
  if (turns) {
    row.pass(member.path)
    row.note(member.path, "earlier turns")
    return turns
  }
  if (mapping.history || !isRepeated()) {
    const problem = `"${member.path}" looks like earlier turns, and is neither [question, response] pairs nor turns that end on the assistant.`
    row.objectTo("prompt-incomplete", `${problem} A --read script can join it to the question.`, member.path)
  }
  return []
}

/** Earlier turns go after a system prompt. */
export function withHistory(history: Turn[], turns: Turn[]): Turn[] {
  if (history.length === 0) return turns
  const start = kindOf(turns[0]) === "system" ? 1 : 0
  return turns.toSpliced(start, 0, ...history)
}
