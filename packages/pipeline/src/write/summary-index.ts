import { keyOf } from "@trajmill/engine/digest"
import { attempt } from "@trajmill/engine/errors"
import { Address, FileDigest } from "@trajmill/engine/files"
import { closing } from "@trajmill/engine/resources"
import { defineTask } from "@trajmill/engine/task"
import { writeMeasured } from "@trajmill/io/storage/writing"
import { OriginReader } from "@trajmill/media/origins"
import type { MediaTable } from "@trajmill/media/table"
import { callsOf, modalityOf } from "@trajmill/model/views"
import { type RowSummary, SUMMARY_BLOCK_ROWS, summaryLine } from "@trajmill/store/summary"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { COUNTED_TEXT } from "../measures/length.ts"
import { glimpseOf } from "../measures/summary.ts"
import { type OpenedRow, openRow } from "../table/opened.ts"
import { fingerprintRows, listRows, RowList, specsIn, UNIT_ROWS } from "../table/row-list.ts"
import type { RowSpec } from "../table/spec.ts"
import { storedBatches } from "../table/stored-rows.ts"
import type { Table } from "../table/table.ts"
import { INDEX_INPUT, type IndexPart } from "./index-parts.ts"
import { ItemNumbers } from "./item-numbers.ts"

// The summary has what `stats` and the viewer's list need of each written row, in the order of the shards.

const Counts = Schema.Array(Schema.Number)

/** What only the main thread knows of a block of rows. */
const Block = Schema.Struct({
  /** For each row, the numbers of its media. Empty if no row has any. */
  numbers: Schema.Array(Counts),
  items: Schema.Struct({ bytes: Counts, sides: Counts, digests: Schema.String }),
  /** For each row, if a tokenizer has counted them. */
  textTokens: Counts,
})
type Block = typeof Block.Type

const PART_BYTES = 8 << 20

export function summaryParts(
  rows: Table,
  media: MediaTable,
): IndexPart<{ list: RowList; blocks: ReadonlyArray<Block> }>[] {
  const itemNumbers = new ItemNumbers(media)
  const blockOf = (some: Table): Block => ({
    numbers: some.some((row) => row.hasMedia) ? Array.from(some, (row) => itemNumbers.numbersOf(row)) : [],
    items: itemNumbers.takeNew(),
    textTokens: some.has(COUNTED_TEXT) ? Array.from(some, (row) => row.get(COUNTED_TEXT)?.[0] ?? 0) : [],
  })
  const parts: ReturnType<typeof summaryParts> = []
  for (let start = 0, end = 0; start < rows.length; start = end) {
    const blocks: Block[] = []
    let bytes = 0
    for (; end < rows.length && end - start < UNIT_ROWS && bytes < PART_BYTES; end += SUMMARY_BLOCK_ROWS) {
      const some = rows.slice(end, end + SUMMARY_BLOCK_ROWS)
      blocks.push(blockOf(some))
      bytes += some.weight
    }
    const own = rows.slice(start, end)
    const content = keyOf(fingerprintRows(own, { media }), blocks)
    parts.push({ content, bytes, places: () => ({ list: listRows(own, { media }), blocks }) })
  }
  return parts
}

function summaryOf(row: OpenedRow, { numbers, textTokens }: Block, at: number, last?: RowSummary): RowSummary {
  const { id, source, domain, kind, split = null, messages, media } = row.draft
  const [preview, tokens] = glimpseOf(row, {}, textTokens[at])
  const calls = callsOf(messages).map(({ name }) => name)
  const hasLastCalls = last?.calls.length === calls.length && calls.every((name, call) => name === last.calls[call])
  const cover = media.findIndex((item) => item.kind !== "video")
  return {
    id: `${source}/${id}`,
    source,
    domain,
    modality: modalityOf(messages),
    kind,
    split,
    turns: messages.length,
    // A block sees that two rows are alike by their sharing this list.
    calls: hasLastCalls ? last.calls : calls,
    images: media.filter((item) => item.kind === "image").length,
    tokens,
    preview,
    cover: cover === -1 ? null : cover,
    items: numbers[at] ?? [],
  }
}

export const summaryTask = defineTask({
  name: "summary",
  version: 1,
  input: INDEX_INPUT,
  places: Schema.Struct({ list: RowList, blocks: Schema.Array(Block), target: Address }),
  output: FileDigest,
  run: ({ list, blocks, target }, storages) =>
    Effect.gen(function* () {
      const reader = yield* closing(() => new OriginReader(storages))
      const specs = specsIn(list)
      const storage = yield* attempt(() => storages.open(target.uri))
      return yield* attempt(() =>
        writeMeasured(storage, target.file, async (sink) => {
          let rows: RowSummary[] = []
          let index = 0
          for await (const batch of storedBatches(storages, specs)) {
            for (const stored of batch) {
              const block = blocks[Math.floor(index / SUMMARY_BLOCK_ROWS)] as Block
              rows.push(summaryOf(openRow(stored, specs[index++] as RowSpec, reader), block, rows.length, rows.at(-1)))
              if (rows.length < SUMMARY_BLOCK_ROWS && index < specs.length) continue
              await sink.write(summaryLine({ rows, items: block.items }))
              rows = []
            }
          }
        }),
      )
    }),
  files: ({ target }) => [target],
})
