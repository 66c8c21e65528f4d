import { usageError } from "@trajmill/engine/errors"
import { quote } from "@trajmill/model/finding"
import * as Schema from "effect/Schema"
import { didYouMean } from "../values/values.ts"
import type { SelectionOptions } from "./selection.ts"

/** The option that keeps rows by each kind of label. `--exclude` takes the kinds themselves. */
export const FACETS = {
  source: "source",
  domain: "domain",
  modality: "modality",
  kind: "kind",
  tool: "tool",
  finding: "finding",
  licence: "onlyLicence",
  split: "onlySplit",
} as const
export type Facet = keyof typeof FACETS

export const Filter = Schema.Struct({
  facet: Schema.Literal(...(Object.keys(FACETS) as Facet[])),
  keeps: Schema.Boolean,
  typed: Schema.Array(Schema.String),
})
export type Filter = typeof Filter.Type

/** A label as people type it, or as a folder's name has it. */
export const loosely = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_,-]+/g, "")

/** False only if a row with these labels fails the filter, whatever other rows there are. */
export function mayPass(
  { facet, keeps, typed }: Filter,
  labels: Partial<Record<Facet, ReadonlyArray<string>>>,
): boolean {
  const own = labels[facet]
  if (!own) return true
  return keeps
    ? own.some((label) => typed.some((name) => loosely(name) === loosely(label)))
    : !own.some((label) => typed.includes(label))
}

export function filtersOf(options: SelectionOptions): Filter[] {
  const facets = Object.keys(FACETS) as Facet[]
  const stray = Object.keys(options.exclude ?? {}).find((key) => !Object.hasOwn(FACETS, key))
  if (stray !== undefined)
    throw usageError(`--exclude: ${quote(stray)} is not one of ${facets.join(", ")}.${didYouMean(stray, facets)}`)
  return facets.flatMap((facet) => {
    const kept = options[FACETS[facet]]
    const excluded = options.exclude?.[facet]
    return [
      ...(kept ? [{ facet, keeps: true, typed: kept }] : []),
      ...(excluded ? [{ facet, keeps: false, typed: excluded }] : []),
    ]
  })
}
