import { isUtf8 } from "node:buffer"
import { Damage } from "../errors.ts"
import { LIMITS } from "../limits.ts"
import type { RecordBatch, SourceRecord } from "../records/container.ts"
import { closes, opens } from "./text.ts"
import { notUnicode, parseJson } from "./values.ts"

const NEWLINE = 0x0a
const BROKEN_BYTES = 1 << 20

/** A record that spans chunks. Past the limit it is counted and not kept. */
class Pieces {
  private pieces: Buffer[] = []
  length = 0

  add(piece: Buffer) {
    this.length += piece.length
    if (this.length > LIMITS.recordBytes) this.pieces = []
    else if (piece.length > 0) this.pieces.push(piece)
  }

  /** Undefined for white space. */
  take(): SourceRecord | undefined {
    const { pieces, length } = this
    this.pieces = []
    this.length = 0
    try {
      if (length > LIMITS.recordBytes) {
        throw new Damage("limit-exceeded", `The record has ${length} bytes; the limit is ${LIMITS.recordBytes}.`)
      }
      const bytes = pieces.length === 1 ? (pieces[0] as Buffer) : Buffer.concat(pieces)
      if (!isUtf8(bytes)) throw notUnicode()
      // `trim` takes a byte order mark too, which joined files have in the middle.
      const text = bytes.toString().trim()
      return text === "" ? undefined : { value: parseJson(text), text }
    } catch (cause) {
      if (!(cause instanceof Damage)) throw cause
      const start = Buffer.concat(pieces, Math.min(length, BROKEN_BYTES))
      return { value: undefined, damage: cause, broken: pieces.length > 0 ? start.toString() : undefined }
    }
  }
}

/**
 * The lines that begin within the first `limit` bytes. With `midFile`, the first byte is the one before the slice,
 * and all up to the first line break belongs to the slice before.
 */
export async function* splitLines(
  chunks: AsyncIterable<Buffer>,
  limit = Number.POSITIVE_INFINITY,
  midFile = false,
): AsyncGenerator<RecordBatch> {
  const pending = new Pieces()
  let skipping = midFile
  let passed = 0
  let line = 0
  const endLine = (records: SourceRecord[]) => {
    const record = pending.take()
    line++
    if (record) records.push({ ...record, line })
  }
  for await (const chunk of chunks) {
    const records: SourceRecord[] = []
    const linesBefore = line
    let from = 0
    let done = false
    for (let end = chunk.indexOf(NEWLINE); end !== -1 && !done; end = chunk.indexOf(NEWLINE, from)) {
      if (!skipping) {
        pending.add(chunk.subarray(from, end))
        endLine(records)
      }
      skipping = false
      from = end + 1
      done = passed + from >= limit
    }
    if (line > linesBefore) yield { records, lines: line - linesBefore }
    passed += chunk.length
    if (done || (skipping && passed >= limit)) return
    if (!skipping) pending.add(chunk.subarray(from))
  }
  if (pending.length === 0) return
  const records: SourceRecord[] = []
  endLine(records)
  yield { records, lines: 1 }
}

/** The elements of a top-level array, or top-level objects one after another. Throws if the text ends inside one. */
export async function* splitValues(chunks: AsyncIterable<Buffer>): AsyncGenerator<RecordBatch> {
  const pending = new Pieces()
  let inArray = false
  let inString = false
  let escaped = false
  let depth = 0
  for await (const chunk of chunks) {
    const records: SourceRecord[] = []
    let from = 0
    const endValue = (end: number, next: number) => {
      pending.add(chunk.subarray(from, end))
      const record = pending.take()
      if (record) records.push(record)
      from = next
    }
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at] as number
      if (inString) {
        inString = escaped || byte !== 0x22
        escaped = !escaped && byte === 0x5c
      } else if (byte === 0x22) inString = true
      else if (depth === 0 && (byte === 0x2c || byte === (inArray ? 0x5d : 0x5b))) {
        if (byte !== 0x2c) inArray = !inArray
        endValue(at, at + 1)
      } else if (opens(byte)) depth++
      else if (closes(byte) && depth > 0 && --depth === 0) endValue(at + 1, at + 1)
    }
    pending.add(chunk.subarray(from))
    yield { records, lines: 0 }
  }
  if (inArray || inString || depth > 0) throw new Error("a bracket or a quote is never closed")
  const last = pending.take()
  if (last) yield { records: [last], lines: 0 }
}
