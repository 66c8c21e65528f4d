import { groupBy, sumOf } from "@trajmill/engine/collections"
import type { MediaContainer } from "@trajmill/media/table"
import { STAGED } from "@trajmill/store/layout"
import type { Output } from "@trajmill/store/output"
import { requireRoom } from "@trajmill/store/room"
import { mediaIdsOf } from "../media/deduplicate.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import { mediaBytesOf } from "../table/media-roles.ts"
import type { Table } from "../table/table.ts"
import { sinkOf } from "./sinks.ts"

// Parquet stores a repeated tool list once.
const LEAST_COMPRESSED_SHARE = 0.02

/** A low estimate of an export's size, before any media is read. `takesRoom` is asked of each media id to be stored. */
function leastBytesOf({ catalog: { media }, plan }: ExportRun, rows: Table, takesRoom = (_: number) => true) {
  const { embeds, withLocations } = sinkOf(plan)
  const rowBytes =
    sumOf(rows, (row) => row.weight) * (plan.settings.format === "parquet" ? LEAST_COMPRESSED_SHARE : 0.5)
  if (withLocations) return Math.round(rowBytes)
  if (embeds) return Math.round(rowBytes + sumOf(rows, (row) => mediaBytesOf(media, row)))
  // Items that differ in size or CRC are surely distinct.
  const marks = Float64Array.from(mediaIdsOf(media, rows).filter(takesRoom), (id) => media.markOf(id)).sort()
  return Math.round(
    rowBytes + marks.reduce((sum, mark, at) => (mark === marks[at - 1] ? sum : sum + Math.floor(mark)), 0),
  )
}

/** The folders whose files the output can link to. Only trying one tells. */
async function findLinkable({ catalog: { media }, plan: { link } }: ExportRun, rows: Table, { storage }: Output) {
  const linkable = new Set<MediaContainer>()
  for (const [container, [first = 0]] of groupBy(mediaIdsOf(media, rows), (mediaId) => media.containerOf(mediaId))) {
    if (container.type !== "folder" || link === "copy") continue
    const original = { ...media.originOf(first), size: media.sizeOf(first) }
    if (await storage.link?.(original, `${STAGED}/trial`, link)) linkable.add(container)
    await storage.remove([`${STAGED}/trial`])
  }
  return linkable
}

/** Refuses an export that cannot fit. `hasSiblings` says whether another output may have its media as files. */
export async function requireRoomFor(run: ExportRun, rows: Table, output: Output, hasSiblings: boolean) {
  const { catalog, plan } = run
  const copied = leastBytesOf(run, rows)
  if (copied <= ((await output.storage.freeBytes()) ?? copied)) return
  if (plan.settings.media !== "files" || plan.exporter.layout?.archiveOf) return requireRoom(output, copied)
  const linkable = await findLinkable(run, rows, output)
  const takesRoom = (mediaId: number) =>
    !(hasSiblings && plan.link === "hard") && !linkable.has(catalog.media.containerOf(mediaId))
  await requireRoom(output, leastBytesOf(run, rows, takesRoom))
}
