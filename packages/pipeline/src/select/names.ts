import { quote } from "@trajmill/model/finding"
import { compareText } from "../collections.ts"
import { usageError } from "../errors.ts"
import type { Row } from "../ingest/catalog.ts"
import { didYouMean } from "../options/values.ts"

// Finds the labels that a user means by what they typed.

const MOST_LISTED = 30

const loosely = (text: string) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_,-]+/g, "")

/** The label itself, or else those that differ only in case and separators, as folder names do. */
export const labelsLike = (typed: string, labels: ReadonlyArray<string>): string[] =>
  labels.includes(typed) ? [typed] : labels.filter((label) => loosely(label) === loosely(typed))

export function matchesNothing(flag: string, typed: string, labels: ReadonlyArray<string>): string {
  const listed = labels.toSorted(compareText).slice(0, MOST_LISTED).map(quote).join(", ")
  const more = labels.length > MOST_LISTED ? ` and ${labels.length - MOST_LISTED} more` : ""
  return `${flag}: no row has ${quote(typed)}. The rows have ${listed || "none"}${more}.`
}

export const unknownLabel = (flag: string, typed: string, labels: ReadonlyArray<string>) =>
  usageError(matchesNothing(flag, typed, labels) + didYouMean(typed, labels))

/** From the narrowest to the widest. */
const SCOPES: ReadonlyArray<(row: Row) => string> = [
  (row) => `${row.source.name}/${row.domain}`,
  (row) => row.source.name,
  (row) => row.domain,
]

/** Gives each row the narrowest of `names` that covers it: a SOURCE/DOMAIN, a DOMAIN or a SOURCE. */
export function scopesOf(flag: string, names: ReadonlyArray<string>, rows: ReadonlyArray<Row>) {
  const scopes = SCOPES.map((labelOf) => ({
    labelOf,
    labels: [...new Set(rows.map(labelOf))],
    names: new Map<string, string>(),
  }))
  for (const name of names) {
    const scope = scopes.find(({ labels }) => labelsLike(name, labels).length > 0)
    if (!scope) {
      const alike = name.includes("/") ? scopes.slice(0, 1) : scopes.slice(1)
      throw unknownLabel(flag, name, [...new Set(alike.flatMap(({ labels }) => labels))])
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
