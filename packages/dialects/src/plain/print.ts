import { oneLine } from "@trajmill/io/json/text"
import { conventionRecordsOf } from "@trajmill/model/geometry/records"
import { partMask, partMasksOf } from "@trajmill/model/masks"
import { cutAtSides, type PairSide, sideStartsOf } from "@trajmill/model/pairs"
import { PLAIN_VERSION } from "@trajmill/model/plain"
import { type Message, type Part, SOME_FRAMES, type Targets } from "@trajmill/model/trajectory"
import { countTags } from "../conversation/slots.ts"
import type { Draft, DraftMedia } from "../dialect.ts"
import { inCallOrder } from "./results.ts"
import { flatTools } from "./tools.ts"

/** A draft that has its place in a run. `id` is the id in the source. */
export type NamedDraft = Draft & { readonly id: string; readonly source: string }

export interface Shown extends Pick<Draft, "messages" | "spelling"> {
  readonly media: ReadonlyArray<Omit<DraftMedia, "bytes">>
}

const json = JSON.stringify

const optional = (key: string, value: string | number | null | undefined) =>
  value === null || value === undefined ? "" : `,"${key}":${json(value)}`

/** The JSON of each of a plain row's lists of messages. */
export type PrintedMessages = { readonly messages: string } & Partial<Record<PairSide, string>>

/** `pathOf` says where a reader finds each item. Without it, an item has its source's path and a `ref`. */
export function printMessages(
  { messages, media, spelling }: Shown,
  pathOf?: (mediaIndex: number) => string,
): PrintedMessages {
  const file = (index: number) => {
    const { path, width, height } = media[index] as DraftMedia
    const size = optional("width", width) + optional("height", height)
    return pathOf ? `,"path":${json(pathOf(index))}${size}` : `,"path":${json(path)}${size},"ref":${index}`
  }
  const image = (index: number) => `{"type":"image"${file(index)}${optional("frame_index", media[index]?.frame_index)}}`
  const video = (index: number) => {
    const hasFile = media[index]?.kind === "video"
    const frames = [...media.keys()].filter((at) => media[at]?.video === index)
    const omitted = hasFile && spelling?.includes(SOME_FRAMES) ? ',"frames_omitted":true' : ""
    const [first] = frames
    const list = first === undefined ? "" : `${optional("fps", media[first]?.fps)},"frames":[${frames.map(image)}]`
    return `{"type":"video"${hasFile ? file(index) : ""}${omitted}${list}}`
  }
  const printPart = (part: Part) => {
    if ("text" in part) return `{"type":"${part.type}","text":${json(part.text)}}`
    if (part.type !== "tool_call") return part.type === "image" ? image(part.media) : video(part.media)
    const { name, arguments: given, call_id, media: first } = part
    const images =
      first === null
        ? ""
        : `,"images":[${Array.from({ length: countTags(given, "<image>") }, (_, at) => image(first + at))}]`
    return `{"type":"tool_call","name":${json(name)},"arguments":${oneLine(given)}${optional("call_id", call_id)}${images}}`
  }
  const masks = partMasksOf({ spelling })
  const records = conventionRecordsOf({ spelling })
  const printMessage = ({ role, parts, calls, loss }: Message, at: number) => {
    const content = parts.map((part, place) => {
      if (masks.size + records.size === 0) return printPart(part)
      const record = part.type !== "image" && part.type !== "video" && records.get(`${at}.${place}`)
      const mask = masks.has(partMask(at, place)) ? ',"loss":false' : ""
      return `${printPart(part).slice(0, -1)}${record ? `,"coordinates":${record}` : ""}${mask}}`
    })
    const trained = role === "assistant" ? `,"loss":${loss !== false}` : ""
    const shared = calls && calls.length > 1 ? `,"calls":${calls.length}` : ""
    return `{"role":"${role}"${trained}${shared},"content":[${content}]}`
  }
  const printed = inCallOrder(messages).map(printMessage)
  const starts = sideStartsOf({ spelling })
  if (!starts) return { messages: `[${printed}]` }
  const { messages: shared, chosen, rejected } = cutAtSides(printed, starts)
  return { messages: `[${shared}]`, chosen: `[${chosen}]`, rejected: `[${rejected}]` }
}

export const printExtra = (extra: string | null): string => (extra === null ? "{}" : oneLine(extra))

export function printTargets(targets: Targets | null): string {
  if (targets === null) return "null"
  const { answer, facts, boxes, box_scale, grounding_contract, frames, extra } = targets
  return `${json({ answer, facts, boxes, box_scale, grounding_contract, frames }).slice(0, -1)},"extra":${printExtra(extra)}}`
}

/** The plain row as one line of JSON. What the source wrote as JSON is in it as written. */
export function printPlain(row: NamedDraft): string {
  const { messages, chosen, rejected } = printMessages(row)
  const sides = chosen === undefined ? "" : `,"chosen":${chosen},"rejected":${rejected}`
  return (
    `{"plain":${PLAIN_VERSION},"id":${json(`${row.source}/${row.id}`)},"kind":"${row.kind}","source":${json(row.source)}` +
    `,"domain":${json(row.domain)},"licence":${json(row.licence)}${optional("split", row.split)}` +
    `,"tools":${flatTools(row.tools ?? "[]")},"messages":${messages}${sides}` +
    `,"targets":${printTargets(row.targets)},"extra":${printExtra(row.extra)}}`
  )
}
