import type { ExportSettings, Position, RowLabels } from "@trajmill/dialects/exporter"
import type { Damage } from "@trajmill/io/errors"
import type { Look } from "@trajmill/io/media/look"
import type { MediaCheck } from "@trajmill/io/media/probe"
import type { Slice } from "@trajmill/io/records/container"
import type { WrittenFile } from "@trajmill/io/storage/writing"
import type { Columns } from "@trajmill/io/tables/columns"
import type { TableRecord } from "@trajmill/io/tables/format"
import type { ZipEntry } from "@trajmill/io/zip/directory"
import type { Problem } from "@trajmill/model/finding"
import type { MediaLocation, Trajectory } from "@trajmill/model/trajectory"
import type { InputFile } from "../plan/inputs.ts"
import type { DataFile } from "../plan/source-plan.ts"
import type { RowPointer } from "./fragment.ts"
import type { Measures } from "./measures.ts"
import type { JoinedKeys } from "./path-runs.ts"

// A unit is a description of work, and running it twice is harmless. Units and their results are plain JSON,
// so they can go to a thread, to another machine, or into the cache.

/** Raise one when the same unit would give another result, so that cached results are dropped. */
export const STAGE_VERSIONS = { rows: 7, directory: 2, media: 2, shard: 4, pack: 1, texts: 1, pictures: 2 } as const

/** A file in some storage. */
export interface Address {
  readonly uri: string
  readonly file: string
}

/** Where a media item's bytes are: a whole file, a ZIP entry, a part of a pack, or the media that a row holds. */
export interface Origin extends Address {
  /** Of a whole file of a source, as the run found it. */
  readonly version?: string
  readonly entry?: ZipEntry
  readonly range?: { readonly offset: number; readonly length: number }
  readonly cell?: { readonly dialect: string; readonly row: number; readonly index: number }
}

export type Probed = readonly [
  sha256: string,
  mimeIndex: number,
  bytes: number,
  width: number | null,
  height: number | null,
  frames: number | null,
  fps: number | null,
  rotated: 0 | 1,
]
export type Inspected = Probed | { readonly code: Damage["code"]; readonly message: string }

export const isProbed = (inspected: Inspected): inspected is Probed => Array.isArray(inspected)

/** A row's use of media: a path, something that a canonical row promises, or bytes that the row held. */
export type MediaKey =
  | string
  | { readonly storedAt: string | MediaLocation; readonly sha256: string; readonly path: string | null }
  | { readonly held: Inspected; readonly sha256?: string; readonly path: string | null }

/** The small description of a valid row on which the steps that see all rows work. */
export interface RowKey extends Measures, Pick<Trajectory, "kind" | "domain" | "modality" | "dialect" | "licence"> {
  /** In its unit's fragment. */
  readonly offset: number
  readonly length: number
  /** About the bytes that the row takes in a shard, without media. */
  readonly weight: number
  /** Short hashes of the messages, the tools, the targets and all else, joined. */
  readonly digests: string
  readonly media: JoinedKeys
  /** A letter for each media item: i image, v video file, f frame of a video file, t such a frame that is a target. */
  readonly kinds: string
  readonly preview: string
  readonly videos?: RowLabels["videos"]
  /** The rate that the video's file must have, with as many frames as the row lists. */
  readonly videoFps?: number
}

export interface ReadRow {
  readonly file: string
  /** From the start of the unit. */
  readonly row: number
  readonly line?: number
  readonly alsoAt?: ReadonlyArray<Position>
  readonly id: string | null
  readonly source?: string
  readonly problems?: ReadonlyArray<Problem>
  /** With neither a key nor an error, this is no row: it only carries a warning. */
  readonly key?: RowKey
}

/** A unit that learns something new from files. It fails if one of them has changed since the run found it. */
interface Reads {
  readonly inputs: ReadonlyArray<InputFile>
}

