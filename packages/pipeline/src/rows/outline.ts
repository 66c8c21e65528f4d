import type { Message, Part } from "@trajmill/model/trajectory"

// Escaping text as JSON, and parsing it again, is slow. An outline has each text's length in its place.

type PartOutline =
  | readonly [type: "text" | "reasoning", length: number]
  | readonly [type: "image" | "video", media: number]
  | readonly [type: "tool_call", length: number, name: string, callId: string | null, media: number | null]

export type Outline = ReadonlyArray<
  readonly [Message["role"], ReadonlyArray<PartOutline>, Message["calls"], Message["loss"], Message["spelling"]]
>

export function outlineOf(messages: ReadonlyArray<Message>): { outline: Outline; text: string } {
  let text = ""
  const partOutline = (part: Part): PartOutline => {
    if (part.type === "tool_call") {
      text += part.arguments
      return [part.type, part.arguments.length, part.name, part.call_id, part.media]
    }
    if (!("text" in part)) return [part.type, part.media]
    text += part.text
    return [part.type, part.text.length]
  }
  const outline = messages.map(
    ({ role, parts, calls, loss, spelling }) => [role, parts.map(partOutline), calls, loss, spelling] as const,
  )
  return { outline, text }
}

export function messagesOf(outline: Outline, text: string): Message[] {
  let passed = 0
  const next = (length: number) => {
    passed += length
    return text.slice(passed - length, passed)
  }
  const partOf = (part: PartOutline): Part => {
    if (part[0] === "tool_call")
      return { type: part[0], name: part[2], arguments: next(part[1]), call_id: part[3], media: part[4] }
    const [type, number] = part
    return type === "image" || type === "video" ? { type, media: number } : { type, text: next(number) }
  }
  return outline.map(([role, parts, calls, loss, spelling]) => ({
    role,
    parts: parts.map(partOf),
    calls,
    loss,
    spelling,
  }))
}
