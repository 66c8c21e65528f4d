import { replaceStrings } from "@trajmill/io/json/text"
import { isObject, parseIfJson } from "@trajmill/io/json/values"
import { callsOf } from "@trajmill/model/views"
import { cutAnySection } from "../conversation/prompt-tools.ts"
import type { Turn } from "../conversation/turn.ts"
import { kindOf, TurnText } from "../conversation/turn.ts"
import type { Draft } from "../dialect.ts"
import { keysMeaning, meaningOfKey } from "./key-meanings.ts"
import { ATTACHMENT, type RowReading } from "./row-reading.ts"
import { asChatSchemas, withoutBuiltIns } from "./tool-schemas.ts"
import { hasText, isGivenTools, toolsIn, toolsKeysOf } from "./turns.ts"

// Finds a row's tool schemas, under whatever key.

interface ToolSchema {
  readonly name: string
  readonly description: unknown
}

/** verifiers saves these through a typed table, which pads each schema with the properties of the others. */
const PADDED_KEY = "oai_tools"
const DEEPEST = 3
const QUOTED_CHARACTERS = 24

const parsed = (value: unknown): unknown =>
  typeof value === "string" && /^\s*[[{]/.test(value) ? (parseIfJson(value) ?? value) : value

/** A call can have `name` and `parameters` too, but it describes nothing. */
function schemaOf(entry: unknown, key?: string): ToolSchema | undefined {
  const given = parsed(entry)
  const tool = isObject(given) && isObject(given.function) ? given.function : given
  if (!isObject(tool)) return undefined
  const name = tool.name ?? key
  const parameters = parsed(tool.parameters ?? tool.input_schema ?? tool.inputSchema)
  const describes = hasText(tool.description) || (isObject(parameters) && isObject(parameters.properties))
  return hasText(name) && describes ? { name, description: tool.description } : undefined
}

function schemaListIn(value: unknown): ToolSchema[] | undefined {
  const list = parsed(value)
  const schemas = Array.isArray(list) ? list.map((entry) => schemaOf(entry)) : []
  return schemas.length > 0 && schemas.every((schema) => schema !== undefined) ? schemas : undefined
}

/** The system prompt and the first question, in which many sources write their schemas out. */
function openingOf(turns: ReadonlyArray<Pick<Turn, "role" | "kind" | "content">>): string {
  const opening = turns.slice(0, kindOf(turns[0]) === "system" ? 2 : 1)
  return opening.map(({ content }) => new TurnText(content).text).join("\n")
}

function isShownIn(opening: string, { name, description }: ToolSchema): boolean {
  const start = hasText(description) ? description.trim().slice(0, QUOTED_CHARACTERS) : name
  return opening.includes(`"${name}"`) || (opening.includes(name) && opening.includes(start))
}

/** The one key whose name and content both say that it has schemas, unless the prompt shows them already. */
function otherToolsKey({ values }: RowReading, turns: ReadonlyArray<Turn>): string | undefined {
  const keys = keysMeaning(values, "tools").filter((key) => schemaListIn(values[key]))
  if (keys.length !== 1) return undefined
  const opening = openingOf(turns)
  const key = keys[0] as string
  return schemaListIn(values[key])?.every((schema) => isShownIn(opening, schema)) ? undefined : key
}

function writtenTools(row: RowReading, turns: ReadonlyArray<Turn>): string | null {
  const listed = row.take("tools", toolsKeysOf(row.values), isGivenTools)
  if (!row.values.tools) row.pass("tools")
  const inTurn = row.mapping.tools === null ? undefined : row.toolsInTurn
  const tools = (listed ? toolsIn(listed.owner, listed.key, row.isTyped || listed.key === PADDED_KEY) : inTurn) || null
  const key = (tools === null || tools === "[]") && row.mapping.tools === undefined && otherToolsKey(row, turns)
  if (!key) return tools
  row.take("tools", [key])
  return toolsIn(row.fields, key, row.isTyped)
}

/** The row's list of schemas, as JSON. */
export function toolsOf(row: RowReading, turns: ReadonlyArray<Turn>): string | null {
  const written = writtenTools(row, turns)
  if (written === null) return null
  const hasAttachments = row.values.attachments && written.includes(ATTACHMENT)
  const tools = asChatSchemas(hasAttachments ? replaceStrings(written, (text) => row.resolved(text)) : written)
  const own = withoutBuiltIns(tools)
  if (!own) return tools
  // A row that used one of OpenAI's has its item, and is rejected for that.
  row.note("a provider's built-in tool", "no tool")
  const problem = "The model had a built-in tool of Gemini, such as search, and the row lacks whatever that found."
  if (own.hadUntraced) row.objectTo("prompt-incomplete", problem, "tools")
  return own.tools === "[]" ? null : own.tools
}

/** A rendered system prompt gives its list of tools back to the row, so that any model's template can write it. */
export function withToolsTaken(row: RowReading, turns: Turn[]): Turn[] {
  const [first, ...rest] = turns
  const prompt = first?.role === "system" && typeof first.content === "string" ? first.content : ""
  const cut = row.mapping.tools === null || row.find("tools", ["tools"]) ? undefined : cutAnySection(prompt)
  if (!cut) return turns
  row.toolsInTurn = cut.tools
  row.note("a rendered list of tools", "tools")
  return cut.rest === "" ? rest : [{ role: "system", content: cut.rest }, ...rest]
}

interface Found {
  readonly path: string
  readonly schemas: ReadonlyArray<ToolSchema>
}

function* schemasBelow(value: unknown, path: string[]): Generator<Found> {
  const list = schemaListIn(value)
  if (list) return yield { path: path.join("."), schemas: list }
  const owner = parsed(value)
  if (!isObject(owner)) return
  const single = path.length > 0 && schemaOf(owner, path.at(-1))
  if (single) return yield { path: path.join("."), schemas: [single] }
  if (path.length < DEEPEST) for (const key in owner) yield* schemasBelow(owner[key], [...path, key])
}

/** Objects to a trajectory that calls a tool whose schema lies under an unknown key, unseen by the model. */
export function checkUnreadTools(row: RowReading, { tools, extra, messages }: Draft): void {
  if (extra === null || (tools !== null && tools !== "[]") || row.mapping.tools !== undefined) return
  const called = callsOf(messages).map(({ name }) => name)
  if (!called.some((name) => extra.includes(name))) return
  const opening = openingOf(messages.map(({ role, parts }) => ({ role, content: parts })))
  const unknown: Record<string, unknown> = JSON.parse(extra)
  const isMissed = (schema: ToolSchema) => called.includes(schema.name) && !isShownIn(opening, schema)
  const found = [...schemasBelow(unknown, [])].find(({ schemas }) => schemas.some(isMissed))
  const isProse = ([key, value]: [string, unknown]) =>
    meaningOfKey(key) === "tools" &&
    typeof parsed(value) === "string" &&
    called.some((name) => String(value).includes(name) && /\s\w+\s\w+\s/.test(String(value)) && !opening.includes(name))
  const path = found?.path ?? Object.entries(unknown).find(isProse)?.[0]
  if (path === undefined) return
  row.objectTo(
    "prompt-incomplete",
    `"${path}" describes a tool that the row calls, and the model is not shown it.`,
    path,
  )
}
