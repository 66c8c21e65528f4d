import { groupBy, sumOf } from "@trajmill/engine/collections"
import { cutByContent, rankOfText } from "@trajmill/engine/cut"
import { fingerprint, identityOf } from "@trajmill/engine/digest"
import { runUnits, type Work } from "@trajmill/engine/runner"
import { quotaOf } from "@trajmill/io/open/storages"
import { type Inspected, ITEM_BYTES, inspection, isProbed, MEDIA_UNIT_BYTES } from "@trajmill/media/inspect"
import { LEFT_OUT, type MediaTable } from "@trajmill/media/table"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import type { Running, TableOperation } from "../operations/operation.ts"
import { checkRows, type Outcome } from "../operations/outcome.ts"
import type { Row } from "../table/row.ts"
import type { Table } from "../table/table.ts"
import { mediaProblems } from "./problems.ts"
import type { Reading } from "./reading.ts"
import { mediaTask } from "./task.ts"
import { noteUnlinked } from "./unlinked.ts"

/** The media ids that rows use, each once, in the order in which they lie. */
export function mediaIdsOf(media: MediaTable, rows: Iterable<Pick<Row, "mediaIds">>): number[] {
  const used = new Uint8Array(media.count)
  for (const row of rows) for (const mediaId of row.mediaIds) if (mediaId !== LEFT_OUT) used[mediaId] = 1
  const mediaIds: number[] = []
  for (let mediaId = 0; mediaId < used.length; mediaId++) if (used[mediaId]) mediaIds.push(mediaId)
  return mediaIds.sort(media.compare)
}

function planReading(media: MediaTable, unread: ReadonlyArray<number>, reading: Reading) {
  const weightOf = (mediaId: number) => media.sizeOf(mediaId) + ITEM_BYTES
  const rankOf = (mediaId: number) => rankOfText(media.nameOf(mediaId) || media.identityOf(mediaId))
  return [...groupBy(unread, (mediaId) => media.containerOf(mediaId))].flatMap(([container, held]) => {
    const { uri } = container
    const hasQuota = container.type === "folder" && quotaOf(uri) !== undefined
    const destination = reading.mediaDestination ?? ((hasQuota && reading.quotaSpill) || null)
    const identity = "file" in container ? identityOf(uri, container.file) : ""
    return cutByContent(held, weightOf, rankOf, MEDIA_UNIT_BYTES).map(
      ({ items }): Work<typeof mediaTask, typeof items> => ({
        task: mediaTask,
        input: { items: fingerprint(items, (mediaId) => media.identityOf(mediaId)), ...inspection(reading.check) },
        about: items,
        places: () => ({ origins: items.map((mediaId) => media.originOf(mediaId)), destination, container: identity }),
        bytes: sumOf(items, (mediaId) => media.sizeOf(mediaId)),
        inputFiles: "file" in container ? [{ uri, file: container.file }] : [],
        requests: hasQuota ? { uri, count: items.length } : undefined,
        // A fresh download mends an entry and leaves its CRC as it was.
        holds: (output) => output.container === identity || output.items.every(isProbed),
      }),
    )
  })
}

/** Reads what is still unread of these rows' media. Items with equal hashes then have one content in the table. */
export const readMedia = (media: MediaTable, rows: Iterable<Pick<Row, "mediaIds">>, reading: Reading) =>
  Effect.suspend(() => {
    const unread = mediaIdsOf(media, rows).filter((mediaId) => !media.isRead(mediaId))
    return Stream.runForEach(runUnits("media", planReading(media, unread, reading)), (done) =>
      Effect.suspend(() => {
        for (const [at, mediaId] of done.about.entries()) media.record(mediaId, done.output.items[at] as Inspected)
        return noteUnlinked(reading, done)
      }),
    )
  })

/** What reading rows' media needs of a run. */
export interface MediaContext {
  readonly catalog: { readonly media: MediaTable }
  readonly reading: Reading
}

/** Keeps the rows whose media, once read, is whole and is what they say. */
export const withSoundMedia = (
  { catalog: { media }, reading }: MediaContext,
  table: Table,
): Running<Outcome<never>> => {
  const withMedia = table.filter((row) => row.hasMedia)
  if (withMedia.length === 0) return Effect.succeed({ table })
  return Effect.map(readMedia(media, withMedia, reading), () => checkRows(table, (row) => mediaProblems(media, row)))
}

/** Reads, checks and hashes the rows' media, and stores each distinct content once. */
export const deduplicateMedia = (context: MediaContext): TableOperation => ({
  name: "read media",
  run: (table) => withSoundMedia(context, table),
})
