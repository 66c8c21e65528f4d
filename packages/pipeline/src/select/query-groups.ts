import type { MediaTable } from "@trajmill/media/table"
import * as Effect from "effect/Effect"
import { readMedia } from "../media/deduplicate.ts"
import type { Catalog } from "../rows/catalog.ts"
import { queryContentsOf, queryMediaIds, type ShowsMedia } from "../rows/media-roles.ts"
import { ContentGroups } from "./content-groups.ts"
import { Pictures } from "./pictures.ts"
import type { Selecting } from "./selecting.ts"

// Rows that share query media form a group. Groups are made of all rows of all sources as they were read, whatever an
// export filters or changes, so that every export gets the same sides.

/** After this many steps along a chain of rows that share media, the rest of the query media is read at once. */
const MOST_STEPS = 6

/** The contents that can link a row to another. A flat image, such as a black frame, cannot. */
export function distinctiveQueryContents(media: MediaTable, row: ShowsMedia): number[] {
  const pictures = Pictures.of(media)
  return queryContentsOf(media, row).filter((content) => !pictures.isFlat(content))
}

function joinRows({ media, rows }: Catalog, groups: ContentGroups): ContentGroups {
  for (const row of rows) {
    const contents = distinctiveQueryContents(media, row)
    for (const content of contents) groups.join(contents[0] as number, content)
  }
  return groups
}

/** The unread query media that is in a seed's group, or that could be: equal files have equal sizes and CRCs. */
function findFrontier({ media, rows }: Catalog, groups: ContentGroups, seeds: ReadonlyArray<number>): number[] {
  const archivedMarks = new Set<number>()
  const archivedSizes = new Set<number>()
  const otherSizes = new Set<number>()
  const isArchived = (mediaId: number): boolean => media.containerOf(mediaId).type === "archive"
  const lookForCopies = (mediaId: number): void => {
    if (isArchived(mediaId)) {
      archivedSizes.add(media.sizeOf(mediaId))
      archivedMarks.add(media.markOf(mediaId))
    } else otherSizes.add(media.sizeOf(mediaId))
  }

  const pictures = Pictures.of(media)
  const roots = new Set<number>()
  for (const seed of seeds) {
    const content = media.contentOf(seed)
    if (content < 0 || pictures.isFlat(content)) continue
    roots.add(groups.rootOf(content))
    lookForCopies(seed)
  }
  const isReached = (mediaId: number): boolean =>
    media.contentOf(mediaId) >= 0 && roots.has(groups.rootOf(media.contentOf(mediaId)))

  const frontier: number[] = []
  const elsewhere: number[] = []
  for (const row of rows) {
    const mediaIds = queryMediaIds(row)
    const reached = mediaIds.filter(isReached)
    for (const mediaId of mediaIds)
      if (!media.isRead(mediaId)) (reached.length > 0 ? frontier : elsewhere).push(mediaId)
    for (const mediaId of reached) lookForCopies(mediaId)
  }
  const mayBeEqual = (mediaId: number): boolean =>
    otherSizes.has(media.sizeOf(mediaId)) ||
    (isArchived(mediaId) ? archivedMarks.has(media.markOf(mediaId)) : archivedSizes.has(media.sizeOf(mediaId)))
  return frontier.concat(elsewhere.filter(mayBeEqual))
}

/** Reads as much of other rows' media as it takes to know the whole group of each seed, a media id that has been read. */
export const groupsAround = ({ catalog, notes, plan, reading }: Selecting, seeds: ReadonlyArray<number>) =>
  Effect.gen(function* () {
    const { media, rows } = catalog
    const { nearDuplicates = false } = plan.selection
    const pictures = Pictures.of(media)
    const read = (mediaIds: ReadonlyArray<number>) =>
      readMedia(media, [{ mediaIds }], { ...reading, mediaDestination: undefined })
    const unread = (): number[] => rows.flatMap((row) => queryMediaIds(row).filter((mediaId) => !media.isRead(mediaId)))
    for (let step = 0; ; step++) {
      if (nearDuplicates || step === MOST_STEPS) yield* read(unread())
      yield* pictures.look(reading, rows, nearDuplicates)
      if (nearDuplicates) {
        notes.nearDuplicates ??= pictures.nearGroups(rows.flatMap((row) => queryContentsOf(media, row)))
      }
      const groups = joinRows(catalog, new ContentGroups(media.contents.count, notes.nearDuplicates))
      const frontier = unread().length > 0 ? findFrontier(catalog, groups, seeds) : []
      if (frontier.length === 0) return groups
      yield* read(frontier)
    }
  })
