import { randomUUID } from "node:crypto"
import { membersOf, textOf } from "./text.ts"
import { isObject, parseJson } from "./values.ts"

const LONG_CHARACTERS = 2048

/**
 * Parses rows that all have one long text, such as a tool list, without decoding and parsing that text again. The rows
 * then share one string, which is also quick to compare.
 */
export class RepeatedMember {
  private known: { key: string; value: string; json: string; bytes: Buffer } | undefined
  private longest: string | undefined
  /** Stands in for the text. No file has it, so wherever it turns up in a parsed row, the text stood. */
  private readonly marker = randomUUID()

  /** The row in these bytes, if it is sound and has the text. */
  parse(bytes: Buffer): { value: unknown; text: string } | undefined {
    const { known, marker } = this
    const at = known ? indexIn(bytes, known.bytes) : -1
    if (!known || at === -1) return undefined
    const before = bytes.toString("utf8", 0, at).trimStart()
    const after = bytes.toString("utf8", at + known.bytes.length).trimEnd()
    try {
      const value = parseJson(`${before}"${marker}"${after}`)
      if (!isObject(value) || value[known.key] !== marker) return undefined
      value[known.key] = known.value
      return { value, text: before + known.json + after }
    } catch {
      // A message must speak of the row as it was written.
      return undefined
    }
  }

  /** Takes note of a row that `parse` did not know. Two in a row with the same long text make it known. */
  learn(row: unknown, text: string): void {
    if (text.length < LONG_CHARACTERS || !isObject(row)) return
    let key = ""
    let value = ""
    for (const [name, member] of Object.entries(row))
      if (typeof member === "string" && member.length > value.length) {
        key = name
        value = member
      }
    if (value.length < LONG_CHARACTERS) return
    const span = value === this.longest && membersOf(text).get(key)
    this.longest = value
    if (span) this.known = { key, value, json: textOf(text, span), bytes: Buffer.from(textOf(text, span)) }
  }
}

/** Node prepares tables for each search with a long needle, which would take longer than parsing it. */
function indexIn(bytes: Buffer, text: Buffer): number {
  const at = bytes.length < text.length ? -1 : bytes.indexOf(text.subarray(0, 48))
  return at !== -1 && text.equals(bytes.subarray(at, at + text.length)) ? at : -1
}
