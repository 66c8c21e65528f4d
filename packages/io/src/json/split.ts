import type { RecordBatch, SourceRecord } from "../records/container.ts"
import { Pieces, recordOf, recordsInLine } from "./record.ts"
import { closes, opens } from "./text.ts"

const NEWLINE = 0x0a
// The records of a larger batch would survive V8's young-generation collections, which copy each survivor.
export const BATCH_BYTES = 1 << 16

/**
 * The lines that begin within the first `limit` bytes. With `midFile`, the first byte is the one before the slice,
 * and all up to the first line break belongs to the slice before.
 */
export async function* splitLines(
  chunks: AsyncIterable<Buffer>,
  limit = Number.POSITIVE_INFINITY,
  midFile = false,
  batchBytes = BATCH_BYTES,
): AsyncGenerator<RecordBatch> {
  const pending = new Pieces()
  let skipping = midFile
  let passed = 0
  let line = 0
  const endLine = (records: SourceRecord[], endsFile = false) => {
    line++
    for (const record of recordsInLine(pending.take(), endsFile)) records.push(Object.assign(record, { line }))
  }
  for await (const chunk of chunks) {
    let records: SourceRecord[] = []
    let linesBefore = line
    let from = 0
    let batchStart = 0
    let done = false
    for (let end = chunk.indexOf(NEWLINE); end !== -1 && !done; end = chunk.indexOf(NEWLINE, from)) {
      if (!skipping) {
        pending.add(chunk.subarray(from, end))
        endLine(records)
      }
      skipping = false
      from = end + 1
      done = passed + from >= limit
      if (from - batchStart < batchBytes || line === linesBefore) continue
      yield { records, lines: line - linesBefore }
      ;[records, linesBefore, batchStart] = [[], line, from]
    }
    if (line > linesBefore) yield { records, lines: line - linesBefore }
    passed += chunk.length
    if (done || (skipping && passed >= limit)) return
    if (!skipping) pending.add(chunk.subarray(from))
  }
  if (pending.length === 0) return
  const records: SourceRecord[] = []
  endLine(records, true)
  yield { records, lines: 1 }
}

/** Whether a record has run on into the next, which starts its line with the same indent. */
function runsOn(text: string) {
  const [start = "", indent] = /^\s*?([ \t]*)\{/.exec(text.slice(0, 200)) ?? []
  return text.includes(`\n${indent}{`, start.length)
}

/** The elements of a top-level array, or top-level objects one after another. Throws if their bounds are lost. */
export async function* splitValues(chunks: AsyncIterable<Buffer>): AsyncGenerator<RecordBatch> {
  const pending = new Pieces()
  let inArray = false
  let inString = false
  let escaped = false
  let depth = 0
  let line = 1
  let begun = 0
  let begunOn = 1
  const unclosed = () =>
    new Error(`a bracket or a quote is never closed, in or after record ${begun}, which begins on line ${begunOn}`)
  const take = (records: SourceRecord[]) => {
    const record = recordOf(pending.take())
    // One reject must not stand for many rows.
    if (record?.damage?.code === "json-invalid" && runsOn(record.broken ?? "")) throw unclosed()
    if (record) records.push(record)
    return records
  }
  for await (const chunk of chunks) {
    const records: SourceRecord[] = []
    let from = 0
    const endValue = (end: number, next: number) => {
      pending.add(chunk.subarray(from, end))
      take(records)
      from = next
    }
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at] as number
      if (inString) {
        inString = escaped || byte !== 0x22
        escaped = !escaped && byte === 0x5c
      } else if (byte === 0x22) inString = true
      else if (byte === NEWLINE) line++
      else if (depth === 0 && (byte === 0x2c || byte === (inArray ? 0x5d : 0x5b))) {
        if (byte !== 0x2c) inArray = !inArray
        endValue(at, at + 1)
      } else if (opens(byte)) {
        if (depth++ > 0) continue
        begun++
        begunOn = line
      } else if (closes(byte) && depth > 0 && --depth === 0) endValue(at + 1, at + 1)
    }
    pending.add(chunk.subarray(from))
    yield { records, lines: 0 }
  }
  if (inArray || inString || depth > 0) throw unclosed()
  yield { records: take([]), lines: 0 }
}
