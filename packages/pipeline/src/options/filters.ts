import { usageError } from "@trajmill/engine/errors"
import { quote } from "@trajmill/model/finding"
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

export interface Filter {
  readonly facet: Facet
  readonly keeps: boolean
  readonly typed: ReadonlyArray<string>
}

export function filtersOf(options: SelectionOptions): Filter[] {
  const facets = Object.keys(FACETS) as Facet[]
  const stray = Object.keys(options.exclude ?? {}).find((key) => !Object.hasOwn(FACETS, key))
  if (stray !== undefined)
    throw usageError(`--exclude: ${quote(stray)} is not one of ${facets.join(", ")}.${didYouMean(stray, facets)}`)
  return facets.flatMap((facet) => {
    const [kept, excluded] = [options[FACETS[facet]], options.exclude?.[facet]]
    return [
      ...(kept ? [{ facet, keeps: true, typed: kept }] : []),
      ...(excluded ? [{ facet, keeps: false, typed: excluded }] : []),
    ]
  })
}
