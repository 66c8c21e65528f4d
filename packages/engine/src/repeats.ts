import { groupBy } from "./collections.ts"
import { rankOfText } from "./cut.ts"

/** The groups of two or more items that have one key. An item whose key stands alone costs only a few bytes. */
export function findRepeats<A>(items: ReadonlyArray<A>, keyOf: (item: A) => string): A[][] {
  const hashes = new Uint32Array(items.length).map((_, at) => rankOfText(keyOf(items[at] as A)))
  const repeated = new Set(hashes.toSorted().filter((hash, at, sorted) => hash === sorted[at - 1]))
  const suspects = items.filter((_, at) => repeated.has(hashes[at] as number))
  return [...groupBy(suspects, keyOf).values()].filter((alike) => alike.length > 1)
}
