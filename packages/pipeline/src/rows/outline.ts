import type { ByteBuilder } from "@trajmill/io/byte-builder"
import { quoted } from "@trajmill/io/remembering"
import type { Message, Part, SpelledTurn } from "@trajmill/model/trajectory"

// Escaping text as JSON, and parsing it again, is slow. An outline has each text's length in its place.

type PartOutline =
  | readonly [type: "text" | "reasoning", length: number]
  | readonly [type: "image" | "video", media: number]
  | readonly [type: "tool_call", length: number, name: string, callId: string | null, media: number | null]

export type Outline = ReadonlyArray<
  readonly [Message["role"], ReadonlyArray<PartOutline>, Message["calls"], Message["loss"], Message["spelling"]]
>

function writePart(out: ByteBuilder, part: Part) {
  out.text('["').text(part.type).text('",')
  if (part.type !== "tool_call") out.count("text" in part ? part.text.length : part.media)
  else {
    out.count(part.arguments.length).text(",").text(quoted(part.name)).text(",")
    out
      .text(part.call_id === null ? "null" : JSON.stringify(part.call_id))
      .text(",")
      .count(part.media)
  }
  out.text("]")
}

function writeTurn(out: ByteBuilder, { role, gaps, extra }: SpelledTurn) {
  out.text('{"role":').text(quoted(role)).text(',"gaps":')
  writeList(out, gaps, writeQuoted)
  out.text(',"extra":').text(quoted(extra)).text("}")
}

const writeQuoted = (out: ByteBuilder, text: string) => out.text(quoted(text))
const writeCount = (out: ByteBuilder, count: number) => out.count(count)

function writeList<A>(out: ByteBuilder, items: ReadonlyArray<A> | null, write: (out: ByteBuilder, item: A) => unknown) {
  if (items === null) return out.text("null")
  for (let at = 0; at < items.length; at++) write(out.text(at === 0 ? "[" : ","), items[at] as A)
  return out.text(items.length === 0 ? "[]" : "]")
}

function writeMessage(out: ByteBuilder, { role, parts, calls, loss, spelling }: Message) {
  writeList(out.text('["').text(role).text('",'), parts, writePart)
  writeList(out.text(","), calls, writeCount)
  writeList(out.text(loss === null ? ",null," : `,${loss},`), spelling, writeTurn).text("]")
}

/** Writes the `Outline` as JSON, then "]" and a line break, then the texts that it leaves out. Digests hash just this. */
export function writeMessages(out: ByteBuilder, messages: ReadonlyArray<Message>): void {
  writeList(out, messages, writeMessage).text("]\n")
  for (const { parts } of messages) {
    for (const part of parts) {
      if (part.type === "tool_call") out.text(part.arguments)
      else if ("text" in part) out.text(part.text)
    }
  }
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
