import type { ColumnChunk } from "hyparquet"
import { ByteWriter, ParquetWriter } from "hyparquet-writer"
import { schemaMetadata } from "../tables/arrow-metadata.ts"
import { columnarSizes, groupedWriter } from "../tables/columnar.ts"
import type { Columns } from "../tables/columns.ts"
import type { TableFormat } from "../tables/format.ts"
import { encodedArrowSchema } from "./arrow-schema.ts"
import { shredderOf } from "./shred.ts"
import { LONGEST_BOUND_BYTES } from "./statistics.ts"

// Java's reader distrusts statistics unless this has the specification's form. It changes only with the writer, so
// that a new release of trajmill gives the same bytes.
const CREATED_BY = "trajmill version 0.1.0 (build 2)"
// `datasets` reads a whole file in batches of as many rows as its first group has, however large later rows are.
const GROUP_ROWS = 1000

/**
 * Before version 25, pyarrow gives `datasets` a JSON column as plain text unless `ARROW:schema` says otherwise. With that
 * key it shows only the metadata inside it, and other readers only the footer's own, so both have the features.
 */
const footerMetadata = (columns: Columns) => [
  ...schemaMetadata(columns).map(([key, value]) => ({ key, value })),
  { key: "ARROW:schema", value: encodedArrowSchema(columns) },
]

const shares = new WeakMap<Columns, number>()

/** What each record pays towards its row group's place in the footer. */
function shareOfFooter(columns: Columns) {
  let share = shares.get(columns)
  if (share === undefined) {
    share = Math.ceil(columnarSizes.overhead(columns) / GROUP_ROWS)
    shares.set(columns, share)
  }
  return share
}

export const parquetFormat: TableFormat = {
  extension: "parquet",
  weigh: (record, columns) => columnarSizes.weigh(record, columns) + shareOfFooter(columns),
  overhead: (columns) => columnarSizes.overhead(columns) + encodedArrowSchema(columns).length,
  async open(sink, columns) {
    const shredder = shredderOf(columns)
    // The library writes what lies around the row groups: the first bytes and the footer. Groups are small, so there
    // is no page index; DataFusion refuses one that only some chunks have, as the library would write it.
    const frame = new ByteWriter()
    const file = new ParquetWriter({
      writer: frame,
      schema: shredder.schema,
      statisticsTruncateLength: LONGEST_BOUND_BYTES,
      kvMetadata: footerMetadata(columns),
      createdBy: CREATED_BY,
    })
    await sink.write(frame.getBytes())
    return groupedWriter({
      mostRecords: GROUP_ROWS,
      add: (record) => shredder.add(record, 0),
      async endGroup(rows) {
        const start = sink.bytes
        const chunks: ColumnChunk[] = []
        for (const leaf of shredder.leaves) {
          const { pieces, chunk } = leaf.endChunk(sink.bytes)
          for (const piece of pieces) await sink.write(piece)
          chunks.push(chunk)
        }
        file.num_rows += BigInt(rows)
        file.row_groups.push({
          columns: chunks,
          total_byte_size: chunks.reduce((sum, { meta_data }) => sum + (meta_data?.total_uncompressed_size ?? 0n), 0n),
          num_rows: BigInt(rows),
          total_compressed_size: BigInt(sink.bytes - start),
        })
      },
      async end() {
        frame.index = 0
        frame.offset = sink.bytes
        await file.finish()
        await sink.write(frame.getBytes())
      },
    })
  },
}
