import * as Effect from "effect/Effect"
import { readMedia } from "../media/deduplicate.ts"
import { DisjointSets } from "../media/disjoint-sets.ts"
import type { Running } from "../operations/operation.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import type { Catalog } from "../read/catalog.ts"
import { queryContentsOf, queryMediaIds, type ShowsMedia } from "../table/media-roles.ts"

// Rows that share query media form a group. Groups are made of all rows of all sources as they were read, whatever an
// export filters or changes, so that every export gets the same sides.

/** After this many steps along a chain of rows that share media, the rest of the query media is read at once. */
const MOST_STEPS = 6

/** The contents that can link a row to another. A flat image, such as a black frame, cannot. */
export const distinctiveQueryContents = ({ media, pictures }: Catalog, row: ShowsMedia): number[] =>
  queryContentsOf(media, row).filter((content) => !pictures.isFlat(content))

function joinRows(catalog: Catalog, groups: DisjointSets): DisjointSets {
  for (const row of catalog.rows) {
    const contents = distinctiveQueryContents(catalog, row)
    for (const content of contents) groups.join(contents[0] as number, content)
  }
  return groups
}

/** The unread query media that is in a seed's group, or that could be: equal files have equal sizes and CRCs. */
function findFrontier(
  { media, pictures, rows }: Catalog,
  groups: DisjointSets,
  seeds: ReadonlyArray<number>,
): number[] {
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
export const groupsAround = (run: ExportRun, seeds: ReadonlyArray<number>): Running<DisjointSets> =>
  Effect.gen(function* () {
    const { media, pictures } = run.catalog
    const { nearDuplicates = false } = run.plan.selection
    const rows = media.count > 0 ? run.catalog.rows.filter((row) => row.hasMedia) : run.catalog.rows.empty
    const catalog = { ...run.catalog, rows }
    const read = (mediaIds: ReadonlyArray<number>): Running<void> =>
      readMedia(media, [{ mediaIds }], { ...run.reading, mediaDestination: undefined })
    const unread = (): number[] =>
      Array.from(rows, queryMediaIds).flatMap((ids) => ids.filter((id) => !media.isRead(id)))
    for (let step = 0; ; step++) {
      if (nearDuplicates || step === MOST_STEPS) yield* read(unread())
      yield* pictures.look(run.reading, rows, nearDuplicates)
      const alike = nearDuplicates ? pictures.nearGroupsOfSources(rows) : new DisjointSets(media.contents.count)
      const groups = joinRows(catalog, alike)
      const frontier = unread().length > 0 ? findFrontier(catalog, groups, seeds) : []
      if (frontier.length === 0) return groups
      yield* read(frontier)
    }
  })
