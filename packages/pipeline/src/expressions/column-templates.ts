import { usageError } from "@trajmill/engine/errors"
import { objectText } from "@trajmill/io/json/text"
import { isObject, printJson } from "@trajmill/io/json/values"
import { quote } from "@trajmill/model/finding"
import { compile, type Expression } from "./expression.ts"
import type { Scope } from "./variables.ts"

/** What `columns` says, as a record with holes. */
export interface ColumnTemplate {
  readonly expressions: ReadonlyArray<Expression>
  /** The record as JSON, given the JSON of each expression's value. */
  fill(values: ReadonlyArray<string>): string
}

type Fill = ColumnTemplate["fill"]
type Tree = Map<string, unknown>

/** Dotted paths and nested records say the same, so both become nested maps. */
function addTo(tree: Tree, record: Readonly<Record<string, unknown>>, prefix: string) {
  for (const [dotted, value] of Object.entries(record)) {
    const [first, ...rest] = dotted.split(".") as [string, ...string[]]
    const inner = rest.length > 0 ? { [rest.join(".")]: value } : value
    const known = tree.get(first)
    if (first === "") throw usageError(`--columns: ${quote(prefix + dotted)} has an empty name in it.`)
    if (tree.has(first) && !(known instanceof Map && isObject(inner)))
      throw usageError(`--columns gives ${quote(prefix + first)} twice, or both a value and members.`)
    tree.set(first, isObject(inner) ? addTo((known as Tree) ?? new Map(), inner, `${prefix}${first}.`) : inner)
  }
  return tree
}

const TOKENS = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[{}]/gs

/** Text and expressions in turn. An expression may have braces and strings of its own. */
export function piecesOf(text: string, place: string): string[] {
  const start = text.indexOf("${")
  if (start === -1) return [text]
  let depth = 0
  for (const { 0: token, index } of text.slice(start).matchAll(TOKENS)) {
    depth += token === "{" ? 1 : token === "}" ? -1 : 0
    const end = start + index
    if (depth === 0) return [text.slice(0, start), text.slice(start + 2, end), ...piecesOf(text.slice(end + 1), place)]
  }
  throw usageError(`${place}: ${quote(text)} opens an expression with \${ and does not close it.`)
}

const asText = (json: string) => (json[0] === '"' ? (JSON.parse(json) as string) : json)

/** Throws `UsageError`. */
export async function compileColumns(
  columns: Readonly<Record<string, unknown>>,
  scope: Scope,
): Promise<ColumnTemplate> {
  const expressions: Expression[] = []
  const fillOfText = async (text: string, place: string): Promise<Fill> => {
    const pieces = piecesOf(text, place)
    const first = expressions.length
    for (let at = 1; at < pieces.length; at += 2) {
      expressions.push(await compile(pieces[at] as string, place, scope))
    }
    if (pieces.length === 3 && pieces[0] === "" && pieces[2] === "") return (values) => values[first] as string
    return (values) =>
      JSON.stringify(
        pieces.map((piece, at) => (at % 2 ? asText(values[first + (at - 1) / 2] as string) : piece)).join(""),
      )
  }
  const fillOf = async (value: unknown, path: string): Promise<Fill> => {
    if (typeof value === "string") return fillOfText(value, `--columns ${path}`)
    if (typeof value !== "object" || value === null) return () => printJson(value)
    const fills: [string, Fill][] = []
    for (const [key, member] of value instanceof Map ? value : Object.entries(value))
      fills.push([key, await fillOf(member, path ? `${path}.${key}` : key)])
    if (Array.isArray(value)) return (values) => `[${fills.map(([, fill]) => fill(values))}]`
    return (values) => objectText(fills.map(([key, fill]) => [key, fill(values)]))
  }
  return { expressions, fill: await fillOf(addTo(new Map(), columns, ""), "") }
}
