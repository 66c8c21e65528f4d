import type { Message, Part } from "@trajmill/model/trajectory"

// Escaping text as JSON, and parsing it again, is slow. An outline has each text's length in its place.

type PartOutline =
  | readonly [type: "text" | "reasoning", length: number]
  | readonly [type: "image" | "video", media: number]
  | readonly [type: "tool_call", length: number, name: string, callId: string | null, media: number | null]

export type Outline = ReadonlyArray<
  readonly [Message["role"], ReadonlyArray<PartOutline>, Message["calls"], Message["loss"], Message["spelling"]]
>

function partOutline(part: Part): string {
  if (part.type !== "tool_call") return `["${part.type}",${"text" in part ? part.text.length : part.media}]`
  const callId = part.call_id === null ? null : JSON.stringify(part.call_id)
  return `["tool_call",${part.arguments.length},${JSON.stringify(part.name)},${callId},${part.media}]`
}

/** The `Outline` as JSON, put together by hand in a third of the time, and the texts that it leaves out. */
export function outlineOf(messages: ReadonlyArray<Message>): { outline: string; text: string } {
  let [outline, text] = ["", ""]
  for (const { role, parts, calls, loss, spelling } of messages) {
    let listed = ""
    for (const part of parts) {
      listed += listed === "" ? partOutline(part) : `,${partOutline(part)}`
      if (part.type === "tool_call") text += part.arguments
      else if ("text" in part) text += part.text
    }
    const rest = `${calls && `[${calls}]`},${loss},${spelling && JSON.stringify(spelling)}`
    outline += `${outline === "" ? "" : ","}["${role}",[${listed}],${rest}]`
  }
  return { outline: `[${outline}]`, text }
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
