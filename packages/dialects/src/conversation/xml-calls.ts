import { skipSpace, valueEnd } from "@trajmill/io/json/text"
import { isObject, parseIfJson } from "@trajmill/io/json/values"
import { PYTHON_WORDS } from "@trajmill/model/families/arguments"
import { quote } from "@trajmill/model/finding"
import type { Block, PartSpan } from "./spans.ts"
import { CALL, callPart, invalidCall } from "./spans.ts"
import { toolListOf } from "./tools.ts"

// Calls as Qwen3-Coder and Llama write them: <function=NAME>, with <parameter=KEY> elements or a JSON object in it.

const FUNCTION = /<function=([^<>\n]+)>/y
const PARAMETER = /<parameter=([^<>\n]+)>\n?([\s\S]*?)\n?<\/parameter>/y
const END = "</function>"
const JSON_WORDS = new Map(Array.from(PYTHON_WORDS, ([json, python]) => [python, json]))

function matchAt(pattern: RegExp, content: string, at: number) {
  pattern.lastIndex = at
  return pattern.exec(content)
}

/** A value is written without quotes, so only its schema can tell the text "7" from the number. */
function parameterJson(written: string, schema: unknown): string {
  const types = isObject(schema) ? [schema.type ?? []].flat() : []
  const json = (types.length > 0 && JSON_WORDS.get(written.trim())) || written.trim()
  const value = types.includes("string") ? undefined : parseIfJson(json)
  return value === undefined || typeof value === "string" ? JSON.stringify(written) : json
}

function argumentsAt(content: string, from: number, schema: unknown): { given: string; end: number } {
  let at = skipSpace(content, from)
  if (content[at] === "{") {
    const end = valueEnd(content, at)
    const given = content.slice(at, end)
    if (end === -1 || parseIfJson(given) === undefined) throw invalidCall("has arguments that are not JSON.")
    return { given, end: skipSpace(content, end) }
  }
  const properties = isObject(schema) && isObject(schema.properties) ? schema.properties : {}
  const members: string[] = []
  for (let found = matchAt(PARAMETER, content, at); found; found = matchAt(PARAMETER, content, at)) {
    const [whole, key = "", written = ""] = found
    members.push(`${JSON.stringify(key)}: ${parameterJson(written, properties[key])}`)
    at = skipSpace(content, at + whole.length)
  }
  return { given: `{${members.join(", ")}}`, end: at }
}

/** The block that starts here, with or without `<tool_call>` around it, if it is of this kind. Throws `BadRow`. */
export function xmlBlockAt(content: string, open: number, findTools: () => string | null): Block | undefined {
  const isWrapped = content.startsWith(CALL[0], open)
  let at = isWrapped ? skipSpace(content, open + CALL[0].length) : open
  const calls: PartSpan[] = []
  for (let found = matchAt(FUNCTION, content, at); found; found = matchAt(FUNCTION, content, at)) {
    const name = (found[1] as string).trim()
    const tools = findTools()
    const schema = tools === null ? undefined : toolListOf(tools).schemas.get(name)
    const { given, end } = argumentsAt(content, at + found[0].length, schema)
    if (!content.startsWith(END, end)) throw invalidCall(`to ${quote(name)} is not closed by ${END}.`)
    calls.push({ start: at, end: end + END.length, part: callPart(name, given) })
    at = skipSpace(content, end + END.length)
  }
  if (calls.length === 0) return undefined
  if (isWrapped && !content.startsWith(CALL[1], at)) throw invalidCall(`is not closed by ${CALL[1]}.`)
  return { start: open, end: isWrapped ? at + CALL[1].length : at, calls }
}
