import type { MediaReference, Message, Modality, ToolCall, Trajectory } from "./trajectory.ts"

export const callsOf = (messages: ReadonlyArray<Message>): ToolCall[] =>
  messages.flatMap((message) => message.parts.filter((part) => part.type === "tool_call"))

/** The id that the row had in its source. */
export const sourceIdOf = (row: Pick<Trajectory, "id" | "source">): string => row.id.slice(row.source.length + 1)

/** The video that a part points to: its file, its frames, or both. */
export function videoAt<M extends MediaReference>(media: ReadonlyArray<M>, index: number) {
  const first = media[index]
  return { file: first?.kind === "video" ? first : undefined, frames: media.filter((item) => item.video === index) }
}

export function modalityOf(messages: ReadonlyArray<Message>): Modality {
  const asked = messages.flatMap((message) => (message.role === "user" ? message.parts : []))
  if (asked.some((part) => part.type === "video")) return "video"
  const images = asked.filter((part) => part.type === "image").length
  return images === 0 ? "text" : images === 1 ? "single_image" : "multi_image"
}

export function toolUseOf(messages: ReadonlyArray<Message>): Trajectory["tool_use"] {
  const calls = callsOf(messages).length
  return calls === 0 ? "none" : calls === 1 ? "single" : "multi"
}

/** What a row has of its videos, if it has any: "frames" when one lacks a file, "both" when each has file and frames. */
export function videoFormOf(media: ReadonlyArray<MediaReference>): "files" | "frames" | "both" | undefined {
  if (media.some(({ video }) => video !== null && media[video]?.kind !== "video")) return "frames"
  const files = [...media.keys()].filter((index) => media[index]?.kind === "video")
  if (files.length === 0) return undefined
  return files.every((index) => media[index + 1]?.video === index) ? "both" : "files"
}
