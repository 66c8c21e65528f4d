import type { Range } from "./filter.ts"

export interface Bin extends Range {
  readonly count: number
  /** Set if `count` is of images: the rows that have one of them. */
  readonly rows?: number
}

export interface Histogram {
  readonly count: number
  readonly sum: number
  readonly min: number
  readonly median: number
  readonly p95: number
  readonly max: number
  readonly bins: ReadonlyArray<Bin>
}

const MOST_BINS = 16

function roundWidth(least: number) {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, least)))
  return power * ([1, 2, 5].find((step) => step * power >= least) ?? 10)
}

/** Of whole numbers. Bins have one round width; a long tail shares an open last bin, so that it flattens nothing. */
export function histogramOf(values: ReadonlyArray<number>): Histogram {
  // There are far fewer distinct values than values to sort.
  const tally = new Map<number, number>()
  for (const value of values) tally.set(value, (tally.get(value) ?? 0) + 1)
  const sorted = [...tally].sort(([a], [b]) => a - b)
  function rank(share: number) {
    let ahead = Math.ceil(share * values.length)
    for (const [value, times] of sorted) {
      ahead -= times
      if (ahead <= 0) return value
    }
    return 0
  }
  const min = rank(0)
  const max = rank(1)
  const bulkEnd = max - min < MOST_BINS ? max : rank(0.99)
  const width = roundWidth((bulkEnd - min + 1) / MOST_BINS)
  const start = Math.floor(min / width) * width
  const placeOf = (value: number) => Math.floor((value - start) / width)
  const last = Math.min(placeOf(max), placeOf(bulkEnd) + 1)
  const counts = new Array<number>(values.length === 0 ? 0 : last + 1).fill(0)
  let sum = 0
  for (const [value, times] of sorted) {
    const place = Math.min(last, placeOf(value))
    counts[place] = (counts[place] as number) + times
    sum += value * times
  }
  const bins = counts.map((count, place) => {
    const from = start + place * width
    return { from, to: place === last && placeOf(max) > last ? null : from + width - 1, count }
  })
  return { count: values.length, sum, min, median: rank(0.5), p95: rank(0.95), max, bins }
}
