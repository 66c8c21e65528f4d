import type { Placement } from "@trajmill/dialects/exporter"
import { compareText, getOrAdd, groupBy } from "@trajmill/engine/collections"
import { sha256 } from "@trajmill/engine/digest"
import { usageError } from "@trajmill/engine/errors"
import { NumberTable } from "@trajmill/engine/number-table"
import { quote } from "@trajmill/model/finding"
import type { ExportPlan, SplitKey } from "../options/export-plan.ts"
import { TRAIN } from "../options/sides.ts"
import type { Row } from "../table/row.ts"
import type { Table } from "../table/table.ts"

/** One folder of shards, or one fixed file. */
export interface Partition {
  /** The name of its config in the card. */
  readonly name: string
  readonly table: string
  readonly split: string
  readonly frameRate?: number
  readonly folder: string
  readonly file?: string
}

type Filled = Partition & { readonly rows: Table }

const LONGEST_SLUG = 60
const RESERVED = /^(con|prn|aux|nul|com\d|lpt\d|default|)$/

/** Folder names for values from the data: plain on every file system, and distinct even where case is ignored. */
export function slugsOf(values: Iterable<string>): Map<string, string> {
  const plain = (value: string) =>
    value
      .normalize("NFKD")
      .toLowerCase()
      .replace(/\p{M}/gu, "")
      .replace(/[^a-z0-9_-]+/g, "_")
      .slice(0, LONGEST_SLUG)
      .replace(/^[_-]+|[_-]+$/g, "")
  const groups = groupBy(new Set(values), plain)
  const slugs = new Map<string, string>()
  for (const [slug, alike] of groups) {
    for (const value of alike) {
      const clear = !RESERVED.test(slug) && (alike.length === 1 || value === slug)
      let marked = slug
      for (let digits = 8; !clear && (marked === slug || groups.has(marked)); digits++) {
        marked = `${slug || "x"}-${sha256(value).slice(0, digits)}`
      }
      slugs.set(value, marked)
    }
  }
  return slugs
}

const labelOf = (row: Row, key: SplitKey) => (key === "source" ? row.source.name : row[key])

/** Each rate is a training run, so more than a few are of no use. */
const MOST_FRAME_RATES = 32

/** Throws `UsageError` if there are too many. */
function countFrameRates(rows: Table, { exporter, settings }: ExportPlan): number {
  const rates = new Set<number>()
  for (const row of rows) {
    if (row.frameRate === undefined) continue
    for (const { frameRate } of exporter.place(row, settings) as ReadonlyArray<Placement>)
      if (frameRate) rates.add(frameRate)
  }
  if (rates.size <= MOST_FRAME_RATES) return rates.size
  throw usageError(
    `The lists of frames have ${rates.size} different rates, and ${exporter.name} needs a run for each. ` +
      `The limit is ${MOST_FRAME_RATES}. Round their fps in a step.`,
  )
}

export function partitionsOf(rows: Table, plan: ExportPlan): Filled[] {
  const { exporter, settings, splitBy, selection } = plan
  const labelSets = splitBy.map((key) => ({ key, labels: new Set<string>() }))
  const splits = new Set<string>()
  for (const row of rows) {
    for (const { key, labels } of labelSets) labels.add(labelOf(row, key))
    splits.add(row.split ?? TRAIN)
  }
  const slugs = labelSets.map(({ labels }) => slugsOf(labels))
  const splitSlugs = slugsOf(splits)
  const severalTables = Object.keys(exporter.tables).length > 1
  const severalRates = countFrameRates(rows, plan) > 1
  const partitions = new Map<string, Partition & { numbers: NumberTable; orders: number[] }>()

  const placeOf = (row: Row, { table, file, frameRate }: Placement) => {
    const split = settings.hasSplits ? (row.split ?? TRAIN) : TRAIN
    const side = settings.hasSplits ? [splitSlugs.get(split) as string] : []
    if (file !== undefined) {
      const path = [...side, file].join("/")
      const name = file.replace(/^data\/|\.[^./]+$/g, "").replace(/[^\w-]+/g, ".")
      return { name, table, split, folder: path.slice(0, Math.max(0, path.lastIndexOf("/"))), file: path }
    }
    const labels = splitBy.map((key, index) => slugs[index]?.get(labelOf(row, key)) as string)
    const rate = severalRates && frameRate ? `-${String(frameRate).replace(".", "_")}fps` : ""
    const names = [...labels, ...(severalTables ? [table + rate] : [])]
    const folder = ["data", ...(names.length > 0 ? names : ["all"]), ...side].join("/")
    return { name: names.join(".") || "default", table, split, frameRate, folder }
  }

  const partitionOf = (row: Row, placement: Placement) => {
    const place = placeOf(row, placement)
    return getOrAdd(partitions, place.file ?? place.folder, () => ({
      ...place,
      numbers: new NumberTable([Int32Array]),
      orders: [],
    }))
  }
  // Most rows go where the one before them went, and naming a folder takes ten times as long as seeing that.
  let last: { row: Row; placement: Placement; partition: ReturnType<typeof partitionOf> } | undefined
  const isLike = (row: Row, { table, file, frameRate }: Placement, other: NonNullable<typeof last>) =>
    table === other.placement.table &&
    file === other.placement.file &&
    frameRate === other.placement.frameRate &&
    row.split === other.row.split &&
    splitBy.every((key) => labelOf(row, key) === labelOf(other.row, key))

  for (const row of rows) {
    for (const placement of exporter.place(row, settings) as ReadonlyArray<Placement>) {
      if (!(last && isLike(row, placement, last))) last = { row, placement, partition: partitionOf(row, placement) }
      const { partition } = last
      partition.numbers.add([row.number])
      if (placement.order !== undefined && !selection.shuffle) partition.orders.push(placement.order)
    }
  }
  for (const [, [first, second]] of groupBy(partitions.keys(), (path) => path.toLowerCase())) {
    if (second)
      throw usageError(
        `The files ${quote(first as string)} and ${quote(second)} differ only in case. Rename one in the source.`,
      )
  }
  return [...partitions]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, { orders, numbers, ...partition }]) => {
      const ranked = orders.map((_, index) => index).sort((a, b) => (orders[a] as number) - (orders[b] as number))
      const inOrder = new Uint32Array(numbers.length).map((_, at) => numbers.get(ranked[at] ?? at, 0))
      return { ...partition, rows: rows.withRows(inOrder) }
    })
}
