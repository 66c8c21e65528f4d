import { asLines, compareText, groupBy, sumOf, Tally } from "@trajmill/engine/collections"
import { counted } from "@trajmill/model/finding"
import { portable } from "../options/selection-plan.ts"
import { sideAt, TRAIN } from "../options/sides.ts"
import type { CatalogEntry, Entries } from "../rows/entry.ts"
import { queryContentsOf } from "../rows/media-roles.ts"
import { isTrain, sharesOf, sizeInMix } from "./mix.ts"
import type { Notes } from "./notes.ts"
import { Pictures } from "./pictures.ts"
import type { NearDuplicates, SelectionLists, SelectionReport } from "./report.ts"
import type { Selecting } from "./selecting.ts"
import { tokenReportOf } from "./token-report.ts"

/** What a selection came to. `report` is absent if no option asked for one. */
export interface Outcome {
  readonly report?: SelectionReport
  readonly lists: SelectionLists
}

const percentOf = (part: number, whole: number) => (whole === 0 ? 0 : Math.round((10_000 * part) / whole) / 100)

/** One group spoils the shares if it alone is this part of the smallest side. */
const SPOILING_PART = 0.25
const SMALL_GROUP = 5

/** Rows with one draw are a group. Of the largest, this gives the one with the lowest draw, and its last row. */
function groupsIn({ rows, draws }: Notes["drawn"]) {
  // Without a comparator this sorts in place. With one, V8 makes two more copies.
  const sorted = new Float64Array(draws).sort()
  let largest = { size: 0, draw: 0 }
  let groups = 0
  for (let at = 0, size = 1; at < sorted.length; at++, size++) {
    const draw = sorted[at] as number
    if (draw === sorted[at + 1]) continue
    if (size > largest.size) largest = { size, draw }
    groups++
    size = 0
  }
  return { groups, largest: { ...largest, id: rows[draws.lastIndexOf(largest.draw)]?.id } }
}

/** The shares are those of all rows that were given a side, so an export of one side still shows them. */
function splitsOf({ plan, notes }: Selecting, written: ReadonlyArray<CatalogEntry>) {
  const { sides } = plan.selection
  if (sides.length === 0) return undefined
  const { draws } = notes.drawn
  const { groups, largest } = groupsIn(notes.drawn)
  const all = [{ name: TRAIN, percent: 100 - sumOf(sides, (side) => side.percent) }, ...sides]
  const splits = all.map(({ name, percent }) => {
    const rows = sumOf(draws, (draw) => Number(sideAt(sides, draw) === name))
    const kept = sumOf(written, (row) => Number(row.split === name && !row.isCopy))
    return { name, asked: Number(percent.toFixed(9)), rows, percent: percentOf(rows, draws.length), written: kept }
  })
  const smallest = Math.min(...sides.map((side) => side.percent)) / 100
  if (largest.size > Math.max(SMALL_GROUP, SPOILING_PART * smallest * draws.length)) {
    const group = `${counted(largest.size, "row")} (${percentOf(largest.size, draws.length)}%), such as ${largest.id}`
    const side = sideAt(sides, largest.draw)
    notes.warn(`${group}, are linked by their queries and all lie in ${side}, which can spoil the shares.`)
  }
  for (const { name } of splits.filter(
    ({ asked, rows, written }) => asked > 0 && rows + written === 0 && draws.length > 0,
  ))
    notes.warn(`No row fell into ${name}. Use another --holdout-seed, or another share.`)
  const [leak] = notes.leaks
  if (leak) {
    const example = `For example, ${leak.row.id} shows an image of ${leak.holder.id}.`
    notes.warn(`Left out as held-out-image: ${counted(notes.leaks.length, "train row")}. ${example}`)
  }
  return { splits, groups, largestGroup: largest.size }
}

function mixOf(selecting: Selecting, written: Entries) {
  const { mixNameOf } = selecting.notes
  const { mix, mixBy = "rows" } = selecting.plan.selection
  if (!mix || !mixNameOf) return undefined
  const byName = groupBy(written.filter(isTrain), mixNameOf)
  const parts = sharesOf(mix).map(({ name, share }) => {
    const rows = byName.get(name) ?? []
    const repeated = sumOf(rows, (row) => (row.isCopy ? 1 : 0))
    const amount = sumOf(rows, (row) => sizeInMix(selecting, row))
    return { name, asked: percentOf(share, 1), rows: rows.length - repeated, repeated, amount }
  })
  const total = sumOf(parts, ({ amount }) => amount)
  return { by: mixBy, total, parts: parts.map((part) => ({ ...part, percent: percentOf(part.amount, total) })) }
}

