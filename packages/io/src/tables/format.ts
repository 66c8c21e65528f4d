import type { ByteSource } from "../storage/storage.ts"
import type { MeasuredSink } from "../storage/writing.ts"
import type { Columns } from "./columns.ts"

export type TableRecord = Readonly<Record<string, unknown>>

export interface TableWriter {
  /** `weight` is what the format's `weigh` gave for this record. */
  add(record: TableRecord, weight: number): Promise<void>
  /** Gives the columns that only the records could tell, for readers that need every column declared. */
  end(): Promise<Columns>
}

/** Makes one file of several that have its columns, without decoding their records. */
export interface TableJoiner {
  add(part: ByteSource): Promise<void>
  end(): Promise<void>
}

/** A way to write records to a file. The same records always give the same bytes. */
export interface TableFormat {
  readonly extension: string
  /** No less than the bytes that a record adds to a file. */
  weigh(record: TableRecord, columns: Columns): number
  /** No less than the bytes of a file beyond its records. */
  overhead(columns: Columns): number
  open(sink: MeasuredSink, columns: Columns): Promise<TableWriter>
  /** The file is no larger than its parts together. It needs at least one. */
  join(sink: MeasuredSink, columns: Columns): Promise<TableJoiner>
}
