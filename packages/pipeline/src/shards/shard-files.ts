import { type Address, FileDigest } from "@trajmill/engine/files"
import type { Storages } from "@trajmill/io/open/storages"
import { MeasuredSink } from "@trajmill/io/storage/writing"
import { Columns } from "@trajmill/io/tables/columns"
import type { TableFormat, TableRecord, TableWriter } from "@trajmill/io/tables/format"
import * as Schema from "effect/Schema"

export const ShardFile = Schema.Struct({
  ...FileDigest.fields,
  records: Schema.Number,
  /** The columns that only its records could tell. */
  found: Columns,
  /** What the table keeps beside each record, if anything. */
  beside: Schema.Array(Schema.Record({ key: Schema.String, value: Schema.Unknown })),
})
export type ShardFile = typeof ShardFile.Type

export const stagedPart = (staged: string, index: number): string => `${staged}-${index}`

/**
 * The files of one shard unit. Rows are shared out by an estimate of their size, so a unit nearly always fills one
 * file; where a target makes rows larger than that, it begins another.
 */
export class ShardFiles {
  private readonly finished: ShardFile[] = []
  private open:
    | { sink: MeasuredSink; writer?: TableWriter; weight: number; records: number; beside: TableRecord[] }
    | undefined

  constructor(
    private readonly storages: Storages,
    private readonly staged: Address,
    private readonly format: TableFormat,
    private readonly columns: Columns,
    private readonly limit: number,
  ) {}

  async add(record: TableRecord, beside: TableRecord | undefined): Promise<void> {
    const weight = this.format.weigh(record, this.columns)
    if (this.open && this.open.weight + weight > this.limit) await this.finish()
    if (!this.open) {
      const storage = await this.storages.open(this.staged.uri)
      const sink = new MeasuredSink(await storage.create(stagedPart(this.staged.file, this.finished.length)))
      this.open = { sink, weight: this.format.overhead(this.columns), records: 0, beside: [] }
    }
    this.open.writer ??= await this.format.open(this.open.sink, this.columns)
    await this.open.writer.add(record, weight)
    this.open.weight += weight
    this.open.records++
    if (beside) this.open.beside.push(beside)
  }

  async finish() {
    if (this.open) {
      const { writer, sink, records, beside } = this.open
      const found = (await writer?.end()) ?? {}
      await sink.finish()
      this.finished.push({ ...sink.measure(), records, found, beside })
      this.open = undefined
    }
    return this.finished
  }

  async close(): Promise<void> {
    await this.open?.sink.abort()
  }
}
