import { type ColumnChunk, parquetMetadata, type RowGroup, type SchemaElement } from "hyparquet"
import { ByteWriter, ParquetWriter } from "hyparquet-writer"
import { copyRange, type MeasuredSink } from "../storage/writing.ts"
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

/**
 * Writes a file's first bytes, and at its `end` the footer. Groups are small, so there is no page index; DataFusion
 * refuses one that only some chunks have, as the library would write it.
 */
async function openFrame(sink: MeasuredSink, columns: Columns, schema: SchemaElement[]) {
  const frame = new ByteWriter()
  const file = new ParquetWriter({
    writer: frame,
    schema,
    statisticsTruncateLength: LONGEST_BOUND_BYTES,
    kvMetadata: footerMetadata(columns),
    createdBy: CREATED_BY,
  })
  await sink.write(frame.getBytes())
  return {
    addGroup(group: RowGroup): void {
      file.num_rows += group.num_rows
      file.row_groups.push(group)
    },
    async end(): Promise<void> {
      frame.index = 0
      frame.offset = sink.bytes
      await file.finish()
      await sink.write(frame.getBytes())
    },
  }
}

/** "PAR1", with which a file starts and ends. Before the last one stands the footer's length. */
const MAGIC_BYTES = 4
const TAIL_BYTES = 8

function movedChunk({ meta_data, file_offset }: ColumnChunk, distance: bigint): ColumnChunk {
  const facts = meta_data as NonNullable<typeof meta_data>
  const dictionary = facts.dictionary_page_offset
  return {
    file_offset: file_offset + distance,
    meta_data: {
      ...facts,
      data_page_offset: facts.data_page_offset + distance,
      dictionary_page_offset: dictionary && dictionary + distance,
    },
  }
}

/** Bounds stay bytes, since the library's decoder would drop a byte order mark from the start of one. */
const AS_BYTES = { stringFromBytes: (bytes: Uint8Array): Uint8Array => bytes }

export const parquetFormat: TableFormat = {
  extension: "parquet",
  weigh: (record, columns) => columnarSizes.weigh(record, columns) + shareOfFooter(columns),
  overhead: (columns) => columnarSizes.overhead(columns) + encodedArrowSchema(columns).length,
  async open(sink, columns) {
    const shredder = shredderOf(columns)
    const frame = await openFrame(sink, columns, shredder.schema)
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
        frame.addGroup({
          columns: chunks,
          total_byte_size: chunks.reduce((sum, { meta_data }) => sum + (meta_data?.total_uncompressed_size ?? 0n), 0n),
          num_rows: BigInt(rows),
          total_compressed_size: BigInt(sink.bytes - start),
        })
      },
      end: frame.end,
    })
  },
  async join(sink, columns) {
    const frame = await openFrame(sink, columns, shredderOf(columns).schema)
    return {
      async add(part) {
        const footerBytes = TAIL_BYTES + (await part.read(part.size - TAIL_BYTES, TAIL_BYTES)).readUInt32LE()
        const footer = new Uint8Array(await part.read(part.size - footerBytes, footerBytes))
        const distance = BigInt(sink.bytes - MAGIC_BYTES)
        await copyRange(part, sink, MAGIC_BYTES, part.size - footerBytes)
        for (const group of parquetMetadata(footer.buffer, { parsers: AS_BYTES }).row_groups)
          frame.addGroup({ ...group, columns: group.columns.map((chunk) => movedChunk(chunk, distance)) })
      },
      end: frame.end,
    }
  },
}
