import { objectText } from "@trajmill/io/json/text"
import { isObject, parseIfJson } from "@trajmill/io/json/values"
import { BadRow, quote } from "@trajmill/model/finding"
import type { Part, ToolCall } from "@trajmill/model/trajectory"
import { UNFILLED } from "../conversation/slots.ts"
import { proseSpans } from "../conversation/spans.ts"
import type { Turn } from "../conversation/turn.ts"
import { asParts, TURN_KINDS, TurnText } from "../conversation/turn.ts"
import { isMaskedTurn } from "../conversation/turn-keys.ts"
import { Fields } from "../fields.ts"
import type { Mapping } from "../mapping.ts"
import { ANSWERS_KEYS, RESULT_KEYS, TOOL_NAME_KEYS } from "./call-keys.ts"
import { harmonyTurns, hasChannel, isHarmonyMessage } from "./harmony.ts"
import { itemOf, listOf, rateOf } from "./media.ts"
import { TurnParts } from "./parts.ts"
import { openedBy } from "./placing.ts"
import { referencesIn } from "./references.ts"
import { isItem, itemKeysOf, itemTurns } from "./responses.ts"
import type { Member, RowReading } from "./row-reading.ts"
import { memberFields, structuredJson } from "./row-reading.ts"

const turnKeys = (role: string, content: string) => ({
  role,
  content,
  known: [role, content, "tool_calls", "tool_call_id", "reasoning_content"],
})
const SHAREGPT_KEYS = turnKeys("from", "value")
const USUAL_KEYS = turnKeys("role", "content")
const LANGCHAIN_KEYS = turnKeys("type", "content")

const CALLS_KEYS = ["tool_calls", "toolCalls", "function_calls"]
const REASONING_KEYS = ["reasoning_content", "reasoning", "thinking", "thought"]
/** The keys of an exchange that holds a turn of each side. */
const EXCHANGES = [
  ["human", "assistant"],
  ["user", "assistant"],
  ["input", "output"],
  ["question", "answer"],
] as const

export const hasText = (value: unknown): value is string => typeof value === "string" && value !== ""

export const exchangeKeysOf = (values: Readonly<Record<string, unknown>>) =>
  EXCHANGES.find((keys) => keys.every((key) => typeof values[key] === "string"))

/** As in LangChain's messages. */
export const hasRoleAsType = ({ role, type, content }: Readonly<Record<string, unknown>>): boolean =>
  role === undefined && content !== undefined && ["human", "ai", "system", "tool"].includes(type as string)

function keysOf(values: Readonly<Record<string, unknown>>) {
  const keys = typeof values.from === "string" ? SHAREGPT_KEYS : hasRoleAsType(values) ? LANGCHAIN_KEYS : USUAL_KEYS
  if (keys.content in values) return keys
  return turnKeys(keys.role, ["content", "value", "text", "parts"].find((key) => key in values) ?? keys.content)
}

/** What a role means. The first system prompt stays one, and a user's turn is a result only after a call. */
export function roleOf(role: string, { roles }: Mapping, isFirst: boolean): Pick<Turn, "kind" | "answersCalls"> {
  const usual = TURN_KINDS.get(role) ?? TURN_KINDS.get(role.toLowerCase())
  const mapped = roles && Object.hasOwn(roles, role) ? TURN_KINDS.get(roles[role] as string) : undefined
  if (usual === "user" && mapped === "tool") return { kind: usual, answersCalls: true }
  return { kind: usual === "system" && isFirst ? usual : (mapped ?? usual) }
}

/** Reasoning comes first: under its own key, or as a block that opens the text. */
export function withReasoning(parts: ReadonlyArray<Part>, reasoning: unknown): Part[] {
  if (hasText(reasoning)) return [{ type: "reasoning", text: reasoning }, ...parts]
  const [first, ...rest] = parts
  return first?.type === "text" ? [...proseSpans(first.text).map(({ part }) => part), ...rest] : [...parts]
}

