import { quote } from "@trajmill/model/finding"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import { closest, distance } from "fastest-levenshtein"

/** How a flag gives its value. All but the first two can be given several times. */
export type FlagForm =
  | "value"
  | "switch"
  | "repeated"
  | "list" // a,b
  | "pairs" // NAME=VALUE
  | "pair-list" // a=1,b=2
  | "record" // as pair-list, where a value may have commas of its own
  | "json-pairs" // as pairs, where a value that is JSON has its type

export interface Option<S extends Schema.Schema.All = Schema.Schema.All> {
  readonly schema: S
  readonly form: FlagForm
  /** What stands for the value in the help. */
  readonly value?: string
  readonly help: string
}

export type OptionTable = Readonly<Record<string, Option>>

/** A table's options as the optional fields of a struct. */
export const fieldsOf = <T extends OptionTable>(table: T) =>
  Object.fromEntries(
    Object.entries(table).map(([key, { schema, help }]) => [
      key,
      Schema.optional(schema).annotations({ description: help }),
    ]),
  ) as { readonly [K in keyof T]: Schema.optional<T[K]["schema"]> }

export function didYouMean(typed: string, known: ReadonlyArray<string>): string {
  const recased = known.find((name) => name.toLowerCase() === typed.toLowerCase())
  if (recased) return ` Did you mean ${quote(recased)}?`
  const nearest = known.length > 0 ? closest(typed, known) : undefined
  return nearest && distance(typed, nearest) <= Math.max(2, typed.length / 2) ? ` Did you mean ${quote(nearest)}?` : ""
}

export const choice = <const C extends string>(choices: ReadonlyArray<C>) =>
  Schema.Literal(...(choices as readonly [C, ...C[]])).annotations({
    message: ({ actual }) => ({
      message: `${quote(String(actual))} is not one of ${choices.join(", ")}.${didYouMean(String(actual), choices)}`,
      override: true,
    }),
  }) as Schema.Schema<C>

/** A value that is typed as a number or as text. `parse` gives undefined for what it cannot read. */
export const written = <A>(expected: string, parse: (text: string) => A | undefined) =>
  Schema.transformOrFail(
    Schema.Union(Schema.String, Schema.JsonNumber),
    Schema.declare((_): _ is A => true),
    {
      decode: (value, _, ast) => {
        const parsed = parse(String(value).trim())
        if (parsed !== undefined) return ParseResult.succeed(parsed)
        return ParseResult.fail(new ParseResult.Type(ast, value, `${quote(String(value))} is not ${expected}.`))
      },
      encode: (value, _, ast) => ParseResult.fail(new ParseResult.Forbidden(ast, value)),
    },
  ) as Schema.Schema<A, string | number>

export function parseCount(text: string): number | undefined {
  return /^(\d{1,15}|\d{1,3}([,_]\d{3}){1,4})$/.test(text) ? Number(text.replace(/[,_]/g, "")) : undefined
}

export function parsePercent(text: string): number | undefined {
  const percent = /^(\d+\.?\d*|\.\d+)\s*%$/.test(text) ? Number.parseFloat(text) : Number.NaN
  return percent <= 100 ? percent : undefined
}

export const Path = Schema.NonEmptyString.annotations({ message: () => "is empty, or is not text." })

export const Count = written("a whole number", parseCount)
export const PositiveCount = written("a whole number above 0", (text) => parseCount(text) || undefined)

// Node's timers hold up to 24 days.
export const Seconds = written("a number of seconds above 0, and at most 1000000", (text) =>
  Number(text) > 0 && Number(text) <= 1e6 ? Number(text) : undefined,
)

export const ByteSize = written("a size such as 500MB, 64MiB or 2GB", (text) => {
  const [, amount, prefix = "", binary] = /^(\d+\.?\d*)\s*(?:([kmgt])(i)?)?b?$/i.exec(text) ?? []
  const bytes = Math.floor(
    Number(amount) * (binary ? 1024 : 1000) ** (prefix ? "kmgt".indexOf(prefix.toLowerCase()) + 1 : 0),
  )
  return bytes >= 1 ? bytes : undefined
})

export type Budget = { readonly rows: number } | { readonly percent: number }

export const countOrShare = (things: string) =>
  written(`a number of ${things}, or a share such as 0.5%`, (text): Budget | undefined => {
    const rows = parseCount(text)
    const percent = parsePercent(text)
    return rows !== undefined ? { rows } : percent !== undefined ? { percent } : undefined
  })

export const RejectBudget = countOrShare("rows")

/** A list, or one value for a list of one. */
export const listOf = <A, I>(item: Schema.Schema<A, I>) => Schema.ArrayEnsure(item)

export const byName = <A, I>(value: Schema.Schema<A, I>) => Schema.Record({ key: Schema.String, value })

export const kebab = (key: string): string => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)
