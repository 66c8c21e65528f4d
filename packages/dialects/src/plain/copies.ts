import type { PlainImage, PlainMessage, PlainPart } from "@trajmill/model/plain"

// A step changes a copy of its row's messages, and comparing the two shows whether it did. Arguments and conventions
// are frozen, so a step replaces them, and they compare by identity.

const copyImage = ({ path, width, height, ref, frame_index }: PlainImage): PlainImage => ({
  type: "image",
  path,
  width,
  height,
  ref,
  frame_index,
})

function copyPart(part: PlainPart): PlainPart {
  switch (part.type) {
    case "image":
      return copyImage(part)
    case "video":
      return { ...part, frames: part.frames?.map(copyImage) }
    case "tool_call":
      return {
        type: "tool_call",
        name: part.name,
        arguments: part.arguments,
        call_id: part.call_id,
        images: part.images?.map(copyImage),
        coordinates: part.coordinates,
        loss: part.loss,
      }
    default:
      return { type: part.type, text: part.text, coordinates: part.coordinates, loss: part.loss }
  }
}

export const copyMessage = ({ role, loss, calls, content }: PlainMessage): PlainMessage => ({
  role,
  loss: role === "assistant" ? (loss ?? true) : loss,
  calls,
  content: content.map(copyPart),
})

export function areSame<A>(
  some: ReadonlyArray<A> | undefined,
  others: ReadonlyArray<A> | undefined,
  isSame: (one: A, other: A) => boolean,
): boolean {
  if (some === others) return true
  if (!some || !others || some.length !== others.length) return false
  for (let at = 0; at < some.length; at++) if (!isSame(some[at] as A, others[at] as A)) return false
  return true
}

const isSameImage = (old: PlainImage, given: PlainImage): boolean =>
  old.path === given.path && old.ref === given.ref && old.frame_index === given.frame_index && !("bytes" in given)

const isSameRecord = (old: object | undefined, given: object | undefined): boolean =>
  old === given || JSON.stringify(old) === JSON.stringify(given)

function isSamePart(old: PlainPart, given: PlainPart): boolean {
  switch (old.type) {
    case "image":
      return given.type === "image" && isSameImage(old, given)
    case "video":
      return (
        given.type === "video" &&
        old.path === given.path &&
        old.ref === given.ref &&
        old.fps === given.fps &&
        !("bytes" in given) &&
        areSame(old.frames, given.frames, isSameImage)
      )
    case "tool_call":
      return (
        given.type === "tool_call" &&
        old.name === given.name &&
        old.arguments === given.arguments &&
        old.call_id === given.call_id &&
        old.loss === given.loss &&
        isSameRecord(old.coordinates, given.coordinates) &&
        areSame(old.images, given.images, isSameImage)
      )
    default:
      return (
        given.type === old.type &&
        old.text === given.text &&
        old.loss === given.loss &&
        isSameRecord(old.coordinates, given.coordinates)
      )
  }
}

export const isSameMessage = (old: PlainMessage, given: PlainMessage): boolean =>
  old.role === given.role &&
  (old.loss ?? true) === (given.loss ?? true) &&
  old.calls === given.calls &&
  areSame(old.content, given.content, isSamePart)