/** Media that a turn lists for itself. Without tags for it, it opens the turn. */
function withOwnMedia(row: RowReading, fields: Fields, content: Turn["content"], known: string[]): Turn["content"] {
  let shown = content
  for (const kind of ["video", "image"] as const) {
    const key = [`${kind}s`, kind].find((name) => listOf(fields.values[name]).length > 0)
    const parts = asParts(shown)
    // Parts that name their own files have them already.
    if (key === undefined || parts.some((part) => part.type === kind && part.media !== UNFILLED)) continue
    if (row.find(`${kind}s`, [`${kind}s`, kind], (value) => listOf(value).length > 0)) continue
    const items = listOf(fields.values[key]).map((value) => itemOf(row, value, kind, rateOf(row)))
    row.listedInTurns[kind].push(...items)
    const { text } = new TurnText(shown)
    const hasSlots =
      parts.some(({ type }) => type === kind) || text.includes(`<${kind}>`) || referencesIn(text, kind).length > 0
    if (!hasSlots) shown = openedBy(shown, kind, items.length)
    known.push(key)
    row.note(`messages[].${key}`, `${kind}s`)
  }
  return shown
}

/** Reasoning under a key of its own, unless the turn's text has it already, as SWE-agent's does. */
function reasoningOf(row: RowReading, { values }: Fields, contentKey: string, known: string[]): string | undefined {
  const key = REASONING_KEYS.find((name) => hasText(values[name]))
  const reasoning = key && (values[key] as string)
  known.push(
    ...REASONING_KEYS.filter(
      (name) => (name === "reasoning_content" && !values[name]) || (key && values[name] === reasoning),
    ),
  )
  if (!key || !reasoning) return undefined
  const content = values[contentKey]
  const text =
    typeof content === "string"
      ? content
      : listOf(content)
          .map((part) => (isObject(part) && part.text) || "")
          .join("")
  const [first] = proseSpans(text)
  const isRepeated =
    key === "reasoning_content"
      ? first?.part.type === "reasoning" && first.part.text === reasoning.trim()
      : text.includes(reasoning.trim())
  if (!isRepeated && key !== "reasoning_content") row.note(`messages[].${key}`, "reasoning")
  return isRepeated ? undefined : reasoning
}

type Speaker = Pick<Turn, "role" | "kind" | "answersCalls">

function contentOf(read: TurnParts, fields: Fields, key: string, { kind }: Speaker): Turn["content"] | null {
  const { error, function: tool, channel, [key]: content = null } = fields.values
  // Where a call failed, Inspect shows the model the error in place of the result.
  if (kind === "tool" && hasText(tool) && isObject(error) && hasText(error.message)) return `Error: ${error.message}`
  if (content === null) return null
  if (kind === "tool") return read.resultOf(fields, key)
  const given = typeof content === "string" ? content : read.of(fields, key)
  if (kind !== "assistant" || channel !== "analysis") return given
  return asParts(given).map((part) => (part.type === "text" ? { type: "reasoning", text: part.text } : part))
}

