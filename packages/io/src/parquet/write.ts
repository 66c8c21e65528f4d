import type { ColumnChunk } from "hyparquet"
import { ByteWriter, ParquetWriter } from "hyparquet-writer"
import { schemaMetadata } from "../tables/arrow-metadata.ts"
import { columnarSizes, groupedWriter } from "../tables/columnar.ts"
import type { Columns } from "../tables/columns.ts"
import type { TableFormat } from "../tables/format.ts"
import { encodedArrowSchema } from "./arrow-schema.ts"
import { shredderOf } from "./shred.ts"

/**
 * Before version 25, pyarrow gives `datasets` a JSON column as plain text unless `ARROW:schema` says otherwise. With that
 * key it shows only the metadata inside it, and other readers only the footer's own, so both have the features.
 */
const footerMetadata = (columns: Columns) => [
  ...schemaMetadata(columns).map(([key, value]) => ({ key, value })),
  { key: "ARROW:schema", value: encodedArrowSchema(columns) },
]

export const parquetFormat: TableFormat = {
  extension: "parquet",
  weigh: columnarSizes.weigh,
  overhead: (columns) => columnarSizes.overhead(columns) + encodedArrowSchema(columns).length,
  async open(sink, columns) {
    const shredder = shredderOf(columns)
    // The library writes what lies around the row groups: the first bytes, the page indexes and the footer.
    const frame = new ByteWriter()
    const file = new ParquetWriter({
      writer: frame,
      schema: shredder.schema,
      statistics: false,
      kvMetadata: footerMetadata(columns),
      createdBy: "trajmill",
    })
    await sink.write(frame.getBytes())
    return groupedWriter({
      add: (record) => shredder.add(record, 0),
      async endGroup(rows) {
        const start = sink.bytes
        const chunks: ColumnChunk[] = []
        for (const leaf of shredder.leaves) {
          const { pieces, chunk, offsetIndex } = leaf.endChunk(sink.bytes)
          for (const piece of pieces) await sink.write(piece)
          chunks.push(chunk)
          file.pendingIndexes.push({ chunk, offsetIndex })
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
