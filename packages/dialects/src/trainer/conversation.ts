import { type Conversation, type Media, type Part, SOME_FRAMES, type Trajectory } from "@trajmill/model/trajectory"
import type { ExportSettings } from "../exporter.ts"

/** Which frames were kept is known to the judge alone, so a prompt gets all of a video's frames or none. */
export const hasAllFrames = (row: Trajectory, { frames }: ExportSettings): boolean =>
  frames === "all" && !row.spelling?.includes(SOME_FRAMES)

export const isFrameOfFile = (item: Media, media: ReadonlyArray<Media>): boolean =>
  item.video !== null && media[item.video]?.kind === "video"

/** All of a row that a model may be shown. Every prompt is made from this, and from nothing else. */
export function conversationOf(row: Trajectory, settings: ExportSettings): Conversation {
  const { tools, messages } = row
  if (hasAllFrames(row, settings)) return { tools, messages, media: row.media }
  const media: Media[] = []
  const moved: number[] = []
  for (const item of row.media) {
    moved.push(media.length)
    if (isFrameOfFile(item, row.media)) continue
    media.push(item.video === null ? item : { ...item, video: moved[item.video] as number })
  }
  const repoint = (part: Part): Part =>
    "media" in part && part.media !== null ? { ...part, media: moved[part.media] as number } : part
  return { tools, media, messages: messages.map((message) => ({ ...message, parts: message.parts.map(repoint) })) }
}