/** A turn that has more than a role and its text. */
function richTurns(row: RowReading, fields: Fields, keys: typeof USUAL_KEYS, turn: Speaker, field: string): Turn[] {
  const { values } = fields
  // A result may lie under a key of its own, beside an empty content.
  const isFilled = (key: string): boolean => (values[key] ?? "") !== ""
  const contentKey = (turn.kind === "tool" && [keys.content, ...RESULT_KEYS].find(isFilled)) || keys.content
  const known = [keys.role, keys.content, contentKey, "tool_calls", "tool_call_id"]
  if (values.type === "message") known.push(...itemKeysOf(values))
  if (hasChannel(values)) known.push("channel")
  const read = new TurnParts(row, field)
  const isAssistants = turn.kind === "assistant" || turn.kind === "call"

  const callsKey = CALLS_KEYS.find((key) => values[key]) ?? "tool_calls"
  known.push(callsKey)
  const calls = memberFields(fields, callsKey).map((entry) => read.call(entry, callsKey))
  const older = calls.length === 0 ? fields.inner("function_call") : undefined
  if (older) calls.push(read.call(older, "function_call")) && known.push("function_call")
  if (hasText(values[callsKey]) && !fields.inner(callsKey))
    throw new BadRow("call-invalid", `"${callsKey}" is text that is not JSON.`, field)

  const reasoning = isAssistants ? reasoningOf(row, fields, keys.content, known) : undefined

  const toolsKey = row.toolsInTurn
    ? undefined
    : toolsKeysOf(values).find((key) => listOf(values[key]).length > 0 && isGivenTools(values[key]))
  if (toolsKey && !row.find("tools", toolsKeysOf(row.values), isGivenTools)) {
    row.toolsInTurn = toolsIn(fields, toolsKey, row.isTyped)
    known.push(toolsKey)
    row.note(`messages[].${toolsKey}`, "tools")
  }

  const given = contentOf(read, fields, contentKey, turn)
  if (given === null && calls.length === 0 && !reasoning) throw lacksContent(keys, field)
  const isText = typeof given === "string" && calls.length === 0 && (!reasoning || turn.kind === "call")
  const parts = isText ? [] : asParts(given ?? "")
  // A log may have each call twice: as the provider's part, and in its own list.
  const isRepeat = ({ call_id: id }: ToolCall): boolean =>
    id !== null && parts.some((part) => part.type === "tool_call" && part.call_id === id)
  const typed = [...(isAssistants ? withReasoning(parts, reasoning) : parts), ...calls.filter((one) => !isRepeat(one))]
  const said = isText ? given : typed
  const content = isAssistants && !isText ? said : withOwnMedia(row, fields, said, known)
  if (!isAssistants && turn.kind && typed.some(({ type }) => type === "tool_call"))
    throw new BadRow("call-invalid", `${field} has calls but is ${quote(turn.role)}.`, field)

  const masked = isMaskedTurn(values)
  const idKey = isAssistants ? undefined : ANSWERS_KEYS.find((key) => typeof values[key] === "string")
  const nameKey = turn.kind === "tool" ? TOOL_NAME_KEYS.find((key) => hasText(values[key])) : undefined
  const [answers, toolName] = [idKey, nameKey].map((key) => (key ? (values[key] as string) : undefined))
  if (idKey) known.push(idKey)
  if (nameKey && nameKey !== "name") known.push(nameKey)
  const extra = read.extraWith(fields.others(known))
  // A call's turn is all JSON, so its reasoning goes before it.
  const before: Turn[] = isText && reasoning ? [{ role: "assistant", content: typed, masked }] : read.results
  if (content.length === 0 && read.results.length > 0)
    return before.map((result, at) => (at === 0 ? { ...result, extra } : result))
  return [...before, { ...turn, content, extra, masked, answers, toolName }]
}

const lacksContent = ({ role, content }: typeof USUAL_KEYS, field: string) =>
  new BadRow("row-shape", `${field} needs a "${role}" and a "${content}" that is text.`, field)

/** A record of lists, as `datasets` makes of a list of records. */
function zipped(lists: Fields, path: string): Fields[] {
  const columns = Object.keys(lists.values).map((key) => [key, lists.inner(key) as Fields] as const)
  const lengths = new Set(columns.map(([, list]) => list.values.length as number))
  if (lengths.size > 1)
    throw new BadRow("turn-lengths-differ", `The parallel lists of "${path}" differ in length.`, path)
  return Array.from({ length: [...lengths][0] ?? 0 }, (_, at) => {
    const written = () => objectText(columns.map(([key, list]) => [key, list.json(String(at))]))
    return new Fields(Object.fromEntries(columns.map(([key, list]) => [key, list.values[at]])), written)
  })
}

export const areParallelLists = (value: unknown): value is Record<string, unknown[]> =>
  isObject(value) && Object.values(value).every(Array.isArray)

/** The turns of an entry that has the user's words and the assistant's. */
function exchangeTurns(row: RowReading, fields: Fields, keys: readonly [string, string], isFirst: boolean): Turn[] {
  const { values } = fields
  const [asked, said] = keys.map((name) => values[name] as string) as [string, string]
  const hasSystem = isFirst && hasText(values.system)
  const known = hasSystem ? [...keys, "system"] : [...keys]
  const question = withOwnMedia(row, fields, asked, known)
  return [
    ...(hasSystem ? [{ role: "system", content: values.system as string }] : []),
    { role: "user", content: question },
    { role: "assistant", content: said, extra: fields.others(known), masked: isMaskedTurn(values) },
  ]
}

/** Gemini's turn is the user's unless it says otherwise, and only the assistant makes calls. */
const impliedRole = (values: Fields["values"]): string | undefined =>
  Array.isArray(values.parts) ? "user" : listOf(values.tool_calls).length > 0 ? "assistant" : undefined

/** A line of Codex's log. The lines that hold no item are its settings, or repeat an item for its terminal. */
function codexTurns(row: RowReading, line: Fields, field: string, isFirst: boolean): Turn[] {
  const { type } = line.values
  if (type === "response_item") return entryTurns(row, line.inner("payload") as Fields, field, isFirst)
  const isRolledBack = line.inner("payload")?.values.type === "thread_rolled_back"
  if (["session_meta", "turn_context", "event_msg"].includes(type as string) && !isRolledBack) return []
  throw new BadRow("row-shape", `${field} is the event ${quote(String(type))}, which may change the context.`, field)
}

