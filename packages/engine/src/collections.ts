import { withoutSeparators } from "@trajmill/io/json/text"

export function groupBy<A, K>(items: Iterable<A>, keyOf: (item: A) => K): Map<K, A[]> {
  const groups = new Map<K, A[]>()
  for (const item of items) {
    const key = keyOf(item)
    const group = groups.get(key)
    if (group) group.push(item)
    else groups.set(key, [item])
  }
  return groups
}

export function getOrAdd<K, V>(map: Map<K, V>, key: K, make: () => V): V {
  const known = map.get(key)
  if (known !== undefined) return known
  const made = make()
  map.set(key, made)
  return made
}

/** Distinct values, numbered from 0. */
export class Dictionary<A> {
  readonly values: A[] = []
  private readonly numbers = new Map<unknown, number>()

  /** Values with equal keys are one. */
  numberOf(value: A, key: unknown = JSON.stringify(value)): number {
    return getOrAdd(this.numbers, key, () => this.values.push(value) - 1)
  }

  /** The copy of this value that came first. */
  shared(value: A, key?: unknown): A {
    return this.values[this.numberOf(value, key)] as A
  }
}

export function sumOf<A>(items: Iterable<A>, amountOf: (item: A) => number): number {
  let sum = 0
  for (const item of items) sum += amountOf(item)
  return sum
}

/** One at a time, since all of them together can be longer than any string. */
export function* asLines<A>(items: Iterable<A>, print: (item: A) => string = JSON.stringify): Generator<string> {
  for (const item of items) yield `${withoutSeparators(print(item))}\n`
}

/** By code unit, which no locale changes. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0)

/** How often each name occurs. */
export class Tally {
  private readonly counts = new Map<string, number>()

  add(name: string, count = 1): void {
    this.counts.set(name, (this.counts.get(name) ?? 0) + count)
  }

  /** Sorted by name. */
  toRecord(): Record<string, number> {
    return Object.fromEntries([...this.counts].sort(([a], [b]) => compareText(a, b)))
  }
}
