import type { ColumnChunk } from "hyparquet"
import { ByteWriter, ParquetWriter } from "hyparquet-writer"
import { columnarSizes, groupedWriter } from "../tables/columnar.ts"
import { featuresJson } from "../tables/features.ts"
import type { TableFormat } from "../tables/format.ts"
import { shredderOf } from "./shred.ts"

export const parquetFormat: TableFormat = {
  extension: "parquet",
  ...columnarSizes,
  async open(sink, columns) {
    const shredder = shredderOf(columns)
    // The library writes what lies around the row groups: the first bytes, the page indexes and the footer.
    const frame = new ByteWriter()
    const file = new ParquetWriter({
      writer: frame,
      schema: shredder.schema,
      statistics: false,
      kvMetadata: [{ key: "huggingface", value: featuresJson(columns) }],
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
