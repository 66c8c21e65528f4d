import { rememberingLast } from "@trajmill/io/remembering"
import { conventionRecordsOf } from "@trajmill/model/geometry/records"
import { partMask, partMasksOf } from "@trajmill/model/masks"
import type { PlainImage, PlainMessage, PlainPart, PlainTool, PlainVideo } from "@trajmill/model/plain"
import type { Exchanges } from "@trajmill/model/plain-calls"
import { type Part, SOME_FRAMES } from "@trajmill/model/trajectory"
import { countTags } from "../conversation/slots.ts"
import type { DraftMedia } from "../dialect.ts"
import type { Shown } from "./print.ts"
import { inCallOrder } from "./results.ts"
import { flatTools } from "./tools.ts"

// The plain row as objects, for our own code. They equal what a script gets by parsing `printPlain`'s text.

/** A value that many rows or steps share. Writing to it throws, where it would silently change them all. */
export function frozen<A>(value: A): A {
  if (typeof value !== "object" || value === null) return value
  if (Array.isArray(value)) for (const element of value) frozen(element)
  else for (const key in value) frozen(value[key])
  return Object.freeze(value)
}

/** Each part has every key of its type, since objects of one shape are several times faster to copy and to read. */
export function plainMessages({ messages, media, spelling }: Shown): PlainMessage[] {
  const imageAt = (ref: number): PlainImage => {
    const { path, width, height, frame_index } = media[ref] as DraftMedia
    return {
      type: "image",
      path,
      width: width ?? undefined,
      height: height ?? undefined,
      ref,
      frame_index: frame_index ?? undefined,
    }
  }
  const videoAt = (ref: number): PlainVideo => {
    const { kind, path, width, height } = media[ref] as DraftMedia
    const frames = [...media.keys()].filter((index) => media[index]?.video === ref)
    const fps = media[frames[0] ?? -1]?.fps
    return {
      type: "video",
      ...(kind === "video" && { path, width: width ?? undefined, height: height ?? undefined, ref }),
      ...(kind === "video" && spelling?.includes(SOME_FRAMES) && { frames_omitted: true }),
      ...(frames.length > 0 && { fps: fps ?? undefined, frames: frames.map(imageAt) }),
    }
  }
  const masks = partMasksOf({ spelling })
  const records = conventionRecordsOf({ spelling })
  const partAt = (part: Part, at: number, place: number): PlainPart => {
    if (part.type !== "tool_call" && "media" in part)
      return part.type === "image" ? imageAt(part.media) : videoAt(part.media)
    const record = records.size > 0 ? records.get(`${at}.${place}`) : undefined
    const coordinates = record === undefined ? undefined : frozen(JSON.parse(record))
    const loss = masks.size > 0 && masks.has(partMask(at, place)) ? false : undefined
    if (part.type !== "tool_call") return { type: part.type, text: part.text, coordinates, loss }
    const { media: first } = part
    return {
      type: "tool_call",
      name: part.name,
      arguments: frozen(JSON.parse(part.arguments)),
      call_id: part.call_id ?? undefined,
      images:
        first === null
          ? undefined
          : Array.from({ length: countTags(part.arguments, "<image>") }, (_, tag) => imageAt(first + tag)),
      coordinates,
      loss,
    }
  }
  return inCallOrder(messages).map(({ role, parts, calls, loss }, at) => ({
    role,
    loss: role === "assistant" ? loss !== false : undefined,
    calls: calls && calls.length > 1 ? calls.length : undefined,
    content: parts.map((part, place) => partAt(part, at, place)),
  }))
}

const REMEMBERED_LISTS = 64
const lists = new Map<string, PlainTool[]>()

/** Rows with one list get the very same objects, so that work on a schema can be remembered by it. */
export const plainTools = rememberingLast((tools): PlainTool[] => {
  const list = lists.get(tools) ?? frozen(JSON.parse(flatTools(tools)))
  if (lists.size >= REMEMBERED_LISTS && !lists.has(tools)) lists.clear()
  lists.set(tools, list)
  return list
})

export const plainExchanges = (row: Shown & { readonly tools: string | null }): Exchanges => ({
  messages: plainMessages(row),
  tools: plainTools(row.tools ?? "[]"),
})
