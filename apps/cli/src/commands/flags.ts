import { type UsageError, usageError } from "@trajmill/engine/errors"
import { parseIfJson } from "@trajmill/io/json/values"
import { quote } from "@trajmill/model/finding"
import { TRANSFORM_OPTIONS } from "@trajmill/pipeline/options/options"
import {
  CHOICE_OPTIONS,
  COLUMN_OPTIONS,
  FILTER_OPTIONS,
  LENGTH_OPTIONS,
  MIX_OPTIONS,
  OVERLAP_OPTIONS,
} from "@trajmill/pipeline/options/selection"
import { decodeOptions } from "@trajmill/pipeline/values/decode"
import { type FlagForm, kebab, type OptionTable } from "@trajmill/pipeline/values/values"
import { type Command, Option } from "commander"
import * as Effect from "effect/Effect"
import type * as Schema from "effect/Schema"

export type Flags = Readonly<Record<string, unknown>>

const collect = (value: string, earlier: ReadonlyArray<string> = []) => [...earlier, value]

/** A flag for each option of a table. */
export function addFlags(command: Command, heading: string, table: OptionTable): Command {
  for (const [key, { form, value, help }] of Object.entries(table)) {
    const option = new Option(`--${kebab(key)}${form === "switch" ? "" : ` <${value}>`}`, help).helpGroup(heading)
    command.addOption(form === "value" || form === "switch" ? option : option.argParser(collect))
  }
  return command
}

/** The options that change and choose rows, under their headings. */
export function addSelectionFlags(command: Command): void {
  addFlags(command, "Changing rows:", { ...TRANSFORM_OPTIONS, ...COLUMN_OPTIONS })
  addFlags(command, "Filters:", FILTER_OPTIONS)
  addFlags(command, "Ids, scores and expressions:", CHOICE_OPTIONS)
  addFlags(command, "Model and length:", LENGTH_OPTIONS)
  addFlags(command, "Duplicates and leaks:", OVERLAP_OPTIONS)
  addFlags(command, "Mixing:", MIX_OPTIONS)
}

export const addJsonFlag = (command: Command): Command => command.option("--json", "print the result as JSON")

/** A name that is given twice has a list of values. */
function pairsOf(key: string, typed: ReadonlyArray<string>) {
  const pairs = new Map<string, string | string[]>()
  for (const pair of typed) {
    const at = pair.indexOf("=")
    if (at < 1) throw usageError(`--${kebab(key)} takes NAME=VALUE, and ${quote(pair)} has no name before an "=".`)
    const name = pair.slice(0, at).trim()
    const value = pair.slice(at + 1)
    pairs.set(name, pairs.has(name) ? [pairs.get(name) ?? [], value].flat() : value)
  }
  return Object.fromEntries(pairs)
}

const itemsOf = (typed: ReadonlyArray<string>) =>
  typed.flatMap((list) => list.split(",").map((item) => item.trim())).filter((item) => item !== "")

/** In "domain=a,b" the name carries over to what has none of its own. */
function withNames(items: ReadonlyArray<string>) {
  let name = ""
  return items.map((item) => {
    if (!item.includes("=")) return name + item
    name = item.slice(0, item.indexOf("=") + 1)
    return item
  })
}

function typedValue(key: string, name: string, text: string | string[]) {
  if (typeof text !== "string") throw usageError(`--${kebab(key)} gives ${quote(name)} twice.`)
  const value = parseIfJson(text)
  return value === undefined ? text : value
}

function optionValue(key: string, form: FlagForm | undefined, typed: unknown) {
  if (form === "pairs") return pairsOf(key, typed as string[])
  if (form === "record")
    return pairsOf(
      key,
      (typed as string[]).flatMap((text) => text.split(/,(?=\s*\w+=[^=])/)),
    )
  if (form === "json-pairs") {
    const pairs = Object.entries(pairsOf(key, typed as string[]))
    return Object.fromEntries(pairs.map(([name, text]) => [name, typedValue(key, name, text)]))
  }
  if (form !== "list" && form !== "pair-list") return typed
  // An unset shell variable must not turn a filter off.
  if ((typed as string[]).some((list) => itemsOf([list]).length === 0)) throw usageError(`--${kebab(key)} is empty.`)
  return form === "list"
    ? itemsOf(typed as string[])
    : pairsOf(
        key,
        (typed as string[]).flatMap((list) => withNames(itemsOf([list]))),
      )
}

/** Checks flags with the schema that recipes and the library use. `spelling` gives flags that are not their key. */
export const decodeFlags = <A, I>(
  schema: Schema.Schema<A, I>,
  table: OptionTable,
  { json: _, ...flags }: Flags,
  spelling: Readonly<Record<string, string>> = {},
): Effect.Effect<A, UsageError> =>
  Effect.try({
    try: () =>
      Object.fromEntries(Object.entries(flags).map(([key, typed]) => [key, optionValue(key, table[key]?.form, typed)])),
    catch: (cause) => cause as UsageError,
  }).pipe(
    Effect.flatMap((values) =>
      decodeOptions(
        schema,
        values,
        ([key]) => ({ sources: "SOURCE", ...spelling })[String(key)] ?? `--${kebab(String(key))}`,
      ),
    ),
  )
