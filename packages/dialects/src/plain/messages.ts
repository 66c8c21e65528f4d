import { counted } from "@trajmill/model/finding"
import { parseConvention, spellConvention } from "@trajmill/model/geometry/convention"
import { conventionRecord } from "@trajmill/model/geometry/records"
import { partMask } from "@trajmill/model/masks"
import { pairEntry } from "@trajmill/model/pairs"
import type { Message, Part, Role, ToolCall } from "@trajmill/model/trajectory"
import { countTags } from "../conversation/slots.ts"
import type { Given } from "./given.ts"
import { IMAGE_KEYS, type MediaList, VIDEO_KEYS } from "./media.ts"
import { WaitingCalls } from "./results.ts"

const ROLES = ["system", "user", "assistant", "tool"] as const
const MESSAGE_KEYS = ["role", "content", "loss"]
const RESULT_KEYS = [...MESSAGE_KEYS, "calls", "call_id"]

const TEXT_KEYS = ["type", "text", "coordinates", "loss"]
const PART_KEYS = {
  text: TEXT_KEYS,
  reasoning: TEXT_KEYS,
  image: IMAGE_KEYS,
  video: VIDEO_KEYS,
  tool_call: ["type", "name", "arguments", "call_id", "images", "coordinates", "loss"],
}
const PART_TYPES = Object.keys(PART_KEYS) as Part["type"][]

function callOf(part: Given, media: MediaList): ToolCall {
  const name = part.at("name").string("call-invalid")
  if (name === "") throw part.at("name").fault("is empty", "call-invalid")
  const given = part.at("arguments").unpacked()
  if (given.isAbsent) throw given.fault("is missing; write {} for none", "call-invalid")
  const images = part.optional("images")?.list() ?? []
  return {
    type: "tool_call",
    name,
    arguments: given.storedJson,
    call_id: part.optional("call_id")?.string("call-invalid") ?? null,
    media: images.length > 0 ? media.addListedImages(images) : null,
  }
}

function partOf(part: Given, role: Role, media: MediaList): Part {
  const type = part.at("type").oneOf(PART_TYPES)
  part.requireOnly(PART_KEYS[type])
  if (type === "text" || type === "reasoning") return { type, text: part.at("text").string() }
  if (type === "image") return { type, media: media.addImage(part) }
  if (type === "video") return { type, media: media.addVideo(part) }
  if (role !== "assistant") throw part.fault(`is a call in a message of the ${role}`, "call-invalid")
  const first = media.items.length
  const call = callOf(part, media)
  const images = media.items.length - first
  if (images === 0) return call
  const tags = countTags(call.arguments, "<image>")
  if (images === tags) return call
  const problem = `lists ${counted(images, "image")}, but its arguments have ${counted(tags, "<image> tag")}`
  throw part.fault(problem, "placeholder-count")
}

function conventionsOf(part: Given): Record<string, string> | undefined {
  const given = part.optional("coordinates")?.object()
  if (!given) return undefined
  const entries = given.keys.flatMap((argument) => {
    const written = given.optional(argument)
    const convention = written && parseConvention(written.string())
    if (convention && (convention.scale !== "model" || convention.vision))
      return [[argument, spellConvention(convention)]]
    if (written) throw written.mustBe('a convention, such as "0-1000", "pixels xywh" or "model qwen2.5-vl 1003520"')
    return []
  })
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}

function lossOf(owner: Given, role: Role): boolean | undefined {
  const loss = owner.optional("loss")?.boolean()
  if (role === "assistant") return loss
  if (loss) throw owner.at("loss").fault("is true, but only the assistant is trained on")
  return undefined
}

/**
 * A message's parts. A mask that covers all that the model writes in it is the message's. Any other mask, and each
 * convention, is added to `entries` under the message's place `at`.
 */
function contentOf(
  message: Given,
  role: Role,
  at: number,
  media: MediaList,
  entries: string[],
): Pick<Message, "parts" | "loss"> {
  const content = message.at("content")
  const isTrained = lossOf(message, role) ?? true
  if (typeof content.value === "string") {
    const parts: Part[] = content.value === "" ? [] : [{ type: "text", text: content.value }]
    return { parts, loss: isTrained ? null : false }
  }
  const parts: Part[] = []
  const masks: string[] = []
  const records: string[] = []
  let writtenParts = 0
  for (const entry of content.list("a string or a list of parts")) {
    const given = entry.object()
    const part = partOf(given, role, media)
    const hasLoss = lossOf(given, role) ?? isTrained
    const conventions = conventionsOf(given)
    if (part.type === "text" && part.text === "") continue
    const place = parts.push(part) - 1
    if (conventions) records.push(conventionRecord(at, place, conventions))
    if (part.type === "image" || part.type === "video") continue
    writtenParts++
    if (!hasLoss) masks.push(partMask(at, place))
  }
  const isMasked = writtenParts === 0 ? !isTrained : masks.length === writtenParts
  if (!isMasked) for (const mask of masks) entries.push(mask)
  for (const record of records) entries.push(record)
  return { parts, loss: isMasked ? false : null }
}

/**
 * `lists` are a row's `messages`, and for a pair its sides. `entries` are for the row's `spelling`: the masks of parts,
 * the conventions of calls and texts, and where the sides start.
 */
export function readMessages(
  lists: ReadonlyArray<Given>,
  media: MediaList,
): { messages: Message[]; entries: string[] } {
  const messages: Message[] = []
  const entries: string[] = []
  const waiting = new WaitingCalls()
  const messageOf = (message: Given): Message => {
    const role = message.at("role").oneOf(ROLES, "role-unknown")
    message.requireOnly(role === "tool" ? RESULT_KEYS : MESSAGE_KEYS)
    const { parts, loss } = contentOf(message, role, messages.length, media, entries)
    if (role === "tool") {
      const count = message.optional("calls")?.integer(1) ?? 1
      const calls = waiting.answer(count, message.optional("call_id")?.string() ?? null, message)
      return { role, parts, calls, loss: null, spelling: null }
    }
    waiting.requireAnswered(message)
    waiting.add(parts)
    return { role, parts, calls: null, loss, spelling: null }
  }
  const starts = lists.map((list, at) => {
    const start = messages.length
    for (const entry of list.list()) messages.push(messageOf(entry.object()))
    // A call that ends the conversation is its answer.
    const isEnding = at > 0 || lists.length === 1
    if (isEnding && messages.at(-1)?.role === "assistant") waiting.forget()
    waiting.requireAnswered()
    return start
  })
  const [, chosen, rejected] = starts
  if (chosen !== undefined && rejected !== undefined) entries.push(pairEntry({ chosen, rejected }))
  return { messages, entries }
}
