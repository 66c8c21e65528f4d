/** What two items must share to be taken for one. Undefined says nothing of an item. */
export type Likeness<A> = (item: A, index: number) => string | undefined

/** The last resort: whatever is left, in order. */
export const anyOrder = () => ""

function grouped<A>(items: ReadonlyArray<A>, likeness: Likeness<A>, isTaken: (index: number) => boolean) {
  const groups = new Map<string, number[]>()
  for (const [index, item] of items.entries()) {
    const key = isTaken(index) ? undefined : likeness(item, index)
    if (key !== undefined && !groups.get(key)?.push(index)) groups.set(key, [index])
  }
  return groups
}

/**
 * For each item of `after`, the index of the item of `before` that it was. Likenesses are tried from the strongest.
 * Items that are alike pair in order if they are as many on both sides, or if the choice cannot matter because
 * `spellingOf` is the same for all. Anything else would be a guess.
 */
export function pairUp<A>(
  before: ReadonlyArray<A>,
  after: ReadonlyArray<A>,
  likenesses: ReadonlyArray<Likeness<A>>,
  spellingOf: (item: A) => string,
): (number | undefined)[] {
  if (before.length === 1 && after.length === 1 && likenesses.includes(anyOrder)) return [0]
  const origins: (number | undefined)[] = after.map(() => undefined)
  const taken = new Set<number>()
  for (const likeness of likenesses) {
    if (taken.size === before.length || !origins.includes(undefined)) break
    const candidates = grouped(before, likeness, (index) => taken.has(index))
    for (const [key, places] of grouped(after, likeness, (index) => origins[index] !== undefined)) {
      const alike = candidates.get(key) ?? []
      if (alike.length !== places.length && new Set(alike.map((at) => spellingOf(before[at] as A))).size !== 1) continue
      for (const [order, place] of places.entries()) {
        const origin = alike[Math.min(order, alike.length - 1)] as number
        origins[place] = origin
        taken.add(origin)
      }
    }
  }
  return origins
}
