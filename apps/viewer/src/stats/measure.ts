import { type Finding, SEVERITIES } from "@trajmill/model/finding"
import { compareText, groupBy } from "@trajmill/pipeline/collections"
import type { RowSummary } from "@trajmill/pipeline/dataset/summary"
import type { Dataset } from "../data/dataset.ts"
import { printSequence } from "../filter.ts"
import { histogramOf } from "./histogram.ts"
import type { MediaStats, Share, Stats } from "./stats.ts"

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

function toolStats(rows: ReadonlyArray<RowSummary>): Pick<Stats, "tools" | "sequences"> {
  const calling = rows.filter((row) => row.calls.length > 0)
  const sequences = [...groupBy(calling, (row) => printSequence(row.calls))]
    .sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || compareText(a, b))
    .map(([, group]) => ({ calls: (group[0] as RowSummary).calls, rows: group.length }))
  const tools = new Map<string, { name: string; calls: number; rows: number }>()
  for (const { calls, rows } of sequences) {
    for (const [place, name] of calls.entries()) {
      const tool = tools.get(name) ?? { name, calls: 0, rows: 0 }
      tools.set(name, tool)
      tool.calls += rows
      if (calls.indexOf(name) === place) tool.rows += rows
    }
  }
  return {
    tools: [...tools.values()].sort((a, b) => b.calls - a.calls || compareText(a.name, b.name)),
    sequences: sequences.slice(0, MOST_SEQUENCES),
  }
}

function mediaStats(dataset: Dataset, rows: ReadonlyArray<RowSummary>) {
  const { bytes, sides } = dataset.items
  const totals = { references: 0, referencedBytes: 0, distinct: 0, distinctBytes: 0 }
  for (const { items } of rows) {
    totals.references += items.length
    for (const item of items) totals.referencedBytes += bytes[item] as number
  }
  const sources = [...dataset.itemsBySource(rows)].sort(([a], [b]) => compareText(a, b))
  const pairs = new Map<string, { sources: [string, string]; items: number; bytes: number }>()
  const imageSides: number[] = []
  for (let item = 0; item < bytes.length; item++) {
    const users = sources.filter((source) => source[1][item] === 1)
    if (users.length === 0) continue
    totals.distinct++
    totals.distinctBytes += bytes[item] as number
    if (sides[item]) imageSides.push(sides[item] as number)
    for (let later = 1; later < users.length; later++) {
      for (const [first] of users.slice(0, later)) {
        const both: [string, string] = [first, users[later]?.[0] as string]
        const pair = pairs.get(both.join("/")) ?? { sources: both, items: 0, bytes: 0 }
        pairs.set(both.join("/"), pair)
        pair.items++
        pair.bytes += bytes[item] as number
      }
    }
  }
  const media: MediaStats = { ...totals, overlap: [...pairs.values()].sort((a, b) => b.items - a.items) }
  return { media, imageSizes: histogramOf(imageSides) }
}

/** Of the whole dataset, or of some of its rows, to which no reject belongs. */
export function statsOf(dataset: Dataset, rows = dataset.rows): Stats {
  const whole = rows === dataset.rows
  const { media = null, imageSizes = null } = dataset.mediaRead ? mediaStats(dataset, rows) : {}
  return {
    rows: rows.length,
    rejected: whole ? dataset.rejected : 0,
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
    media,
    findings: findingCounts(whole ? dataset.findings : rows.flatMap((row) => dataset.warningsOf(row))),
  }
}
