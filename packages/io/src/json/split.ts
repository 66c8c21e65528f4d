import type { RecordBatch, SourceRecord } from "../records/container.ts"
import { Pieces, recordsInLine } from "./record.ts"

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
      records = []
      linesBefore = line
      batchStart = from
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