export interface RowsUnit extends Reads {
  readonly type: "rows"
  readonly uri: string
  readonly files: ReadonlyArray<DataFile>
  readonly joined: ReadonlyArray<DataFile>
  /** Of the only file. Null when the dialect joins whole files. */
  readonly slice: Slice | null
  readonly check: MediaCheck
  /** The storage in which to keep media that rows hold. */
  readonly stash: string | null
  readonly fragment: Address
}

export interface DirectoryUnit extends Address, Reads {
  readonly type: "directory"
}

export interface MediaUnit extends Reads {
  readonly type: "media"
  readonly origins: ReadonlyArray<Origin>
  readonly check: MediaCheck
  readonly stash: string | null
}

export interface ShardUnit {
  readonly type: "shard"
  readonly target: string
  readonly table: string
  readonly settings: ExportSettings
  /** A file of `RowOrder` lines. */
  readonly orders: Address
  /** Files are written to this with a number after it. Null for a preflight, which writes nothing. */
  readonly staged: Address | null
  /** Another file is begun where one would pass this. */
  readonly limit: number
}

export interface WantedMedia {
  readonly path: string
  readonly sha256: string
  /** Places to try, in order. */
  readonly origins: ReadonlyArray<Origin>
}

export interface CopyUnit {
  readonly type: "copy"
  readonly to: string
  readonly items: ReadonlyArray<WantedMedia>
}

export interface PackUnit {
  readonly type: "pack"
  readonly staged: Address
  readonly items: ReadonlyArray<WantedMedia>
}

export interface HashUnit {
  readonly type: "hash"
  readonly uri: string
  readonly files: ReadonlyArray<string>
}

export interface TokenizerFile extends Address {
  readonly sha256: string
}

export interface TokensUnit {
  readonly type: "tokens"
  readonly tokenizer: TokenizerFile
  readonly rows: ReadonlyArray<RowPointer>
}

export interface ConversationsUnit {
  readonly type: "conversations"
  readonly rows: ReadonlyArray<RowPointer>
}

export interface PicturesUnit {
  readonly type: "pictures"
  readonly items: ReadonlyArray<Omit<WantedMedia, "path">>
}

export interface Change {
  /** The row's place in the shard's orders. */
  readonly row: number
  readonly code: string
  readonly detail?: string
}

export interface ShardFile extends WrittenFile {
  readonly records: number
  /** The columns that only its records could tell. */
  readonly found: Columns
  /** What the table keeps beside each record, if anything. */
  readonly beside: ReadonlyArray<TableRecord>
}

export interface Results {
  readonly rows: { readonly rows: ReadonlyArray<ReadRow>; readonly lines: number; readonly fragment: WrittenFile }
  /** For each entry, five numbers: offset, stored size, size, CRC and method. */
  readonly directory: { readonly names: ReadonlyArray<string>; readonly numbers: ReadonlyArray<number> }
  readonly media: ReadonlyArray<Inspected>
  readonly shard: {
    readonly files: ReadonlyArray<ShardFile>
    readonly rejected: ReadonlyArray<{ readonly row: number; readonly problem: Problem }>
    readonly changes: ReadonlyArray<Change>
    readonly unconverted: ReadonlyArray<Change>
  }
  readonly tokens: ReadonlyArray<number>
  readonly conversations: ReadonlyArray<string>
  readonly pictures: ReadonlyArray<Look>
  readonly copy: null
  /** Null for a file that cannot be read. */
  readonly hash: ReadonlyArray<string | null>
  readonly pack: WrittenFile & { readonly offsets: ReadonlyArray<number> }
}

export type Unit =
  | RowsUnit
  | DirectoryUnit
  | MediaUnit
  | ShardUnit
  | CopyUnit
  | PackUnit
  | HashUnit
  | TokensUnit
  | ConversationsUnit
  | PicturesUnit
export type ResultOf<U extends Unit> = Results[U["type"]]