/** Groups of query images that look alike and are not all of one row, as the frames of a video are. */
function nearDuplicatesOf(
  { catalog: { media }, notes, steps }: Selecting,
  written: ReadonlyArray<CatalogEntry>,
): NearDuplicates[] {
  const users = new Map<number, string[]>()
  for (const row of written.filter(({ isCopy }) => !isCopy)) {
    for (const content of new Set(queryContentsOf(media, row)))
      if (!users.get(content)?.push(row.id)) users.set(content, [row.id])
  }
  const groups = (steps.length === 0 && notes.nearDuplicates) || Pictures.of(media).nearGroups(users.keys())
  return [...groupBy(users.keys(), (content) => groups.rootOf(content)).values()]
    .filter((alike) => new Set(alike.map((content) => users.get(content)?.join("\n"))).size > 1)
    .map((alike) => ({
      images: alike
        .map((content) => ({ sha256: media.contents.hashOf(content), rows: users.get(content) as string[] }))
        .sort((a, b) => compareText(a.sha256, b.sha256)),
    }))
}

/** `written` are the rows that the dataset holds in the end. */
export function outcomeOf(selecting: Selecting, written: ReadonlyArray<CatalogEntry>): Outcome {
  const { notes } = selecting
  const { selection } = selecting.plan
  const near = selection.nearDuplicates ? nearDuplicatesOf(selecting, written) : undefined
  const unmatchedIds = notes.keyedFiles.flatMap(({ file, unmatched }) =>
    Array.from(unmatched, (number) => ({ file: portable(file.typed), id: file.ids.get(number) })),
  )
  const files = notes.keyedFiles.map(({ file: { option, typed, sha256, ids }, unmatched }) => ({
    ...{ option, file: portable(typed), sha256 },
    ...{ ids: ids.length, unmatched: unmatched.length },
  }))
  const lists = {
    unmatchedIds: unmatchedIds.length > 0 ? unmatchedIds : undefined,
    duplicates: selection.dedupRows
      ? notes.duplicates.map(({ row, original }) => ({ id: row.id, duplicateOf: original.id }))
      : undefined,
    contaminated: selection.decontaminate && notes.contaminated,
    nearDuplicates: near,
  }
  const matched = new Tally()
  for (const { benchmark } of notes.contaminated) matched.add(benchmark)
  const licences = new Tally()
  for (const row of written) if (!row.isCopy) licences.add(row.licence ?? "unknown")
  const report = {
    files: files.length > 0 ? files : undefined,
    bestOf: notes.bestOf,
    licences: selection.licence || selection.commercial ? licences.toRecord() : undefined,
    tokens: tokenReportOf(selecting, written),
    nearDuplicates: near && { groups: near.length, images: sumOf(near, ({ images }) => images.length) },
    benchmarks:
      selection.decontaminate &&
      notes.benchmarks.map((one) => ({ ...one, matched: matched.toRecord()[one.name] ?? 0 })),
    crops: selection.checkCrops ? [...notes.crops.values()].sort((a, b) => b.calls - a.calls) : undefined,
    holdout: splitsOf(selecting, written),
    mix: mixOf(selecting, written),
    warnings: notes.warnings.size > 0 ? [...notes.warnings] : undefined,
  }
  return { report: Object.values(report).some((part) => part !== undefined) ? report : undefined, lists }
}

/** The lists as the text of files beside the manifest. */
export const listFilesOf = ({
  duplicates,
  contaminated,
  nearDuplicates,
  unmatchedIds,
}: SelectionLists): Record<string, Iterable<string>> =>
  Object.fromEntries(
    Object.entries({
      duplicates,
      contaminated,
      "near-duplicates": nearDuplicates,
      "unmatched-ids": unmatchedIds,
    }).flatMap(([name, lines]) => (lines ? [[`${name}.jsonl`, asLines<unknown>(lines)]] : [])),
  )
