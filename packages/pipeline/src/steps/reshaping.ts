import type { NamedDraft } from "@trajmill/dialects/plain/print"
import { memberTexts, objectText } from "@trajmill/io/json/text"
import type { Problem } from "@trajmill/model/finding"
import { foundEntry } from "@trajmill/model/found-keys"
import * as Schema from "effect/Schema"
import { entryOf, type GivenExpressions, type StepKind } from "./step.ts"

// Built-in steps that decide which rows there are. They cut and join rows as they are stored, and edit no text.

/** A row as such a step gets it. The rows of a group have one list of media, so each can take from the others. */
export interface Member {
  readonly draft: NamedDraft
  /** By name, what the step's expressions give for it. Undefined where the row lacks a value. */
  readonly values: Readonly<Record<string, unknown>>
  /** The same for two media items with the same bytes. */
  identify(index: number): unknown
}

/** What becomes of a row. Undefined leaves it as it is. */
export type Fate =
  | undefined
  | { readonly becomes: NamedDraft }
  | { readonly splitsInto: ReadonlyArray<NamedDraft> }
  | { readonly leftOutAs: string }
  | { readonly rejectedFor: Problem }
  /** It is now part of another row of its group. */
  | "merged"

export interface Reshaper {
  /** Gives a fate for each row. Without an expression named `group`, it gets one row at a time. Throws `BadRow`. */
  reshape(members: ReadonlyArray<Member>): ReadonlyArray<Fate>
}

interface Reshaping<Options> extends Pick<StepKind<unknown, Options>, "explain"> {
  readonly name: string
  readonly version: number
  /** One line, for editors that show the recipe's schema. */
  readonly help: string
  // biome-ignore lint/suspicious/noExplicitAny: each step has its own spelling.
  readonly options: Schema.Schema<Options, any>
  readonly makesRows?: true
  readonly mergesRows?: true
  expressions?(options: Options): GivenExpressions
  reshape(members: ReadonlyArray<Member>, options: Options): ReadonlyArray<Fate>
}

export const defineReshaping = <Options>(
  step: Reshaping<Options>,
): StepKind<Readonly<Record<string, Options>>, Options> => ({
  name: step.name,
  version: step.version,
  makesRows: step.makesRows,
  mergesRows: step.mergesRows,
  entry: entryOf(step),
  explain: step.explain,
  expressions: (entry) => step.expressions?.(entry[step.name] as Options) ?? {},
  load: async (entry) => ({ label: step.name, settings: entry[step.name] as Options }),
  open: async (options) => ({ reshape: (members) => step.reshape(members, options) }),
})

export const ExpressionText = (example: string): Schema.Schema<string> =>
  Schema.NonEmptyString.annotations({ message: () => `must be an expression, such as ${example}.` })

/** True counts as 1. */
export const scoreOf = (value: unknown): number | undefined => (value === undefined ? undefined : Number(value))

const withMember = (object: string | null, key: string, json: string): string =>
  objectText(memberTexts(object ?? "{}").set(key, json))

/** The row with what a step has found out, as JSON, under a key of its `extra`. */
export function withFound(row: NamedDraft, key: string, json: string): NamedDraft {
  const { targets } = row
  // To an expression, a task's column for the judge would hide the new value.
  const isHidden = targets?.extra && memberTexts(targets.extra).has(key)
  return {
    ...row,
    extra: withMember(row.extra, key, json),
    targets: isHidden ? { ...targets, extra: withMember(targets.extra, key, json) } : targets,
    spelling: [...new Set([foundEntry(key), ...(row.spelling ?? [])])],
  }
}
