import { quote } from "@trajmill/model/finding"
import type { RowSummary } from "@trajmill/store/summary"
import type { RowList } from "../api.ts"
import type { Dataset } from "../data/dataset.ts"
import type { RowMarks } from "../data/row-marks.ts"
import {
  type Condition,
  hasSequence,
  LABELS,
  type Label,
  pairsOf,
  parseRange,
  parseSlot,
  printSequence,
  RANGES,
  type RangeKey,
} from "../filter.ts"
import { Refusal } from "../refusal.ts"
import { Shares } from "../stats/measure.ts"

type Test = (row: RowSummary) => boolean

const MOST_FACET_VALUES = 200

const distinct = (values: ReadonlyArray<string>) => values.filter((value, place) => values.indexOf(value) === place)
const listOf = (value: string | null | undefined) => (typeof value === "string" ? [value] : [])

/** A row whose id has a stale mark has none of its own. */
const markLabels = (marks: RowMarks, id: string): string[] =>
  marks.staleOf(id) ? ["unmarked", "stale"] : [marks.of(id)?.mark ?? "unmarked"]

const labelReaders = (
  dataset: Dataset,
  marks?: RowMarks,
): Record<Label, (row: RowSummary) => ReadonlyArray<string>> => ({
  mark: (row) => (marks ? markLabels(marks, row.id) : []),
  reason: (row) => listOf(dataset.reasonOf(row)?.reason),
  change: (row) => (dataset.before ? [dataset.isChanged(row) ? "changed" : "unchanged"] : []),
  source: (row) => [row.source],
  domain: (row) => [row.domain],
  modality: (row) => [row.modality],
  kind: (row) => [row.kind],
  split: (row) => listOf(row.split),
  tool: (row) => distinct(row.calls),
  finding: (row) => distinct(dataset.warningsOf(row).map((warning) => warning.code)),
  sharing: (row) => dataset.sharing.labelsOf(row),
})

function rangeOf(key: RangeKey, text: string): (value: number) => boolean {
  const range = parseRange(text)
  if (!range) throw new Refusal(400, `The filter ${key} takes a range such as 3, 3-8 or 3-, not ${quote(text)}.`)
  return (value) => value >= range.from && (range.to === null || value <= range.to)
}

function countTest(key: Exclude<RangeKey, "size">, text: string): Test {
  const within = rangeOf(key, text)
  return (row) => within(key === "calls" ? row.calls.length : row[key])
}

function imageTest(dataset: Dataset, text: string): Test {
  const { id = "", slot = 0 } = parseSlot(text) ?? {}
  const item = dataset.find(id)?.row.items[slot]
  if (item === undefined) throw new Refusal(400, `The filter image names no media item of a row: ${quote(text)}.`)
  return (row) => row.items.includes(item)
}

/** A part of a filter that is about media items. A row passes it if one of its items does. */
export interface ItemTest {
  readonly part: ReadonlyArray<Condition>
  passes(item: number): boolean
}

export function itemTestsOf({ items: { sides }, sharing }: Dataset, query: URLSearchParams): ItemTest[] {
  const bySize = query.getAll("size").map((text): ItemTest => {
    const within = rangeOf("size", text)
    return { part: [["size", text]], passes: (item) => !!sides[item] && within(sides[item]) }
  })
  const bySources = pairsOf(query.getAll("shared")).map(
    (sources): ItemTest => ({
      part: sources.map((source) => ["shared", source]),
      passes: (item) => sources.every((source) => sharing.isUsedBy(source, item)),
    }),
  )
  return [...bySize, ...bySources]
}

/** The rows that pass a filter. `found` is the outcome of its search, if it has one. */
export function matching(dataset: Dataset, query: URLSearchParams, marks?: RowMarks, found?: Test) {
  const tests = [
    ...(query.has("filtered") ? [(row: RowSummary) => dataset.reasonOf(row) !== undefined] : []),
    ...RANGES.flatMap((key) => (key === "size" ? [] : query.getAll(key).map((text) => countTest(key, text)))),
    ...itemTestsOf(dataset, query).map(
      ({ passes }) =>
        (row: RowSummary) =>
          row.items.some(passes),
    ),
    ...query
      .getAll("sequence")
      .map((text) => (row: RowSummary) => hasSequence(row) && printSequence(row.calls) === text),
    ...query.getAll("image").map((text) => imageTest(dataset, text)),
    ...query.getAll("with-tool").map((name) => (row: RowSummary) => row.calls.includes(name)),
    ...pairsOf(query.getAll("shared")).map((sources) => (row: RowSummary) => sources.includes(row.source)),
    ...(found ? [found] : []),
  ]
  const readers = labelReaders(dataset, marks)
  const labels = LABELS.map((name) => ({ name, valuesOf: readers[name], wanted: query.getAll(name) }))
  const chosen = labels.filter(({ wanted }) => wanted.length > 0)
  const failures = (row: RowSummary) =>
    chosen.filter(({ valuesOf, wanted }) => !valuesOf(row).some((value) => wanted.includes(value)))
  const candidates = tests.reduce<ReadonlyArray<RowSummary>>((rows, test) => rows.filter(test), dataset.rows)

  /** A label's own choice does not narrow its counts, so that another value can be added to it. */
  function facets(): RowList["facets"] {
    const tallies = labels.map((label) => ({ label, shares: new Shares() }))
    for (const row of candidates) {
      const failed = failures(row)
      for (const { label, shares } of failed.length > 1 ? [] : tallies) {
        if (failed.length === 0 || failed[0] === label) for (const value of label.valuesOf(row)) shares.add(value)
      }
    }
    const entries = tallies.map(({ label: { name, wanted }, shares }) => {
      const { sorted } = shares
      const absent = [...new Set(wanted)].filter((value) => !sorted.some((share) => share.name === value))
      const listed = sorted.filter((share, place) => place < MOST_FACET_VALUES || wanted.includes(share.name))
      const withAbsent = [...listed, ...absent.map((value) => ({ name: value, rows: 0 }))]
      return [name, { shares: withAbsent, unlisted: sorted.length - listed.length }]
    })
    return Object.fromEntries(entries)
  }

  let counted: RowList["facets"] | undefined
  return {
    rows: chosen.length > 0 ? candidates.filter((row) => failures(row).length === 0) : candidates,
    facets: () => (counted ??= facets()),
  }
}
