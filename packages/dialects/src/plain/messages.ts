import { counted } from "@trajmill/model/finding"
import { parseConvention, spellConvention } from "@trajmill/model/geometry/convention"
import { conventionRecord } from "@trajmill/model/geometry/records"
import { partMask } from "@trajmill/model/masks"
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
  const images = part.at("images").present?.list() ?? []
  return {
    type: "tool_call",
    name,
    arguments: given.storedJson,
    call_id: part.at("call_id").present?.string("call-invalid") ?? null,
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
  const [images, tags] = [media.items.length - first, countTags(call.arguments, "<image>")]
  if (images === 0 || images === tags) return call
  const problem = `lists ${counted(images, "image")}, but its arguments have ${counted(tags, "<image> tag")}`
  throw part.fault(problem, "placeholder-count")
}

function conventionsOf(part: Given): Record<string, string> | undefined {
  const given = part.at("coordinates").present?.object()
  const entries = (given?.keys ?? []).flatMap((argument) => {
    const written = given?.at(argument).present
    const convention = written && parseConvention(written.string())
    if (convention && (convention.scale !== "model" || convention.vision))
      return [[argument, spellConvention(convention)]]
    if (written) throw written.mustBe('a convention, such as "0-1000", "pixels xywh" or "model qwen2.5-vl 1003520"')
    return []
  })
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}

function lossOf(owner: Given, role: Role): boolean | undefined {
  const loss = owner.at("loss").present?.boolean()
  if (role === "assistant") return loss
  if (loss) throw owner.at("loss").fault("is true, but only the assistant is trained on")
  return undefined
}

/** A message's parts. A mask that covers all that the model writes in it is the message's, and any other the parts'. */
function contentOf(message: Given, role: Role, media: MediaList) {
  const content = message.at("content")
  const whole = lossOf(message, role) ?? true
  const given =
    typeof content.value === "string"
      ? [{ part: { type: "text", text: content.value } as Part, loss: whole, conventions: undefined }]
      : content.list("a string or a list of parts").map((entry) => {
          const part = entry.object()
          return {
            part: partOf(part, role, media),
            loss: lossOf(part, role) ?? whole,
            conventions: conventionsOf(part),
          }
        })
  const kept = given.filter(({ part }) => part.type !== "text" || part.text !== "")
  const written = [...kept.entries()].filter(([, { part }]) => part.type !== "image" && part.type !== "video")
  const masked = written.filter(([, { loss }]) => !loss).map(([place]) => place)
  const isMasked = written.length === 0 ? !whole : masked.length === written.length
  return {
    parts: kept.map(({ part }) => part),
    loss: isMasked ? false : null,
    masked: isMasked ? [] : masked,
    conventions: kept.map(({ conventions }) => conventions),
  }
}

/** `entries` are for the row's `spelling`: the masks of parts, and the conventions of calls and texts. */
export function readMessages(given: Given, media: MediaList): { messages: Message[]; entries: string[] } {
  const entries: string[] = []
  const waiting = new WaitingCalls()
  const messages = given.list().map((entry, at): Message => {
    const message = entry.object()
    const role = message.at("role").oneOf(ROLES, "role-unknown")
    message.requireOnly(role === "tool" ? RESULT_KEYS : MESSAGE_KEYS)
    const { parts, loss, masked, conventions } = contentOf(message, role, media)
    for (const place of masked) entries.push(partMask(at, place))
    for (const [place, own] of conventions.entries()) if (own) entries.push(conventionRecord(at, place, own))
    if (role === "tool") {
      const count = message.at("calls").present?.integer(1) ?? 1
      const calls = waiting.answer(count, message.at("call_id").present?.string() ?? null, message.field)
      return { role, parts, calls, loss: null, spelling: null }
    }
    waiting.requireAnswered(`before ${message.field}`)
    waiting.add(parts)
    return { role, parts, calls: null, loss, spelling: null }
  })
  // A call that ends the conversation is its answer.
  if (messages.at(-1)?.role !== "assistant") waiting.requireAnswered("at the end")
  return { messages, entries }
}
