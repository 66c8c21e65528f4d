import * as Effect from "effect/Effect"
import { changedRow, type Row } from "../ingest/catalog.ts"
import type { MediaTable } from "../ingest/media-table.ts"
import { mediaJobs } from "../ingest/read-media.ts"
import { DIGEST_LENGTH } from "../units/digests.ts"
import { drawOf } from "./chance.ts"
import { ContentGroups } from "./content-groups.ts"
import { Pictures } from "./pictures.ts"
import { queryContentsOf, querySlotsOf } from "./query-media.ts"
import type { Selecting } from "./selecting.ts"
import { sideAt } from "./sides.ts"

// Groups are made of all rows of all sources, whatever an export filters, so that every export gets the same sides.

/** After this many steps along a chain of rows that share media, the rest of the query media is read at once. */
const MOST_STEPS = 6

const distinctive = (media: MediaTable, row: Row, pictures = Pictures.of(media)) =>
  queryContentsOf(media, row).filter((content) => !pictures.isFlat(content))

function joinRows({ media, rows }: Selecting["catalog"], groups: ContentGroups) {
  for (const row of rows) {
    const contents = distinctive(media, row)
    for (const content of contents) groups.join(contents[0] as number, content)
  }
  return groups
}

/** The unread query slots that are in a group of `chosen`, or that could be: equal files have equal sizes and CRCs. */
function frontierOf({ media, rows }: Selecting["catalog"], groups: ContentGroups, chosen: ReadonlyArray<Row>) {
  const roots = new Set(
    chosen.flatMap((row) => distinctive(media, row).slice(0, 1)).map((first) => groups.rootOf(first)),
  )
  const isReached = (slot: number) => media.contentOf(slot) >= 0 && roots.has(groups.rootOf(media.contentOf(slot)))
  const isArchived = (slot: number) => media.holderOf(slot).type === "archive"
  const markOf = (slot: number) => media.sizeOf(slot) * 2 ** 20 + (media.crcOf(slot) >>> 12)
  const [archivedMarks, archivedSizes, otherSizes] = [new Set<number>(), new Set<number>(), new Set<number>()]
  const frontier: number[] = []
  const elsewhere: number[] = []
  for (const row of rows) {
    const slots = querySlotsOf(row)
    const reached = slots.filter(isReached)
    for (const slot of slots) if (!media.isSettled(slot)) (reached.length > 0 ? frontier : elsewhere).push(slot)
    for (const slot of reached) {
      ;(isArchived(slot) ? archivedSizes : otherSizes).add(media.sizeOf(slot))
      if (isArchived(slot)) archivedMarks.add(markOf(slot))
    }
  }
  const mayBeEqual = (slot: number) =>
    otherSizes.has(media.sizeOf(slot)) ||
    (isArchived(slot) ? archivedMarks.has(markOf(slot)) : archivedSizes.has(media.sizeOf(slot)))
  return frontier.concat(elsewhere.filter(mayBeEqual))
}

/** Reads as much of other rows' media as it takes to know the whole group of each chosen row. */
const groupsAround = (selecting: Selecting, chosen: ReadonlyArray<Row>) =>
  Effect.gen(function* () {
    const { jobs, catalog, notes, plan } = selecting
    const { media, rows } = catalog
    const { nearDuplicates = false } = plan.selection
    const pictures = Pictures.of(media)
    const read = (slots: ReadonlyArray<number>) =>
      jobs.run("media", mediaJobs(media, [{ slots }], { ...selecting, stash: null }))
    const unread = () => rows.flatMap((row) => querySlotsOf(row).filter((slot) => !media.isSettled(slot)))
    for (let step = 0; ; step++) {
      if (nearDuplicates || step === MOST_STEPS) yield* read(unread())
      yield* pictures.look(selecting, rows, nearDuplicates)
      if (nearDuplicates) {
        notes.nearDuplicates ??= pictures.nearGroups(rows.flatMap((row) => queryContentsOf(media, row)))
      }
      const groups = joinRows(catalog, new ContentGroups(media.contents.count, notes.nearDuplicates))
      const frontier = unread().length > 0 ? frontierOf(catalog, groups, chosen) : []
      if (frontier.length === 0) return groups
      yield* read(frontier)
    }
  })

/** Gives each row its side. A group's lowest hash decides, so only a new image in the group can change it. */
export const holdOut = (selecting: Selecting, rows: ReadonlyArray<Row>) =>
  Effect.map(groupsAround(selecting, rows), (groups) => {
    const { catalog, notes, plan } = selecting
    const { sides, holdoutSeed = 0 } = plan.selection
    const { media } = catalog
    const { contents } = media
    const lowest = new Int32Array(contents.count).map((_, content) => content)
    for (let content = 0; content < contents.count; content++) {
      const root = groups.rootOf(content)
      if (root !== content && contents.compare(content, lowest[root] as number) < 0) lowest[root] = content
    }
    const nameOfGroup = (row: Row) => {
      const [first] = distinctive(media, row)
      if (first !== undefined) return contents.hashOf(lowest[groups.rootOf(first)] as number)
      if (row.modality !== "text") return `row ${row.id}`
      return row.question !== 0 ? `question ${row.question}` : `messages ${row.digests.slice(0, DIGEST_LENGTH)}`
    }
    return rows.map((row): Row => {
      const draw = drawOf("holdout", holdoutSeed, nameOfGroup(row))
      notes.draws.set(row.id, draw)
      return changedRow(row, { split: sideAt(sides, draw) })
    })
  })