/** The turns of one entry in a list. */
function entryTurns(row: RowReading, fields: Fields, field: string, isFirst: boolean): Turn[] {
  const { values } = fields
  const keys = keysOf(values)
  const hasChatKeys = () =>
    [...CALLS_KEYS, ...REASONING_KEYS, "tool_call_id"].some((key) => listOf(values[key]).length > 0)
  if (isHarmonyMessage(values) && !hasChatKeys()) return harmonyTurns(row, fields, field)
  const role = values[keys.role] ?? impliedRole(values)
  if (typeof role === "string") {
    const { kind, answersCalls } = roleOf(role, row.mapping, isFirst)
    return richTurns(row, fields, keys, { role, kind, answersCalls }, field)
  }
  if (isItem(values)) return itemTurns(row, fields, field)
  if (typeof values.type === "string" && isObject(values.payload)) return codexTurns(row, fields, field, isFirst)
  const exchange = exchangeKeysOf(values)
  if (exchange) return exchangeTurns(row, fields, exchange, isFirst)
  // An event of Google's ADK holds a turn, a piece of one that a later event repeats, or only a change of state.
  if (typeof values.author !== "string" || typeof values.content === "string") throw lacksContent(keys, field)
  const turn = values.partial === true ? undefined : fields.inner("content")
  return turn ? entryTurns(row, turn, field, isFirst) : []
}

const reasoningIn = (turn: Turn | undefined): string | undefined => {
  const only = typeof turn?.content === "object" && turn.content.length === 1 ? turn.content[0] : undefined
  return only?.type === "reasoning" ? only.text : undefined
}

/** Responses and Harmony may cut one turn's reasoning into several entries. */
function append(turns: Turn[], turn: Turn): void {
  const last = turns.at(-1)
  const texts = [reasoningIn(last), reasoningIn(turn)]
  if (!last || texts.includes(undefined) || last.masked !== turn.masked) turns.push(turn)
  else turns[turns.length - 1] = { ...last, content: [{ type: "reasoning", text: texts.join("\n\n") }] }
}

/** The turns of a list, of parallel lists or of one turn, in any of the usual forms. */
export function turnsOf(row: RowReading, { owner, key, value, path }: Member, areFirst = true): Turn[] {
  const isParallel = areParallelLists(value) && !("parts" in value && !("role" in value))
  const entries = isParallel ? zipped(owner.inner(key) as Fields, path) : memberFields(owner, key)
  const turns: Turn[] = []
  for (const [index, fields] of entries.entries()) {
    const { values } = fields
    const keys = keysOf(values)
    const role = values[keys.role]
    const content = values[keys.content]
    const isFirst = areFirst && turns.length === 0
    if (typeof role === "string" && typeof content === "string" && Object.keys(values).length === 2) {
      const { kind, answersCalls } = roleOf(role, row.mapping, isFirst)
      turns.push({ role, kind, content, answersCalls })
    } else for (const turn of entryTurns(row, fields, `${path}[${index}]`, isFirst)) append(turns, turn)
  }
  return turns
}

/** `functions` counts only with schemas in it, since other layouts have their own forms under that name. */
export const toolsKeysOf = ({ functions }: Readonly<Record<string, unknown>>): string[] => {
  const [first] = listOf(typeof functions === "string" ? parseIfJson(functions) : functions)
  return isObject(first) && ("name" in first || "function" in first) ? ["tools", "functions"] : ["tools"]
}

const isName = (value: unknown) => typeof value === "string" && !value.trimStart().startsWith("{")

/** A list of mere names holds no schemas, and stays among the unknown keys. */
export function isGivenTools(value: unknown): boolean {
  const list = typeof value === "string" && /^\s*\[\s*"/.test(value) ? parseIfJson(value) : value
  return value !== "" && !(Array.isArray(list) && list.length > 0 && list.every(isName))
}

export function toolsIn(fields: Fields, key: string, isTyped: boolean): string {
  const value = fields.values[key]
  if (typeof value === "string") return value
  // Arrow's JSON type holds each schema as text.
  if (Array.isArray(value) && value.length > 0 && value.every(hasText)) return `[${value.join(", ")}]`
  return isTyped ? structuredJson(fields, key, true) : fields.json(key)
}
