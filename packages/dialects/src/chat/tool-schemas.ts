import { elementTexts, memberTexts, objectText } from "@trajmill/io/json/text"
import { isObject, parseIfJson } from "@trajmill/io/json/values"
import { rememberingLast } from "@trajmill/io/remembering"
import { COMPUTER_TOOL } from "./responses.ts"

// Chat templates and trainers know a tool only as Chat Completions writes it: a `name`, and JSON Schema as `parameters`.

type Members = Map<string, string>

const PROVIDERS_KEY = /"(?:function_?[dD]eclarations|toolSpec|input_?[sS]chema)"\s*:/
const RESPONSES_TYPE = /"type"\s*:\s*"(?:function|computer(?:_use_preview)?)"/
const WRAPPER = /"function"\s*:\s*\{/

const membersIn = (json: string | undefined): Members =>
  new Map(json?.startsWith("{") ? [...memberTexts(json)].filter(([, value]) => value !== "null") : [])

const inCamelCase = (key: string): string => key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase())

/** Gemini's own schemas have their types in capitals, and from Python their keywords in snake case. */
function asJsonSchema(json: string): string {
  if (json.startsWith("[")) return `[${elementTexts(json).map(asJsonSchema)}]`
  if (!json.startsWith("{")) return json
  const convert = (keyword: string, value: string): string => {
    if (keyword === "type") return value.toLowerCase()
    if (keyword === "items" || keyword === "anyOf") return asJsonSchema(value)
    if (keyword !== "properties") return value
    return objectText(Array.from(membersIn(value), ([name, schema]) => [name, asJsonSchema(schema)]))
  }
  return objectText(Array.from(membersIn(json), ([key, value]) => [inCamelCase(key), convert(inCamelCase(key), value)]))
}

const wrapped = (members: Members): string => `{"type":"function","function":${objectText(members)}}`

/** With `parameters` in the place of the key that held them. */
function withParameters(tool: Members, key: string, schema: string | undefined): string {
  const renamed = Array.from(tool, ([name, json]): [string, string] =>
    name === key ? ["parameters", schema ?? json] : [name, json],
  )
  return wrapped(new Map(renamed))
}

function geminiSchema(declaration: string): string {
  const tool = membersIn(declaration)
  const key = ["parametersJsonSchema", "parameters_json_schema"].find((name) => tool.has(name))
  if (key) return withParameters(tool, key, undefined)
  return withParameters(tool, "parameters", asJsonSchema(tool.get("parameters") ?? "{}"))
}

/** An entry of no known form stays as it is. */
function schemasOf(entry: string): string[] {
  const tool = membersIn(entry)
  const declarations = tool.get("functionDeclarations") ?? tool.get("function_declarations")
  if (declarations?.startsWith("[")) {
    // What else the entry has is a built-in tool, which must not pass unseen.
    const others = [...tool].filter(([key]) => !/^function_?declarations$/i.test(key))
    return [...elementTexts(declarations).map(geminiSchema), ...(others.length > 0 ? [objectText(others)] : [])]
  }
  if (tool.has("cachePoint")) return []
  if (tool.has("toolSpec")) {
    const spec = membersIn(tool.get("toolSpec"))
    const schema = membersIn(spec.get("inputSchema")).get("json")
    const inText: unknown = schema?.startsWith('"') && JSON.parse(schema)
    const isInText = typeof inText === "string" && isObject(parseIfJson(inText))
    return [withParameters(spec, "inputSchema", isInText ? inText.trim() : schema)]
  }
  const schemaKey = ["input_schema", "inputSchema"].find((key) => tool.has(key))
  const isFunction = tool.has("name") && tool.get("type") === '"function"'
  if (isFunction || (schemaKey && !tool.has("parameters"))) {
    tool.delete("type")
    return [withParameters(tool, schemaKey ?? "parameters", undefined)]
  }
  const isComputer = !tool.has("name") && tool.get("type")?.startsWith('"computer')
  return [isComputer ? objectText([["name", JSON.stringify(COMPUTER_TOOL)], ...tool]) : entry]
}

/** The types of OpenAI's, and the keys of Gemini's. */
const OPENAI_TYPE = /"(?:web_search|file_search|code_interpreter|image_generation|tool_search|mcp)\w*"/
const GEMINI_KEY = /"(?:google_?(?:[sS]earch|[mM]aps)\w*|code_?[eE]xecution|url_?[cC]ontext|retrieval)"/
const MAY_BE_BUILT_IN = new RegExp(String.raw`"type"\s*:\s*${OPENAI_TYPE.source}|${GEMINI_KEY.source}\s*:`)

export interface OwnTools {
  readonly tools: string
  /** One was Gemini's, whose use leaves no trace in the turns. */
  readonly hadUntraced: boolean
}

/** A list of tools without those that the provider runs, which have no schema. Undefined if it has none of those. */
export const withoutBuiltIns = rememberingLast((tools: string): OwnTools | undefined => {
  if (!MAY_BE_BUILT_IN.test(tools) || !Array.isArray(parseIfJson(tools))) return undefined
  const entries = elementTexts(tools.trim())
  const isOpenAis = (tool: Members): boolean => !tool.has("name") && OPENAI_TYPE.test(tool.get("type") ?? "")
  const isGeminis = (tool: Members): boolean =>
    tool.size > 0 && [...tool.keys()].every((key) => GEMINI_KEY.test(`"${key}"`))
  const kept = entries.filter((entry) => !isOpenAis(membersIn(entry)) && !isGeminis(membersIn(entry)))
  if (kept.length === entries.length) return undefined
  return { tools: `[${kept}]`, hadUntraced: entries.map(membersIn).some(isGeminis) }
})

/** A list of tools with each provider's own form replaced. Any other text comes back as it is. */
export const asChatSchemas = rememberingLast((tools: string): string => {
  const mayBeProviders = PROVIDERS_KEY.test(tools) || (!WRAPPER.test(tools) && RESPONSES_TYPE.test(tools))
  const list = mayBeProviders ? parseIfJson(tools) : undefined
  if (!Array.isArray(list) && !isObject(list)) return tools
  const entries = Array.isArray(list) ? elementTexts(tools.trim()) : [tools.trim()]
  const schemas = entries.flatMap(schemasOf)
  const isSame = schemas.length === entries.length && schemas.every((schema, at) => schema === entries[at])
  return isSame ? tools : `[${schemas}]`
})
