import type { Draft } from "@trajmill/dialects/dialect"
import { sha256 } from "@trajmill/engine/digest"
import { ByteBuilder } from "@trajmill/io/byte-builder"
import { quoted, rememberingLast } from "@trajmill/io/remembering"
import type { Message, Part } from "@trajmill/model/trajectory"
import { printSpelling } from "./spelling-text.ts"

// Stored row indexes hold a row's digests, and a holdout draws by one of them. So the texts that they hash are frozen:
// after any change, `diff` would find every row changed. Nothing else depends on these texts.

export const DIGEST_FIELDS = ["messages", "tools", "targets", "other"] as const
/** In hex digits. */
export const DIGEST_LENGTH = 16
/** Of all four together, in 32-bit words. */
export const DIGEST_WORDS = 8

export const digest = (content: string | Uint8Array): string => sha256(content).slice(0, DIGEST_LENGTH)

function writePart(out: ByteBuilder, part: Part): void {
  out.text('["').text(part.type).text('",')
  if (part.type !== "tool_call") out.count("text" in part ? part.text.length : part.media)
  else {
    out.count(part.arguments.length).text(",").text(quoted(part.name)).text(",")
    out.text(part.call_id === null ? "null" : JSON.stringify(part.call_id))
    out.text(",").count(part.media)
  }
  out.text("]")
}

function writeMessage(out: ByteBuilder, { role, parts, calls, loss, spelling }: Message): void {
  out.text('["').text(role).text('",[')
  for (let at = 0; at < parts.length; at++) writePart(at === 0 ? out : out.text(","), parts[at] as Part)
  out.text(calls === null ? "],null" : `],[${calls}]`).text(loss === null ? ",null," : `,${loss},`)
  out.text(spelling === null ? "null" : printSpelling(spelling)).text("]")
}

const scratch = new ByteBuilder()

/** The messages as JSON lists, with each text's length in its place; then "]" and a line break; then the texts. */
function messagesText(messages: ReadonlyArray<Message>): Buffer {
  let texts = ""
  scratch.text("[")
  for (let at = 0; at < messages.length; at++) {
    const message = messages[at] as Message
    writeMessage(at === 0 ? scratch : scratch.text(","), message)
    for (const part of message.parts)
      texts += part.type === "tool_call" ? part.arguments : "text" in part ? part.text : ""
  }
  return scratch.text("]]\n").text(texts).take()
}

function otherText({ media, dialect, spelling, extra }: Draft): string {
  const listed =
    media.length === 0
      ? "[]"
      : JSON.stringify(media.map((item) => [item.kind, item.path, item.video, item.frame_index, item.fps]))
  return `,[${listed},${quoted(dialect)},${spelling && JSON.stringify(spelling)},${quoted(extra)}],`
}

/** Row after row can have the same tools, targets and other keys. */
const hasher = () => rememberingLast((text) => ({ digest: digest(text), bytes: Buffer.byteLength(text) }))
const hashTools = hasher()
const hashTargets = hasher()
const hashOther = hasher()

/** The four digests, joined, and how many bytes they stand for. */
export function digestsOf(row: Draft): { readonly digests: string; readonly bytes: number } {
  const messages = messagesText(row.messages)
  const tools = hashTools(row.tools ?? "null")
  const targets = hashTargets(row.targets === null ? "null" : JSON.stringify(row.targets))
  const other = hashOther(otherText(row))
  return {
    digests: digest(messages) + tools.digest + targets.digest + other.digest,
    bytes: messages.length + tools.bytes + targets.bytes + other.bytes,
  }
}
