import type { Draft } from "@trajmill/dialects/dialect"
import { sumOf } from "@trajmill/engine/collections"
import { LEFT_OUT, type MediaTable } from "@trajmill/media/table"
import type { MediaReference } from "@trajmill/model/trajectory"
import * as Schema from "effect/Schema"

/** What a media item is to its row. A video is a file with any frames of its own, or else only frames. */
const MediaRole = Schema.Struct({
  kind: Schema.Literal("image", "video-file", "file-frame", "target-frame", "first-frame", "later-frame"),
  /** The user or the system shows it. What a tool returns is not part of the query. */
  inQuery: Schema.Boolean,
})
export type MediaRole = typeof MediaRole.Type

/** Each role with the number of items in a row that have it, which keeps a video's frames short. */
export const RoleRuns = Schema.Array(Schema.Tuple(MediaRole, Schema.Number))
export type RoleRuns = typeof RoleRuns.Type

export function findRoles({ messages, media, targets }: Pick<Draft, "messages" | "media" | "targets">): RoleRuns {
  if (media.length === 0) return []
  const asked = new Set<number | null>()
  for (const { role, parts } of messages) {
    for (const part of role === "user" || role === "system" ? parts : []) if ("media" in part) asked.add(part.media)
  }
  const targetFrames = new Set<number | null>(targets?.frames?.map((frame) => frame.frame_index))
  const kindOf = ({ kind, video, frame_index }: MediaReference, index: number): MediaRole["kind"] => {
    if (kind === "video") return "video-file"
    if (video === null) return "image"
    if (media[video]?.kind === "video") return targetFrames.has(frame_index) ? "target-frame" : "file-frame"
    return video === index ? "first-frame" : "later-frame"
  }
  const runs: [MediaRole, number][] = []
  for (const [index, item] of media.entries()) {
    const kind = kindOf(item, index)
    const inQuery = asked.has(item.video ?? index)
    const last = runs.at(-1)
    if (last?.[0].kind === kind && last[0].inQuery === inQuery) last[1]++
    else runs.push([{ kind, inQuery }, 1])
  }
  return runs
}

export const expandRoles = (runs: RoleRuns): MediaRole[] => runs.flatMap(([role, count]) => Array(count).fill(role))

/** What shows media: a row, or one picture of a benchmark. */
export interface ShowsMedia {
  readonly mediaRoles: ReadonlyArray<MediaRole>
  /** For each media item, its id in the run's `MediaTable`, or `LEFT_OUT`. */
  readonly mediaIds: ReadonlyArray<number>
}

/** The images, videos and frames that a row asks about. */
export const queryMediaIds = ({ mediaRoles, mediaIds }: ShowsMedia): number[] =>
  mediaIds.filter((mediaId, index) => mediaId !== LEFT_OUT && mediaRoles[index]?.inQuery)

/** Their contents, as far as they have been read and are sound. */
export const queryContentsOf = (media: MediaTable, row: ShowsMedia): number[] =>
  queryMediaIds(row)
    .map((mediaId) => media.contentOf(mediaId))
    .filter((content) => content >= 0)

/** Likewise, for all that the row shows in any turn. */
export const shownContentsOf = (media: MediaTable, { mediaIds }: ShowsMedia): number[] =>
  mediaIds.flatMap((mediaId) =>
    mediaId === LEFT_OUT || media.contentOf(mediaId) < 0 ? [] : [media.contentOf(mediaId)],
  )

export const mediaBytesOf = (media: MediaTable, { mediaIds }: ShowsMedia): number =>
  sumOf(mediaIds, (mediaId) => (mediaId === LEFT_OUT ? 0 : media.sizeOf(mediaId)))

/** The images that a row shows, apart from the frames of its videos. */
export const imageCountOf = ({ mediaRoles }: ShowsMedia): number =>
  sumOf(mediaRoles, ({ kind }) => Number(kind === "image"))
