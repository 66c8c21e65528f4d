import { printJson, printTyped, tooLong } from "../json/values.ts"
import { LIMITS } from "../limits.ts"
import { type Container, type SourceRecord, wholeFile } from "../records/container.ts"
import type { ByteSource } from "../storage/storage.ts"

/** The key under which a file that is read as one record has its own records. */
export const RECORDS = "records"

async function joined(records: AsyncIterable<SourceRecord>): Promise<SourceRecord[]> {
  const texts: string[] = []
  let characters = 0
  for await (const record of records) {
    // What the other records say could not be trusted without the damaged one.
    if (record.damage) return [record]
    const text = record.text ?? (record.isTyped ? printTyped : printJson)(record.value)
    texts.push(text)
    characters += text.length
    if (characters > LIMITS.recordBytes) return [{ value: undefined, damage: tooLong() }]
  }
  const text = `{"${RECORDS}":[${texts}]}`
  return texts.length > 0 ? [{ value: JSON.parse(text), text }] : []
}

/** A whole file as one record, such as a log with a turn on each line. */
export const asOneRecord = (recordsOf: (source: ByteSource) => AsyncIterable<SourceRecord>): Container => ({
  slices: wholeFile,
  async *read(source) {
    yield { records: await joined(recordsOf(source)), lines: 0 }
  },
})
