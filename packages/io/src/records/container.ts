import type { Damage } from "../errors.ts"
import type { ByteSource } from "../storage/storage.ts"
import type { Columns } from "../tables/columns.ts"

export interface SourceRecord {
  /** Bytes in it are valid until the next batch is asked for. */
  readonly value: unknown
  /** The JSON that `value` came from, if the file is JSON. */
  readonly text?: string
  /** It is from a typed file: an integer is a bigint, a number is a float, and a record has null for each key it lacks. */
  readonly isTyped?: true
  /** From 1 at the start of the slice, if the file has a record on each line. */
  readonly line?: number
  /** The paths of the media files that are named after it, as in a WebDataset. */
  readonly beside?: ReadonlyArray<string>
  /** By path, the media files that its archive holds for it. */
  readonly held?: ReadonlyMap<string, Uint8Array>
  /** Why there is no value. */
  readonly damage?: Damage
  /** The start of what stood in place of a value, to show to the user. */
  readonly broken?: string
}

export interface RecordBatch {
  readonly records: ReadonlyArray<SourceRecord>
  /** Lines passed since the last batch, blank ones too. */
  readonly lines: number
}

/** A part of a file that can be read alone. The container gives `start` and `end` their meaning. */
export interface Slice {
  readonly start: number
  readonly end: number
  readonly bytes: number
  /** Known beforehand only in a typed file. */
  readonly records?: number
  /** It has a piece, such as a Parquet page, that must be held whole and is too large to hold beside another. */
  readonly oversized?: boolean
  /** Other places that its container must read for it. */
  readonly also?: ReadonlyArray<number>
  /** The records that it has of what lies from `start` to `end`, unless it has all. */
  readonly share?: readonly [first: number, end: number]
}

/** Lets one thread run through a file and cut it into pieces, which any thread can then read. */
export interface Cutting {
  /** Cut by the file's content alone. They follow one another. */
  slices(source: ByteSource): Promise<Slice[]>
  /** For each slice in turn, a piece with the records that end in it. */
  cut(source: ByteSource, slices: ReadonlyArray<Slice>): AsyncGenerator<Uint8Array>
  /** `name` is the file's, for messages. */
  read(name: string, piece: Uint8Array): AsyncIterable<RecordBatch>
}

/** A kind of file that holds records. */
export interface Container {
  /** Cut by the file's content alone. */
  slices(source: ByteSource): Promise<Slice[]>
  read(source: ByteSource, slice: Slice): AsyncIterable<RecordBatch>
  /**
   * The records after the first `skipped`, if the file lets most of those go unread.
   * `only` names columns, or as `COLUMN.LEAF` one field of a column's records.
   */
  readFrom?(source: ByteSource, skipped: number, only?: ReadonlyArray<string>): AsyncIterable<RecordBatch>
  /** Set where the only slice that can be read alone is the whole file. */
  readonly pieces?: Cutting
  /** The declared columns, if the file has any. */
  columns?(source: ByteSource): Promise<Columns>
}

/** Divides a slice that has this many records. */
export const inShares = (slice: Slice, records: number, shares: number): Slice[] =>
  Array.from({ length: shares }, (_, share) => {
    const first = Math.floor((records * share) / shares)
    const end = Math.floor((records * (share + 1)) / shares)
    return { ...slice, bytes: Math.ceil(slice.bytes / shares), records: end - first, share: [first, end] }
  })

export const wholeFile = async (source: ByteSource): Promise<Slice[]> => [
  { start: 0, end: source.size, bytes: source.size },
]

/** A large file is cut into about this many slices or more, so that a large machine can use its cores on it. */
export const SLICES_WANTED = 48
