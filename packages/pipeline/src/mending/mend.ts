import { MENDS, type Mend } from "@trajmill/io/media/plain-picture"
import { MAY_NEED_MENDING } from "@trajmill/media/inspect"
import { LEFT_OUT, type MediaTable } from "@trajmill/media/table"
import { IMAGE_WARNINGS } from "@trajmill/model/finding"
import * as Effect from "effect/Effect"
import type { MendedImages, Replacement } from "../media/mended-images.ts"
import { mediaProblems } from "../media/problems.ts"
import type { TableOperation } from "../operations/operation.ts"
import { checkRows, keepRows, type Outcome } from "../operations/outcome.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import { BEFORE, CURRENT, type Row } from "../table/row.ts"
import type { Table } from "../table/table.ts"
import { MENDED, UNMENDED } from "./changes.ts"

/** Whether the row's media item at this index may need mending. A GIF that stands for a video is left as it is. */
function isSuspect(media: MediaTable, row: Row, mediaId: number, index: number): boolean {
  if (mediaId === LEFT_OUT || (media.contents.cautionsOf(media.contentOf(mediaId)) & MAY_NEED_MENDING) === 0)
    return false
  return row.mediaRoles[index]?.kind !== "video-file"
}

const suspectsOf = (media: MediaTable, row: Row): number[] =>
  row.mediaIds.filter((mediaId, index) => isSuspect(media, row, mediaId, index))

/** A row's media with its mended images in their places. */
interface Mended {
  readonly mediaIds: ReadonlyArray<number>
  readonly mends: ReadonlyArray<Mend>
}

/** Undefined for a row that needs nothing, and else perhaps the reason that it cannot be mended. */
function mendRow(media: MediaTable, images: MendedImages, row: Row): Mended | string | undefined {
  const replacements: (Replacement | undefined)[] = []
  for (const [index, mediaId] of row.mediaIds.entries()) {
    const outcome = isSuspect(media, row, mediaId, index) ? images.outcomeOf(mediaId) : undefined
    if (typeof outcome === "string") return outcome
    replacements.push(outcome)
  }
  const mends = MENDS.filter((mend) => replacements.some((replacement) => replacement?.mends.includes(mend)))
  if (mends.length === 0) return undefined
  return { mediaIds: row.mediaIds.map((mediaId, index) => replacements[index]?.mediaId ?? mediaId), mends }
}

function withMendedImages(media: MediaTable, images: MendedImages, given: Table): Outcome {
  const mended = new Map<number, Mended>()
  const { table: kept, leftOut } = keepRows(given, (row) => {
    const outcome = mendRow(media, images, row)
    if (typeof outcome !== "object") return outcome
    mended.set(row.number, outcome)
    return undefined
  })
  const table = kept
    .with(MENDED, (row) => mended.get(row.number)?.mends)
    .with(UNMENDED, (row) => (mended.has(row.number) ? row.version : undefined))
    .with(BEFORE, (row) => row.get(BEFORE) ?? row.get(UNMENDED))
    .with(CURRENT, (row) => {
      const mediaIds = mended.get(row.number)?.mediaIds
      return mediaIds ? row.records.addVersionWithMedia(row.version, mediaIds) : row.version
    })
  const changed = table.filter((row) => mended.has(row.number))
  const { findings } = checkRows(changed, (row) =>
    mediaProblems(media, row).filter(({ code }) => IMAGE_WARNINGS.includes(code)),
  )
  return { table, leftOut, outdated: { rows: changed, codes: IMAGE_WARNINGS }, findings, withNewMedia: [changed] }
}

/** Makes each image upright, of 8 bits and opaque. A row with one that cannot be made right is left out. */
export const mendImages = ({ catalog: { media, mendedImages }, reading }: ExportRun): TableOperation => ({
  name: "mend images",
  run(table) {
    const suspects: number[] = []
    for (const row of table) if (row.hasMedia) suspects.push(...suspectsOf(media, row))
    if (suspects.length === 0) return { table }
    return Effect.map(mendedImages.mend(reading, suspects), () => withMendedImages(media, mendedImages, table))
  },
})
