import { dereference, type Schema, validate } from "@cfworker/json-schema"
import { Damage } from "@trajmill/io/errors"
import { isObject, parseJson } from "@trajmill/io/json/values"
import { rememberingLast } from "@trajmill/io/remembering"
import { BadRow, type Problem, quote } from "@trajmill/model/finding"
import type { ToolCall } from "@trajmill/model/trajectory"
import { SchemaBudget } from "./schema-budget.ts"

interface ToolList {
  /** Each tool's parameters, by name. */
  readonly schemas: ReadonlyMap<string, unknown>
  readonly hasReferences: boolean
}

// A dataset often repeats one long list in every row.
const REMEMBERED_LISTS = 16
const remembered = new Map<string, ToolList>()

const invalid = (problem: string) => new BadRow("tools-invalid", `"tools" ${problem}`, "tools")

/** Throws `BadRow` unless `tools` is a JSON list of named schemas, bare or wrapped in `function`. */
export const toolListOf = rememberingLast(readToolList)

function readToolList(tools: string): ToolList {
  const known = remembered.get(tools)
  if (known) return known
  let list: unknown
  try {
    list = parseJson(tools)
  } catch (cause) {
    throw cause instanceof Damage && cause.code === "json-invalid" ? invalid(`does not parse. ${cause.message}`) : cause
  }
  if (!Array.isArray(list)) throw invalid("must be a list of tool schemas.")
  const schemas = new Map<string, unknown>()
  for (const [index, entry] of list.entries()) {
    const tool: unknown = isObject(entry) && isObject(entry.function) ? entry.function : entry
    if (!isObject(tool) || typeof tool.name !== "string") throw invalid(`has no "name" in entry ${index + 1}.`)
    schemas.set(tool.name, withoutPatterns(tool.parameters))
  }
  if (remembered.size >= REMEMBERED_LISTS) remembered.clear()
  const read = { schemas, hasReferences: /"\$(ref|recursiveRef)"/.test(tools) }
  remembered.set(tools, read)
  return read
}

/** A regular expression from the data could run for ever, so those keywords go unchecked. */
function withoutPatterns(schema: unknown): unknown {
  if (Array.isArray(schema)) schema.forEach(withoutPatterns)
  if (!isObject(schema)) return schema
  if (typeof schema.pattern === "string") delete schema.pattern
  if (typeof schema.format === "string") delete schema.format
  if (schema.patternProperties !== undefined) {
    delete schema.patternProperties
    delete schema.additionalProperties
  }
  Object.values(schema).forEach(withoutPatterns)
  return schema
}

// patches/ makes the validator call this member of its table of references.
const BEFORE_EACH_VISIT = Symbol.for("beforeEachVisit")
const references = new WeakMap<Schema, object>()

/** Throws if the schema is itself invalid, or the budget runs out. */
function breach(value: unknown, schema: Schema, hasReferences: boolean, budget: SchemaBudget): string | undefined {
  if (!references.has(schema)) references.set(schema, hasReferences ? dereference(schema) : Object.create(null))
  const lookup = references.get(schema) as Record<string, Schema> & { [BEFORE_EACH_VISIT]: unknown }
  lookup[BEFORE_EACH_VISIT] = budget.spend
  const error = validate(value, schema, "2019-09", lookup).errors.at(-1)
  return error && `${error.instanceLocation.replace(/^#\/?/, "") || "the arguments"}: ${error.error.slice(0, 200)}`
}

/** Real calls do break their schemas, and the model should still learn from them, so these are warnings. */
export function checkCalls(calls: ReadonlyArray<ToolCall>, tools: string): Problem[] {
  const { schemas, hasReferences } = toolListOf(tools)
  const budget = new SchemaBudget(calls.reduce((sum, call) => sum + call.arguments.length, tools.length))
  const problemsOf = (call: ToolCall, index: number): Problem[] => {
    const warning = (code: Problem["code"], field: string, predicate: string) => [
      { code, message: `Call ${index + 1}, to ${quote(call.name)}, ${predicate}`, field },
    ]
    if (!schemas.has(call.name)) return warning("tool-unknown", "tools", "names none of the row's tools.")
    const value: unknown = JSON.parse(call.arguments)
    const schema = schemas.get(call.name)
    try {
      const problem = !isObject(value)
        ? "the arguments are not an object."
        : isObject(schema) && breach(value, schema, hasReferences, budget)
      return problem ? warning("arguments-schema", "messages", `breaks its schema: ${problem}`) : []
    } catch {
      const why = budget.isSpent
        ? "the row's checks take too many steps"
        : "it is malformed, or has a $ref that leads nowhere"
      return warning("arguments-unchecked", "tools", `was not checked against its schema: ${why}.`)
    }
  }
  const problems: Problem[] = []
  for (let index = 0; index < calls.length; index++) problems.push(...problemsOf(calls[index] as ToolCall, index))
  return problems
}
