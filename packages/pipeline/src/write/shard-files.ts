import type { Address } from "@trajmill/engine/files"
import type { Storages } from "@trajmill/io/open/storages"
import { MeasuredSink } from "@trajmill/io/storage/writing"
import type { Columns } from "@trajmill/io/tables/columns"
import type { TableFormat, TableRecord, TableWriter } from "@trajmill/io/tables/format"
import { numbered, type ShardFile } from "./unit.ts"

export interface FileLimits {
  /** Of a file's size. */
  readonly limit: number
  /** See `Table.typingBytes`. */
  readonly typingBytes?: number
}

interface OpenFile {
  readonly sink: MeasuredSink
  writer?: TableWriter
  weight: number
  records: number
  readonly beside: TableRecord[]
  /** The keys that its records have kept beside them. */
  readonly keys: Set<string>
}

/**
 * The files of one shard unit. Rows are shared out by an estimate of their size, so a unit nearly always fills one
 * file; where a target makes rows larger than that, it begins another.
 */
export class ShardFiles {
  private readonly finished: ShardFile[] = []
  private open: OpenFile | undefined

  constructor(
    private readonly storages: Storages,
    private readonly staged: Address,
    private readonly format: TableFormat,
    private readonly columns: Columns,
    private readonly limits: FileLimits,
  ) {}

  private takes(file: OpenFile, weight: number, keys: ReadonlyArray<string>): boolean {
    const { limit, typingBytes = Infinity } = this.limits
    if (file.weight + weight > limit) return false
    return file.weight < typingBytes || keys.every((key) => file.keys.has(key))
  }

  async add(record: TableRecord, beside: TableRecord | undefined): Promise<void> {
    const weight = this.format.weigh(record, this.columns)
    const keys = beside ? Object.keys(beside) : []
    if (this.open && !this.takes(this.open, weight, keys)) await this.finish()
    if (!this.open) {
      const storage = await this.storages.open(this.staged.uri)
      const sink = new MeasuredSink(await storage.create(numbered(this.staged.file, this.finished.length)))
      this.open = { sink, weight: this.format.overhead(this.columns), records: 0, beside: [], keys: new Set() }
    }
    this.open.writer ??= await this.format.open(this.open.sink, this.columns)
    await this.open.writer.add(record, weight)
    this.open.weight += weight
    this.open.records++
    if (beside) this.open.beside.push(beside)
    for (const key of keys) this.open.keys.add(key)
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
