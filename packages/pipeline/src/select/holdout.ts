import { Dictionary } from "@trajmill/engine/collections"
import type { MediaTable } from "@trajmill/media/table"
import * as Effect from "effect/Effect"
import { readMedia } from "../media/deduplicate.ts"
import { sideAt } from "../options/sides.ts"
import { DIGEST_LENGTH } from "../rows/digests.ts"
import type { CatalogEntry, Entries } from "../rows/entry.ts"
import { queryContentsOf, queryMediaIds } from "../rows/media-roles.ts"
import { drawOf } from "./chance.ts"
import { ContentGroups } from "./content-groups.ts"
import { Pictures } from "./pictures.ts"
import type { Selecting, SelectionStep } from "./selecting.ts"

// Groups are made of all rows of all sources as they were read, whatever an export filters or changes, so that every
// export gets the same sides.

/** After this many steps along a chain of rows that share media, the rest of the query media is read at once. */
const MOST_STEPS = 6

const distinctive = (media: MediaTable, row: CatalogEntry, pictures = Pictures.of(media)) =>
  queryContentsOf(media, row).filter((content) => !pictures.isFlat(content))

function joinRows({ media, rows }: Selecting["catalog"], groups: ContentGroups) {
  for (const row of rows) {
    const contents = distinctive(media, row)
    for (const content of contents) groups.join(contents[0] as number, content)
  }
  return groups
}

/** The unread query media that is in a group of `chosen`, or that could be: equal files have equal sizes and CRCs. */
function frontierOf({ media, rows }: Selecting["catalog"], groups: ContentGroups, chosen: ReadonlyArray<CatalogEntry>) {
  const roots = new Set(
    chosen.flatMap((row) => distinctive(media, row).slice(0, 1)).map((first) => groups.rootOf(first)),
  )
  const isReached = (mediaId: number) =>
    media.contentOf(mediaId) >= 0 && roots.has(groups.rootOf(media.contentOf(mediaId)))
  const isArchived = (mediaId: number) => media.containerOf(mediaId).type === "archive"

  const [archivedMarks, archivedSizes, otherSizes] = [new Set<number>(), new Set<number>(), new Set<number>()]
  const frontier: number[] = []
  const elsewhere: number[] = []
  for (const row of rows) {
    const mediaIds = queryMediaIds(row)
    const reached = mediaIds.filter(isReached)
    for (const mediaId of mediaIds)
      if (!media.isRead(mediaId)) (reached.length > 0 ? frontier : elsewhere).push(mediaId)
    for (const mediaId of reached) {
      ;(isArchived(mediaId) ? archivedSizes : otherSizes).add(media.sizeOf(mediaId))
      if (isArchived(mediaId)) archivedMarks.add(media.markOf(mediaId))
    }
  }
  const mayBeEqual = (mediaId: number) =>
    otherSizes.has(media.sizeOf(mediaId)) ||
    (isArchived(mediaId) ? archivedMarks.has(media.markOf(mediaId)) : archivedSizes.has(media.sizeOf(mediaId)))
  return frontier.concat(elsewhere.filter(mayBeEqual))
}

/** Reads as much of other rows' media as it takes to know the whole group of each chosen row. */
const groupsAround = (selecting: Selecting, chosen: ReadonlyArray<CatalogEntry>) =>
  Effect.gen(function* () {
    const { catalog, notes, plan, reading } = selecting
    const { media, rows } = catalog
    const { nearDuplicates = false } = plan.selection
    const pictures = Pictures.of(media)
    const read = (mediaIds: ReadonlyArray<number>) =>
      readMedia(media, [{ mediaIds }], { ...reading, mediaDestination: undefined })
    const unread = () => rows.flatMap((row) => queryMediaIds(row).filter((mediaId) => !media.isRead(mediaId)))
    for (let step = 0; ; step++) {
      if (nearDuplicates || step === MOST_STEPS) yield* read(unread())
      yield* pictures.look(reading, rows, nearDuplicates)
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
const drawSides = (selecting: Selecting, rows: Entries) =>
  Effect.map(
    groupsAround(selecting, selecting.steps.length > 0 ? rows.map((row) => row.before ?? row) : rows),
    (groups) => {
      const { catalog, notes, plan } = selecting
      const { sides, holdoutSeed = 0 } = plan.selection
      const { media } = catalog
      const { contents } = media
      const lowest = new Int32Array(contents.count).map((_, content) => content)
      for (let content = 0; content < contents.count; content++) {
        const root = groups.rootOf(content)
        if (root !== content && contents.compare(content, lowest[root] as number) < 0) lowest[root] = content
      }
      const nameOfGroup = (row: CatalogEntry) => {
        const [first] = distinctive(media, row)
        if (first !== undefined) return contents.hashOf(lowest[groups.rootOf(first)] as number)
        if (row.modality !== "text") return `row ${row.id}`
        return row.question !== 0 ? `question ${row.question}` : `messages ${row.digests.slice(0, DIGEST_LENGTH)}`
      }
      const changes = new Dictionary<{ split: string }>()
      return rows.map((row): CatalogEntry => {
        const draw = drawOf("holdout", holdoutSeed, nameOfGroup(row.before ?? row))
        const split = sideAt(sides, draw)
        notes.drawn.rows.push(row)
        notes.drawn.draws.push(draw)
        return row.with(changes.shared({ split }, split))
      })
    },
  )

export const holdOut: SelectionStep = { needs: "media", isWanted: ({ sides }) => sides.length > 0, apply: drawSides }

export const warnOfSplits: SelectionStep = {
  needs: "all rows",
  isWanted: () => true,
  apply({ catalog, plan, notes }, rows) {
    if (plan.selection.sides.length > 0) {
      if (catalog.rows.some((row) => row.split !== null)) notes.warn("--holdout replaces the splits that a source had.")
    } else if (rows.some((row) => row.split === null) && rows.some((row) => row.split !== null)) {
      notes.warn("Only some sources have splits. The other rows go to train unchecked; --holdout draws all sides anew.")
    }
    return rows
  },
}
