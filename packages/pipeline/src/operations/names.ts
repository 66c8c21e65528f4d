import { compareText } from "@trajmill/engine/collections"
import { usageError } from "@trajmill/engine/errors"
import { quote } from "@trajmill/model/finding"
import { loosely } from "../options/filters.ts"
import type { Row } from "../table/row.ts"
import { rowsIn, type Table } from "../table/table.ts"
import { didYouMean } from "../values/values.ts"

// Finds the labels that a user means by what they typed.

/** The rows in which typed names are looked up, and what to do about a name that none has. */
export interface Names {
  readonly known: ReadonlyArray<Table>
  refuse(message: string): void
  warn(message: string): void
}

/** For looking names up while a step may yet make them. They are checked once all rows have passed. */
export const unchecked = (known: ReadonlyArray<Table>): Names => ({ known, refuse() {}, warn() {} })

const MOST_LISTED = 30

/** The label itself, or else those that differ only in case and separators, as folder names do. */
export const labelsLike = (typed: string, labels: ReadonlyArray<string>): string[] =>
  labels.includes(typed) ? [typed] : labels.filter((label) => loosely(label) === loosely(typed))

export function matchesNothing(flag: string, typed: string, labels: ReadonlyArray<string>): string {
  const listed = labels.toSorted(compareText).slice(0, MOST_LISTED).map(quote).join(", ")
  const more = labels.length > MOST_LISTED ? ` and ${labels.length - MOST_LISTED} more` : ""
  return `${flag}: no row has ${quote(typed)}. The rows have ${listed || "none"}${more}.`
}

export const unknownLabel = (flag: string, typed: string, labels: ReadonlyArray<string>) =>
  matchesNothing(flag, typed, labels) + didYouMean(typed, labels)

/** From the narrowest to the widest. */
const SCOPES: ReadonlyArray<(row: Row) => string> = [
  (row) => `${row.source.name}/${row.domain}`,
  (row) => row.source.name,
  (row) => row.domain,
]

/** One row of each source and domain. */
function withDistinctScopes(known: ReadonlyArray<Table>): Row[] {
  const rows = new Map<string, Row>()
  let last: Row | undefined
  for (const row of rowsIn(known)) {
    if (row.source !== last?.source || row.domain !== last.domain) rows.set(`${row.source.name}/${row.domain}`, row)
    last = row
  }
  return [...rows.values()]
}

/** Gives each row the narrowest of `names` that covers it: a SOURCE/DOMAIN, a DOMAIN or a SOURCE. */
export function scopesOf(
  flag: string,
  names: ReadonlyArray<string>,
  { known, refuse }: Names,
): (row: Row) => string | undefined {
  const rows = withDistinctScopes(known)
  const scopes = SCOPES.map((labelOf) => ({
    labelOf,
    labels: [...new Set(rows.map(labelOf))],
    names: new Map<string, string>(),
  }))
  for (const name of names) {
    const scope = scopes.find(({ labels }) => labelsLike(name, labels).length > 0)
    if (!scope) {
      const alike = name.includes("/") ? scopes.slice(0, 1) : scopes.slice(1)
      refuse(unknownLabel(flag, name, [...new Set(alike.flatMap(({ labels }) => labels))]))
      continue
    }
    for (const label of labelsLike(name, scope.labels)) {
      if (scope.names.has(label)) throw usageError(`${flag} names ${quote(label)} twice.`)
      scope.names.set(label, name)
    }
  }
  const [pair, source, domain] = scopes.map(
    ({ labelOf, names }) =>
      (row: Row) =>
        names.size > 0 ? names.get(labelOf(row)) : undefined,
  )
  return (row: Row): string | undefined => pair?.(row) ?? domain?.(row) ?? source?.(row)
}
