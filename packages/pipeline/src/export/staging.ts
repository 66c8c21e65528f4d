import { setImmediate as letOthersRun } from "node:timers/promises"
import { type MeasuredSink, writeMeasured } from "@trajmill/io/storage/writing"
import { asLines } from "../collections.ts"
import { summaryLines } from "../dataset/summary-file.ts"
import { keyOf } from "../digest.ts"
import type { Row } from "../ingest/catalog.ts"
import type { Product } from "../output/commit.ts"
import { contentNamed, STAGED } from "../output/layout.ts"
import type { Output } from "../output/output.ts"
import { indexOfRows } from "./describe.ts"
import type { Writing } from "./writing.ts"

const BATCH_CHARACTERS = 1 << 16

/** Writes a file where it waits for the commit. */
export async function stage(
  output: Output,
  pathOf: (sha256: string) => string,
  write: (sink: MeasuredSink) => Promise<void>,
): Promise<Product> {
  const staged = `${STAGED}/${keyOf(pathOf(""))}`
  const file = await writeMeasured(output.storage, staged, write)
  return { path: pathOf(file.sha256), ...file, staged }
}

export async function writeTexts(sink: MeasuredSink, texts: Iterable<string>): Promise<void> {
  let batch = ""
  for (const text of texts) {
    batch += text
    if (batch.length < BATCH_CHARACTERS) continue
    await sink.write(batch)
    batch = ""
    // This thread also hands out units.
    await letOthersRun()
  }
  await sink.write(batch)
}

export const stageIndex = (output: Output, name: string, lines: Iterable<string>): Promise<Product> =>
  stage(
    output,
    (sha256) => contentNamed(`index/${name}`, sha256, "jsonl"),
    (sink) => writeTexts(sink, lines),
  )

/** A cover can be longer than any string, so its text may come in pieces. */
export const stageCover = (output: Output, path: string, text: string | Iterable<string>): Promise<Product> =>
  stage(
    output,
    () => path,
    (sink) => writeTexts(sink, typeof text === "string" ? [text] : text),
  )

/** The indexes that follow from the rows alone. `groups` are the partitions or the shards, in their order. */
export async function stageRowIndexes(
  { media, output }: Writing,
  rows: ReadonlyArray<Row>,
  groups: ReadonlyArray<{ readonly rows: ReadonlyArray<Row> }>,
) {
  const unmet = new Set(rows)
  const inShardOrder = groups.flatMap((group) => group.rows.filter((row) => unmet.delete(row)))
  return {
    rows: await stageIndex(output, "rows", asLines(indexOfRows(media, rows))),
    summary: await stageIndex(output, "summary", asLines(summaryLines(media, inShardOrder), String)),
  }
}

export type RowIndexes = Awaited<ReturnType<typeof stageRowIndexes>>
