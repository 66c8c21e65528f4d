import { Readable } from "node:stream"
import { parse } from "csv-parse"
import { unreadable } from "../errors.ts"
import { LIMITS } from "../limits.ts"
import type { Container, SourceRecord } from "../records/container.ts"
import { wholeFile } from "../records/container.ts"
import { chunksOf } from "../storage/reading.ts"

const BATCH_CHARACTERS = 1 << 16

/** A table with tabs, as pandas writes it and VLMEvalKit keeps its benchmarks. Every cell is text, or null if it is empty. */
export const tabSeparated: Container = {
  slices: wholeFile,
  async *read(source) {
    const parser = parse({
      delimiter: "\t",
      columns: true,
      bom: true,
      relax_quotes: true,
      skip_empty_lines: true,
      max_record_size: LIMITS.recordBytes,
    })
    let records: SourceRecord[] = []
    let characters = 0
    try {
      for await (const cells of Readable.from(chunksOf(source)).compose(parser)) {
        const entries = Object.entries<string>(cells)
        records.push({ value: Object.fromEntries(entries.map(([name, text]) => [name, text || null])) })
        for (const [, text] of entries) characters += text.length + 1
        if (characters < BATCH_CHARACTERS) continue
        yield { records, lines: 0 }
        records = []
        characters = 0
      }
    } catch (cause) {
      throw unreadable(source.name, "TSV", cause)
    }
    yield { records, lines: 0 }
  },
}
