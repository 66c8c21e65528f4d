/** A piece of a list, from `start` up to `end`. */
export interface Cut {
  /** Sorts the pieces, and stays the same when a far piece is split or joined. */
  readonly key: string
  readonly start: number
  readonly end: number
  readonly weight: number
}

/**
 * Cuts a list into pieces of at most `limit`, or of one item. A piece that is too heavy is split before its item of
 * lowest rank, so the boundaries follow the items and one new item moves few of them.
 */
export function findCuts(
  count: number,
  weightAt: (index: number) => number,
  rankAt: (index: number) => number,
  limit: number,
): Cut[] {
  const before = new Float64Array(count + 1)
  for (let at = 0; at < count; at++) before[at + 1] = (before[at] as number) + weightAt(at)
  const weigh = (start: number, end: number) => (before[end] as number) - (before[start] as number)
  const ranks = new Uint32Array(weigh(0, count) > limit ? count : 0)
  for (let at = 0; at < ranks.length; at++) ranks[at] = rankAt(at)
  const cuts: Cut[] = []

  const boundary = (start: number, end: number) => {
    const total = weigh(start, end)
    // The margin keeps pieces from being slivers, and the keys short.
    const margin = Math.max(limit / 3, total / 64)
    let best = -1
    let middle = start + 1
    for (let at = start + 1; at < end; at++) {
      if (weigh(start, at) <= total / 2) middle = at
      if (weigh(start, at) < margin || weigh(at, end) < margin) continue
      if (best === -1 || (ranks[at] as number) < (ranks[best] as number)) best = at
    }
    return best === -1 ? middle : best
  }
  const split = (start: number, end: number, key: string) => {
    const weight = weigh(start, end)
    if (weight <= limit || end - start === 1) return void cuts.push({ key, start, end, weight })
    const at = boundary(start, end)
    split(start, at, `${key}0`)
    split(at, end, `${key}1`)
  }
  if (count > 0) split(0, count, "0")
  return cuts
}

/** As `findCuts`, with each piece's items. */
export function cutByContent<A>(
  items: ReadonlyArray<A>,
  weightOf: (item: A) => number,
  rankOf: (item: A) => number,
  limit: number,
): { readonly key: string; readonly items: ReadonlyArray<A> }[] {
  const cuts = findCuts(
    items.length,
    (at) => weightOf(items[at] as A),
    (at) => rankOf(items[at] as A),
    limit,
  )
  return cuts.map(({ key, start, end }) => ({ key, items: items.slice(start, end) }))
}

/** A rank for `cutByContent`: FNV-1a, then mixed, so that names that differ in one digit rank far apart. */
export function rankOfText(text: string): number {
  let rank = 0x811c9dc5
  for (let at = 0; at < text.length; at++) rank = Math.imul(rank ^ text.charCodeAt(at), 0x01000193)
  rank = Math.imul(rank ^ (rank >>> 16), 0x85ebca6b)
  rank = Math.imul(rank ^ (rank >>> 13), 0xc2b2ae35)
  return (rank ^ (rank >>> 16)) >>> 0
}
