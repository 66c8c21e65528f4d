import { contentPath } from "@trajmill/io/media/types"
import { quotaOf } from "@trajmill/io/open/storages"
import { isError, type Problem, quote } from "@trajmill/model/finding"
import { groupBy, sumOf } from "../collections.ts"
import { cutByContent, rankOfText } from "../cut.ts"
import { identityOf, keyOf } from "../digest.ts"
import type { Job } from "../execution/jobs.ts"
import { factsOf } from "../units/inspect.ts"
import { isProbed, type MediaUnit, STAGE_VERSIONS } from "../units/unit.ts"
import type { Row } from "./catalog.ts"
import type { Ledger } from "./ledger.ts"
import { LEFT_OUT, type MediaTable } from "./media-table.ts"
import type { ReadSettings } from "./read-rows.ts"

export const MEDIA_UNIT_BYTES = 32 << 20
/** What a file costs beyond its bytes. */
export const ITEM_BYTES = 16 << 10

/** The slots that rows use, each once, in the order in which they lie. */
export function slotsOf(media: MediaTable, rows: Iterable<Pick<Row, "slots">>): number[] {
  const used = new Uint8Array(media.count)
  for (const row of rows) for (const slot of row.slots) if (slot !== LEFT_OUT) used[slot] = 1
  const slots: number[] = []
  for (let slot = 0; slot < used.length; slot++) if (used[slot]) slots.push(slot)
  return slots.sort(media.compare)
}

/** The media pass for the slots of these rows that are still unread. */
export function mediaJobs(
  media: MediaTable,
  rows: ReadonlyArray<Pick<Row, "slots">>,
  { check, spare, ...settings }: ReadSettings,
): Job<MediaUnit>[] {
  const unread = slotsOf(media, rows).filter((slot) => !media.isSettled(slot))
  const weightOf = (slot: number) => media.sizeOf(slot) + ITEM_BYTES
  const rankOf = (slot: number) => rankOfText(media.nameOf(slot) || media.identityOf(slot))
  return [...groupBy(unread, (slot) => media.holderOf(slot))].flatMap(([holder, held]) => {
    const metered = holder.type === "folder" && quotaOf(holder.uri) !== undefined
    const stash = settings.stash ?? (metered && spare ? spare : null)
    return cutByContent(held, weightOf, rankOf, MEDIA_UNIT_BYTES).map(
      ({ items }): Job<MediaUnit> => ({
        key: keyOf(
          "media",
          STAGE_VERSIONS.media,
          check,
          items.map((slot) => media.identityOf(slot)),
        ),
        bytes: sumOf(items, (slot) => media.sizeOf(slot)),
        requests: metered ? { uri: holder.uri, count: items.length } : undefined,
        unit: () => ({
          type: "media",
          origins: items.map((slot) => media.originOf(slot)),
          check,
          stash,
          inputs: holder.type === "folder" ? [] : [{ uri: holder.uri, file: holder.file }],
        }),
        // A fresh download mends an entry and leaves its CRC as it was.
        seal: (results) =>
          holder.type === "archive" && !results.every(isProbed) ? identityOf(holder.uri, holder.file) : "",
        *wrote(results) {
          for (const probed of stash === null ? [] : results.filter(isProbed)) {
            yield { uri: stash as string, file: contentPath(factsOf(probed)) }
          }
        },
        use(results) {
          for (const [index, slot] of items.entries()) media.settle(slot, results[index] as (typeof results)[number])
        },
      }),
    )
  })
}

const FPS_TOLERANCE = 0.01

export function mediaProblems(media: MediaTable, row: Row): Problem[] {
  const { contents } = media
  const problems: Problem[] = []
  const add = (index: number, code: Problem["code"], predicate: string) => {
    const { file, entry, cell } = media.originOf(row.slots[index] as number)
    const subject = cell ? `Embedded media item ${index + 1}` : entry ? `${quote(entry.name)} in ${file}` : quote(file)
    problems.push({ code, message: `${subject} ${predicate}.`, field: `media[${index}]` })
  }
  for (let index = 0; index < row.slots.length; index++) {
    const slot = row.slots[index] as number
    if (slot === LEFT_OUT) continue
    const content = media.contentOf(slot)
    if (content < 0) {
      const { code, message } = media.damageOf(slot) as Problem
      add(index, code, message)
      continue
    }
    const mime = contents.mimeOf(content)
    const wantsVideo = row.kinds[index] === "v"
    // Trainers take an animated GIF for a video.
    if (mime.startsWith("video/") !== wantsVideo && mime !== "image/gif") {
      add(index, "media-wrong-kind", `is ${mime}, where the row needs ${wantsVideo ? "a video" : "an image"}`)
    } else if (!wantsVideo && contents.isRotated(content)) {
      add(index, "image-rotated", "has an EXIF orientation, which some trainers apply and others ignore")
    } else if (wantsVideo && row.videoFps !== undefined) {
      const { fps, frame_count } = factsOf(contents.probedOf(content))
      const listed = row.slots.length - 1
      if (frame_count !== null && frame_count !== listed) {
        add(index, "video-frame-count", `has ${frame_count} frames, and the row lists ${listed}`)
      }
      if (fps !== null && Math.abs(fps - row.videoFps) > FPS_TOLERANCE) {
        add(
          index,
          "video-frame-rate",
          `runs at ${Number(fps.toFixed(3))} frames a second, and must run at ${row.videoFps}`,
        )
      }
    }
  }
  return problems
}

/** The rows whose media, now read, is whole and is what they say. */
export const withSoundMedia = (media: MediaTable, rows: ReadonlyArray<Row>, ledger: Ledger): Row[] =>
  rows.filter((row) => {
    const problems = mediaProblems(media, row)
    if (problems.length > 0) ledger.report(row, problems)
    return !problems.some(isError)
  })
