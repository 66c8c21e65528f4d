import { usageError } from "@trajmill/engine/errors"
import { rememberingLast } from "@trajmill/io/remembering"
import { quote } from "@trajmill/model/finding"
import { didYouMean } from "../values/values.ts"
import { addMixedArithmetic } from "./arithmetic.ts"
import { checkConstants } from "./constants.ts"
import { Corrections, withoutOwnNames } from "./corrections.ts"
import { fromJson } from "./json-values.ts"
import { loadMatches, type Matches } from "./patterns.ts"
import { type Reference, referencesIn } from "./references.ts"
import { type RowValues, type Scope, variablesIn } from "./variables.ts"

// Expressions over rows, in CEL: https://cel.dev

export interface Expression {
  readonly text: string
  /** The option that gave it, for messages. */
  readonly place: string
  /** What it must give, if not any value. */
  readonly kind?: keyof typeof KINDS
  readonly references: ReadonlyArray<Reference>
  /** Undefined if the row lacks a value that it needs. It throws if a value has the wrong type. */
  valueFor(row: RowValues): unknown
}

const KINDS = {
  condition: { name: "true or false", types: ["bool"], values: ["boolean"] },
  score: { name: "a number", types: ["int", "double", "bool"], values: ["bigint", "number", "boolean"] },
}

// Expression after expression reads the same row's record.
const parse = rememberingLast(fromJson)

const NO_PATTERNS: Matches = () => {
  throw new Error("RE2 is loaded only for an expression that names matches")
}

// A name that is unknown once the expression has been checked is one without a value, as `answer` can be.
const MISSING = ["no_such_key", "index_out_of_bounds", "unknown_variable"]

const OTHER_LANGUAGES: ReadonlyArray<readonly [RegExp, string]> = [
  [/[“”‘’]/, "Use straight quotes."],
  [/\b(?:and|or|not)\b/i, "CEL writes &&, || and !."],
  [/(?<![=!<>])=(?!=)/, "CEL compares with ==."],
  [/\blen\(/, "CEL has size()."],
  [/\bnull\b/, "To give a value or null, write dyn(VALUE)."],
]

const firstLine = ({ message }: Error) => withoutOwnNames(message.split("\n")[0] as string)

function mistakeIn(text: string, error: Error & { range?: { start: number } }, names: ReadonlyArray<string>) {
  const unknown = /^Unknown variable: (\w+)/.exec(error.message)?.[1]
  const advice = OTHER_LANGUAGES.find(([sign]) => sign.test(text))?.[1]
  const problem = unknown
    ? `no row has ${quote(unknown)}. The names are ${names.join(", ")}. A source's own key is under extra, and text goes in quotes.${didYouMean(unknown, names)}`
    : `${quote(text)} is not a valid expression: ${firstLine(error)}.${advice ? ` ${advice}` : ""}`
  return `${problem}\n  ${text.replace(/\s/g, " ")}\n  ${" ".repeat(error.range?.start ?? 0)}^`
}

/** Throws `UsageError`, which names `place`. Without `kind`, it may give any value. */
export async function compile(
  text: string,
  place: string,
  scope: Scope,
  kind?: keyof typeof KINDS,
): Promise<Expression> {
  const { Environment } = await import("@marcbachmann/cel-js")
  const environment = new Environment({ homogeneousAggregateLiterals: false, enableOptionalTypes: true })
  const variables = variablesIn(scope)
  for (const [name, { type }] of variables) environment.registerVariable(name, type)
  addMixedArithmetic(environment)
  const matches = text.includes("matches") ? await loadMatches() : NO_PATTERNS
  const corrections = new Corrections(environment, matches)
  const { error, type = "dyn" } = environment.check(text)
  if (error) throw usageError(`${place}: ${mistakeIn(text, error, [...variables.keys()])}`)
  const wanted = kind && KINDS[kind]
  if (wanted && type !== "dyn" && !wanted.types.includes(type))
    throw usageError(`${place}: ${quote(text)} is not ${wanted.name}.`)

  const written = environment.parse(text)
  written.check()
  try {
    checkConstants(written.ast, matches)
  } catch (cause) {
    throw usageError(`${place}: ${(cause as Error).message}.`)
  }
  const evaluate = corrections.applyTo(written.ast)
  const references = referencesIn(written.ast).filter(({ path }) => variables.has(path[0] as string))
  const used = [...variables].filter(([name]) => references.some(({ path }) => path[0] === name))
  const valueFor = (row: RowValues) => {
    const context: Record<string, unknown> = {}
    for (const [name, variable] of used) context[name] = variable.of(row, parse)
    let value: unknown
    try {
      value = evaluate(context)
    } catch (cause) {
      if (MISSING.includes((cause as { code: string }).code)) return undefined
      throw new Error(firstLine(cause as Error))
    }
    if (kind === "score" && value === null) return undefined
    if (wanted && !wanted.values.includes(typeof value)) throw new Error(`it is not ${wanted.name}`)
    return value
  }
  return { text, place, kind, references, valueFor }
}

export const namesAny = (expressions: ReadonlyArray<Expression>, ...names: ReadonlyArray<string>): boolean =>
  expressions.some(({ references }) => references.some(({ path }) => names.includes(path[0] as string)))

/** The keys of a variable that the expressions read. Undefined if they may read any. */
export function keysRead(expressions: ReadonlyArray<Expression>, variable: string): ReadonlyArray<string> | undefined {
  const keys = expressions.flatMap(({ references }) =>
    references.filter(({ path }) => path[0] === variable).map(({ path }) => path[1]),
  )
  return keys.includes(undefined) ? undefined : [...new Set(keys as string[])].sort()
}
