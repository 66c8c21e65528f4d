import { compareText, getOrAdd, groupBy, sumOf } from "@trajmill/engine/collections"
import { type Finding, SEVERITIES } from "@trajmill/model/finding"
import type { RowSummary } from "@trajmill/store/summary"
import type { Dataset } from "../data/dataset.ts"
import { hasSequence, printSequence } from "../filter.ts"
import { type Histogram, histogramOf } from "../histogram.ts"
import type { MediaStats, Share, Stats } from "../stats.ts"

const MOST_SEQUENCES = 50

/** Counts names, and gives them back with the commonest first. */
export class Shares {
  private readonly counts = new Map<string, number>()

  add(name: string): void {
    this.counts.set(name, (this.counts.get(name) ?? 0) + 1)
  }

  get sorted(): Share[] {
    const shares = Array.from(this.counts, ([name, rows]) => ({ name, rows }))
    return shares.sort((a, b) => b.rows - a.rows || compareText(a.name, b.name))
  }
}

function sharesOf<A>(things: Iterable<A>, nameOf: (thing: A) => string | null) {
  const shares = new Shares()
  for (const thing of things) {
    const name = nameOf(thing)
    if (name !== null) shares.add(name)
  }
  return shares.sorted
}

export const findingCounts = (findings: ReadonlyArray<Finding>): Stats["findings"] =>
  sharesOf(findings, (finding) => finding.code).map(({ name, rows }) => ({
    code: name,
    severity: SEVERITIES[name as Finding["code"]] ?? "error",
    count: rows,
  }))

/** Most rows with the same calls share one list, which is quicker to tell apart than its text. */
const byCalls = (rows: ReadonlyArray<RowSummary>): Map<RowSummary["calls"], RowSummary[]> =>
  groupBy(rows, (row) => row.calls)

function toolStats(rows: ReadonlyArray<RowSummary>): Pick<Stats, "tools" | "sequences"> {
  const sequences = [...groupBy(byCalls(rows.filter(hasSequence)), ([calls]) => printSequence(calls))]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, alike]) => ({ calls: alike[0]?.[0] ?? [], rows: sumOf(alike, ([, own]) => own.length) }))
    .sort((a, b) => b.rows - a.rows)
  const tools = new Map<string, { name: string; calls: number; rows: number }>()
  for (const [calls, { length }] of byCalls(rows)) {
    for (const [place, name] of calls.entries()) {
      const tool = tools.get(name) ?? { name, calls: 0, rows: 0 }
      tools.set(name, tool)
      tool.calls += length
      if (calls.indexOf(name) === place) tool.rows += length
    }
  }
  return {
    tools: [...tools.values()].sort((a, b) => b.calls - a.calls || compareText(a.name, b.name)),
    sequences: sequences.slice(0, MOST_SEQUENCES),
  }
}

/** The items of these rows that two sources use anywhere in the dataset, which are those that `shared` finds. */
function overlapOf({ items: { bytes }, sharing }: Dataset, rows: ReadonlyArray<RowSummary>): MediaStats["overlap"] {
  const pairs = new Map<string, { sources: readonly [string, string]; items: Set<number>; users: Set<string> }>()
  for (const { id, source, items } of rows) {
    for (const item of items) {
      if (sharing.rowsUsing(item) < 2) continue
      for (const other of sharing.sourcesUsing(item).filter((one) => one !== source)) {
        const sources = source < other ? ([source, other] as const) : ([other, source] as const)
        const pair = getOrAdd(pairs, sources.join("\0"), () => ({
          sources,
          items: new Set<number>(),
          users: new Set<string>(),
        }))
        pair.items.add(item)
        pair.users.add(id)
      }
    }
  }
  return [...pairs]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, { sources, items, users }]) => ({
      sources,
      items: items.size,
      rows: users.size,
      bytes: sumOf(items, (item) => bytes[item] as number),
    }))
    .sort((a, b) => b.items - a.items)
}

/** Gives each bin of image sizes the number of rows that have such an image. */
function withRowCounts(histogram: Histogram, rows: ReadonlyArray<RowSummary>, sides: ReadonlyArray<number>): Histogram {
  const bins = histogram.bins.map((bin) => ({ ...bin, rows: 0 }))
  const lastCounted = new Int32Array(bins.length).fill(-1)
  for (const [number, { items }] of rows.entries()) {
    for (const item of items) {
      const side = sides[item]
      const place = side ? bins.findLastIndex(({ from }) => from <= side) : -1
      const bin = bins[place]
      if (bin && lastCounted[place] !== number) bin.rows++
      if (bin) lastCounted[place] = number
    }
  }
  return { ...histogram, bins }
}

function mediaStats(dataset: Dataset, rows: ReadonlyArray<RowSummary>) {
  const { bytes, sides } = dataset.items
  const totals = { references: 0, referencedBytes: 0, distinct: 0, distinctBytes: 0 }
  const seen = new Uint8Array(bytes.length)
  const imageSides: number[] = []
  for (const { items } of rows) {
    totals.references += items.length
    for (const item of items) {
      totals.referencedBytes += bytes[item] as number
      if (seen[item]) continue
      seen[item] = 1
      totals.distinct++
      totals.distinctBytes += bytes[item] as number
      if (sides[item]) imageSides.push(sides[item])
    }
  }
  const media: MediaStats = { ...totals, overlap: overlapOf(dataset, rows) }
  return { media, imageSizes: withRowCounts(histogramOf(imageSides), rows, sides) }
}

/** Of the whole dataset, or of some of its rows. */
export function statsOf(dataset: Dataset, rows = dataset.rows, troubles = dataset.troublesOfSources()): Stats {
  const { media = null, imageSizes = null } = dataset.mediaRead ? mediaStats(dataset, rows) : {}
  return {
    rows: rows.length,
    rejected: troubles.rejected,
    sources: sharesOf(rows, (row) => row.source),
    domains: sharesOf(rows, (row) => row.domain),
    modalities: sharesOf(rows, (row) => row.modality),
    kinds: sharesOf(rows, (row) => row.kind),
    splits: sharesOf(rows, (row) => row.split),
    ...toolStats(rows),
    histograms: {
      turns: histogramOf(rows.map((row) => row.turns)),
      calls: histogramOf(rows.map((row) => row.calls.length)),
      images: histogramOf(rows.map((row) => row.images)),
      imageSizes,
      tokens: histogramOf(rows.map((row) => row.tokens)),
    },
    tokensCount: dataset.mediaRead ? "all" : dataset.parts.some((part) => part.mediaRead) ? "some media" : "text",
    media,
    findings: findingCounts(troubles.findings),
  }
}
