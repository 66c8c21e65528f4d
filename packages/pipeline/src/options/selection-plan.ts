import { basename, isAbsolute } from "node:path"
import type { Exporter } from "@trajmill/dialects/exporter"
import { usageError } from "@trajmill/engine/errors"
import { quote } from "@trajmill/model/finding"
import type { VisionRules } from "@trajmill/model/vision"
import { isFreeName } from "../expressions/variables.ts"
import { spellRange } from "../values/selection-values.ts"
import { kebab } from "../values/values.ts"
import { type Filter, filtersOf } from "./filters.ts"
import { visionOf } from "./model.ts"
import { SELECTION_OPTIONS, type SelectionOptions } from "./selection.ts"
import { type Side, sidesOf } from "./sides.ts"

/** An export's selection options, checked as far as they can be without the data. */
export interface Selection extends SelectionOptions {
  readonly seed: number
  readonly filters: ReadonlyArray<Filter>
  /** Empty without a holdout. */
  readonly sides: ReadonlyArray<Side>
  /** Set when rows are measured in tokens. */
  readonly vision?: VisionRules
  /** The options that were given, as a recipe would give them. */
  readonly record: Readonly<Record<string, unknown>>
}

type Key = keyof SelectionOptions

const LENGTH_KEYS = ["maxTokens", "minTokens", "tokenizer", "visionModel", "maxPixels", "maxFramePixels"] as const

/** An option that would do nothing without one of these others. */
const NEEDS: Partial<Record<Key, ReadonlyArray<Key>>> = {
  holdoutSeed: ["holdout"],
  matchBy: ["decontaminate"],
  contaminated: ["decontaminate"],
  mixBy: ["mix"],
  mixTotal: ["mix"],
  mixRepeat: ["mix"],
}

const isGiven = (value: unknown) =>
  value !== undefined && value !== false && !(typeof value === "object" && Object.keys(value as object).length === 0)

/** A manifest holds no path of the machine that wrote it. */
export const portable = (path: string): string => (isAbsolute(path) ? basename(path) : path)

/** The tables of `--join`. One without `on` is looked up by a row's id. */
export const joinsOf = ({ join = {} }: SelectionOptions): { name: string; file: string; on?: string }[] =>
  Object.entries(join).map(([name, table]) => ({ name, ...(typeof table === "string" ? { file: table } : table) }))

function recordOf(given: SelectionOptions) {
  const { calls, turns, images, sample, holdout, tokenizer, decontaminate, where, join, onlyIds, excludeIds } = given
  const respelled = {
    calls: calls && spellRange(calls),
    turns: turns && spellRange(turns),
    images: images && spellRange(images),
    sample: sample && (sample.rows ?? `${sample.percent}%`),
    holdout: holdout && Object.fromEntries(Object.entries(holdout).map(([name, share]) => [name, `${share}%`])),
    tokenizer: tokenizer && portable(tokenizer),
    decontaminate: decontaminate?.map(portable),
    where: typeof where === "function" ? "a function of the caller's" : where?.length === 1 ? where[0] : where,
    join:
      join &&
      Object.fromEntries(
        Object.entries(join).map(([name, table]) => [
          name,
          typeof table === "string" ? portable(table) : { ...table, file: portable(table.file) },
        ]),
      ),
    onlyIds: onlyIds?.map(portable),
    excludeIds: excludeIds?.map(portable),
  }
  return Object.fromEntries(Object.entries({ ...given, ...respelled }).filter(([, value]) => value !== undefined))
}

function layoutObjection({ holdout, onlySplit, shuffle, mixRepeat = 1 }: SelectionOptions) {
  if (holdout && onlySplit?.length !== 1)
    return "has no place for splits; add --only-split to write one side of --holdout"
  if (shuffle) return "keeps rows in their first order; leave out --shuffle"
  return mixRepeat > 1 ? "holds each row once; leave out --mix-repeat" : undefined
}

export function planSelection(options: SelectionOptions, target: Exporter): Selection {
  const keys = (Object.keys(SELECTION_OPTIONS) as Key[]).filter((key) => isGiven(options[key]))
  const given: SelectionOptions = Object.fromEntries(keys.map((key) => [key, options[key]]))
  for (const key of keys) {
    const needs = NEEDS[key]
    if (needs && !needs.some((other) => other in given))
      throw usageError(`--${kebab(key)} does nothing without --${needs.join(" or --")}.`)
  }
  const objection = target.layout && layoutObjection(given)
  if (objection) throw usageError(`--to ${target.name} ${objection}.`)
  if (given.bestOf && (given.limit || given.sample))
    throw usageError(
      "--best-of must see each group whole, so it cannot go with --limit or --sample. Choose groups with --where.",
    )
  if (given.columns && !target.takesColumns)
    throw usageError(
      `--to ${target.name} has fixed columns. --columns is for a trainer's format; a step can set a row's extra.`,
    )
  const misnamed = Object.keys(given.join ?? {}).find((name) => !isFreeName(name))
  if (misnamed !== undefined)
    throw usageError(
      `--join: an expression cannot use ${quote(misnamed)} for a table. Choose a word of its own, such as judge.`,
    )
  const { minTokens = 0, maxTokens = minTokens } = given
  if (minTokens > maxTokens) throw usageError("--min-tokens is above --max-tokens, so no row could pass.")
  if (given.mix && !Object.values(given.mix).some((weight) => weight > 0))
    throw usageError("--mix needs a weight above 0.")

  const measures = (given.mixBy ?? "rows") !== "rows" || LENGTH_KEYS.some((key) => key in given)
  return {
    ...given,
    seed: given.seed ?? 0,
    filters: filtersOf(given),
    sides: sidesOf(given.holdout ?? {}),
    vision: measures ? visionOf(given, target) : undefined,
    record: recordOf(given),
  }
}

/** Exports that are written together and hold out differently would leak into each other. */
export function holdoutsDiffer(selections: ReadonlyArray<Selection>): boolean {
  const ways = selections.map(({ sides, holdoutSeed = 0, nearDuplicates = false }) =>
    sides.length === 0 ? "" : JSON.stringify([sides, holdoutSeed, nearDuplicates]),
  )
  return new Set(ways).size > 1
}
