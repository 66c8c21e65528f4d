import type { SourceRecord } from "@trajmill/io/records/container"
import type { Storage } from "@trajmill/io/storage/storage"
import type { Problem } from "@trajmill/model/finding"
import type { Convention } from "@trajmill/model/geometry/convention"
import type { ImageRule } from "@trajmill/model/geometry/gallery"
import type { MediaFacts, MediaLocation, MediaReference, Trajectory } from "@trajmill/model/trajectory"
import type { Position } from "./exporter.ts"
import type { Mapping } from "./mapping.ts"

export interface DraftMedia extends MediaReference {
  /** The content, if the row holds it. */
  readonly bytes?: Uint8Array
  /** Where the content is, if not at `path`. */
  readonly storedAt?: string | MediaLocation
  /** What the row says of the bytes. Their hash must be the one that it promises. */
  readonly recorded?: MediaFacts
  /** What the bytes say, once they have been read. A dialect leaves these out. */
  readonly width?: number | null
  readonly height?: number | null
  /** In a revised row, the index that this item had before. New media has none. */
  readonly kept?: number
  /** A video's path that may name a folder of frames. */
  readonly mayBeFolder?: true
}

/** A row as a dialect reads it: what is missing comes from its place in the run and from its media's bytes. */
export interface Draft extends Omit<Trajectory, "id" | "source" | "media" | "modality" | "tool_use"> {
  /** The id in the source, if it has one. */
  readonly id: string | null
  /** Set by a row that names its own source. */
  readonly source?: string
  /** Set by a row that names its own side of a holdout. */
  readonly split?: string | null
  readonly media: ReadonlyArray<DraftMedia>
  /** Whether a video's file must have the rate and the number of the frames that come with it. */
  readonly framesMatchVideo?: boolean
  readonly problems?: ReadonlyArray<Problem>
  /** The keys that were taken for something that their names do not say, each with what that is. */
  readonly takenKeys?: Readonly<Record<string, string>>
}

/** A record, with what its file tells. */
export interface FiledRecord extends SourceRecord {
  readonly file?: string
}

/** A record with its place. `row` and `line` count from the start of what was read. */
export interface PlacedRecord extends FiledRecord {
  readonly file: string
  readonly row: number
  /** Its places in the other files that hold it. */
  readonly alsoAt?: ReadonlyArray<Position>
  readonly problems?: ReadonlyArray<Problem>
  /** There is nothing to decode: `problems` say all. With an error it is a rejected row, and without one no row. */
  readonly undecodable?: true
}

export interface Snapshot {
  readonly storage: Storage
  /** The data files that were found, or the one that the user named. */
  readonly files: ReadonlyArray<string>
  readonly lone: boolean
}

export interface Survey {
  /** Other files that `join` reads. */
  readonly joined?: ReadonlyArray<string>
  /** ZIP files that hold media under its own paths. */
  readonly archives?: ReadonlyArray<string>
  /** Small files that belong to the snapshot, and are carried along unread. */
  readonly attachments?: ReadonlyArray<string>
  readonly warnings?: ReadonlyArray<Problem & { readonly file: string }>
}

/** A way that rows are laid out. */
export interface Dialect {
  readonly name: string
  /** Raise it when the same record would decode differently, so that cached rows are read again. */
  readonly version: number
  /** A published dataset: it gives its name to the source, and its files lie in `data/` below the root. */
  readonly dataset?: boolean
  /** Its rows may name their own source, split and licence, and keep them. */
  readonly namesSources?: true
  /** The keys that `decode` understands, where a typed file's other columns are to be written back. */
  readonly keys?: ReadonlyArray<string>
  /** How the dataset's own tools take coordinates: in which `TOOL.ARGUMENT`, and on which image if a call names none. */
  readonly coordinates?: {
    readonly arguments: ReadonlyArray<string>
    readonly convention: Convention
    readonly rules: ReadonlyArray<ImageRule>
  }
  /** Asked of a file's first records. For a typed file the record has the right shape and empty values. */
  recognises(record: Readonly<Record<string, unknown>>): boolean
  /** It has no layout of its own, and finds what a row needs by the usual keys, or by a mapping's. */
  readonly isGeneral?: true
  /** The records within a record that are rows of their own. */
  nested?(record: SourceRecord): SourceRecord[]
  /** The id of the run that a record is a part of, with its nested ones. A holdout keeps all parts on one side. */
  runOf?(record: FiledRecord): string | undefined
  /** Throws `BadRow`. */
  decode(record: FiledRecord, mapping?: Mapping): Draft
  /** Finds the rest of a snapshot, and throws `FileError` if a part that it needs is absent. */
  survey?(snapshot: Snapshot): Promise<Survey>
  /** For rows that are spread over several files: reads them all as one unit. */
  join?(
    files: ReadonlyArray<string>,
    joined: ReadonlyArray<string>,
    read: (file: string) => AsyncIterable<SourceRecord>,
  ): AsyncIterable<PlacedRecord>
}
