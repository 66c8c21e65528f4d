import type { FormatName } from "@trajmill/io/open/formats"
import type { Columns } from "@trajmill/io/tables/columns"
import type { TableRecord } from "@trajmill/io/tables/format"
import type { Trainer } from "@trajmill/model/families/family"
import type { Kind, Media, Trajectory } from "@trajmill/model/trajectory"
import type { VisionRules } from "@trajmill/model/vision"

export type MediaMode = "files" | "embed" | "pack" | "reference"
export type FrameChoice = "all" | "targets" | "none"

/** The options that can change what a target writes. They are part of each shard's cache key. */
export interface ExportSettings {
  readonly format: FormatName
  readonly media: MediaMode
  /** Put before each media path, ending in "/". Empty when paths are relative to the dataset. */
  readonly mediaPrefix: string
  /** Frames that this leaves out are already gone from the rows that a target gets. */
  readonly frames: FrameChoice
  readonly perStep: boolean
  readonly literalTags: "respell" | "reject"
  /** Whether rows have a `split`, from a holdout. */
  readonly hasSplits: boolean
  /** The unknown columns of the sources that are Parquet or Arrow, with their types. */
  readonly sourceColumns: Columns
  /** Whether some row gives a turn a share of the loss that is neither all nor none. */
  readonly hasWeights?: boolean
  /** Whether some row is a pair. */
  readonly hasPairs?: boolean
  /** The model and its limits, for a target that writes rows in a model's own way. */
  readonly vision?: VisionRules
  /** For each kind of row that brings columns of its own, the types that all such rows turned out to have. */
  readonly ownColumns?: Partial<Record<Kind, Columns>>
  /** The types of what `--columns` adds. */
  readonly addedColumns?: Columns
}

export interface RenderContext {
  readonly settings: ExportSettings
  readonly split: string | null
  /** Where the trainer finds an item that is stored as a file. */
  pathOf(media: Media): string
  bytesOf(media: Media): Promise<Uint8Array>
  /** Records that the row was changed for this target. `code` is stable and counted; `detail` is for the preflight, and `keys` for the summary. */
  changed(code: string, detail: string, keys?: ReadonlyArray<string>): void
}

/** Something that a trainer would get wrong. `code` is stable and counted. */
export interface Harm {
  readonly code: string
  readonly detail: string
}

/** One schema of records, and how a row becomes them. */
export interface Table {
  columns(settings: ExportSettings): Columns
  /** Throws `BadRow` when the target cannot hold the row. */
  render(row: Trajectory, context: RenderContext): Promise<ReadonlyArray<TableRecord>> | ReadonlyArray<TableRecord>
  /** What `companions` and `usage` need of each record, such as what the target forbids in it. */
  beside?(record: TableRecord): TableRecord
  /**
   * For a reader that takes a file's types from its first bytes: how many it reads. A record that keeps a key beside it
   * which none before it had then begins another file, if it would come after them.
   */
  typingBytes?(settings: ExportSettings): number | undefined
}

/** A row's place in a source file, from 1. */
export interface Position {
  readonly file: string
  readonly row: number
}

/** What is known of a row before its media is read. */
export interface RowLabels extends Pick<Trajectory, "kind" | "domain" | "modality" | "dialect"> {
  readonly positions: ReadonlyArray<Position>
  /** See `videoFormOf`. */
  readonly videos?: "files" | "frames" | "both"
  /** See `frameRateOf`. */
  readonly frameRate?: number
  readonly traits?: ReadonlyArray<Trait>
}

/** What a row's unknown keys and spelling say that an export must know beforehand. */
export type Trait =
  | "unwanted"
  | "weights"
  | "masked-turns"
  | "masked-parts"
  | "all-masked"
  | "long-sides"
  | "task-columns"
  | "training-columns"
  | "conventions"
  | "absolute-paths"
  | "absolute-paths-in-columns"

/** Columns that a trainer reads, and whose names and types only the rows can tell. */
export interface OwnColumns {
  /** Without a row that has this, the table's usual columns do. */
  readonly trait: Trait
  /** Each as JSON. They replace the usual columns of their names. */
  of(row: Trajectory, context: RenderContext): Map<string, string>
}

export interface Placement {
  /** A key of the target's `tables`. */
  readonly table: string
  /** A fixed path in the output. Without one, the row goes to the shards of its partition. */
  readonly file?: string
  /** Sorts the rows of a fixed file. Without it they keep the run's order. */
  readonly order?: number
  /** For a trainer that times all lists of frames at one rate. Each rate gets its own partition. */
  readonly frameRate?: number
}

/** Why a target has no use for a row. */
export interface Unused {
  /** A stable code. */
  readonly filtered: string
  /** What a user who wants such rows can do. The run says it once. */
  readonly remedy?: string
}

/** A folder of shards, or a fixed file: one config of the dataset card. */
export interface PartitionSummary {
  /** The config's name. */
  readonly name: string
  readonly table: string
  readonly split: string
  readonly frameRate?: number
  /** Relative to the dataset. */
  readonly folder: string
  readonly files: ReadonlyArray<string>
  readonly rows: number
  /** The columns that only the records could tell. */
  readonly found: Columns
  /** For each file, what its table keeps beside each record. */
  readonly beside: ReadonlyArray<ReadonlyArray<TableRecord>>
}

/** The model that an export is for. It decides the token counts, the `model` scale and the card. */
export interface ModelProfile {
  readonly vision: VisionRules
  /** Its name on the Hub. */
  readonly checkpoint: string
  /** A limit on a row's tokens that the export's rows stay within, if it has one. */
  readonly length?: number
}

export interface ExportSummary {
  readonly profile: ModelProfile
  readonly settings: ExportSettings
  readonly partitions: ReadonlyArray<PartitionSummary>
}

export interface PythonCode {
  readonly expression: string
  /** Whole statements. */
  readonly imports?: ReadonlyArray<string>
}

/** Something that `--to` can name. */
export interface Exporter {
  readonly name: string
  /** Raise it when the same row would render differently, so that cached shards are written again. */
  readonly version: number
  /**
   * Set by a format whose rows go straight to a model. One with a `name` takes only the families that have a setup
   * for it.
   */
  readonly trainer?: { readonly name?: Trainer }
  /** Its records are a trainer's rows, which `--columns` may add to. */
  readonly takesColumns?: true
  /** The first of each is the default. */
  readonly formats: readonly [FormatName, ...FormatName[]]
  readonly mediaModes: readonly [MediaMode, ...MediaMode[]]
  /** When there are several, each has its own folder in a partition, named by its key. */
  readonly tables: Readonly<Record<string, Table>>
  /** Why the target cannot load these settings, naming some that work. */
  objection?(settings: ExportSettings): string | undefined
  place(row: RowLabels, settings: ExportSettings): ReadonlyArray<Placement> | Unused
  readonly ownColumns?: Partial<Record<Kind, OwnColumns>>
  /** People edit its shards, so one that differs from its manifest is their work, and not damage to mend. */
  readonly isEditable?: true
  /** Set by a dataset's own layout, which keeps media under its original paths and takes one source. */
  readonly layout?: {
    /** The folders that hold its own files, apart from `data` and `metadata`. No media path may lead into them. */
    readonly reserved?: ReadonlyArray<string>
    /** The archives that hold a row's media, as a path without number or extension. Without it, media is loose. */
    archiveOf?(row: RowLabels): string
  }
  /** Files beside the shards, by path. One that grows with the rows comes in pieces, since a string has a limit. */
  companions?(summary: ExportSummary): Readonly<Record<string, string | Iterable<string>>>
  /** Markdown for the dataset card: how to load or train on the export. */
  usage(summary: ExportSummary): string
  /**
   * For a published card: lists the images of a record `row`, as paths, as bytes with `embed`, or as hashes with
   * `pack`, unless `datasets` has decoded them. A target that has them all in its column `images` needs none.
   */
  imagesInPython?(form: MediaMode | "decoded"): PythonCode
  /**
   * What this trainer would get wrong if it were given the row as its source wrote it, with no conversion.
   * `row.dialect` and the spellings say how that was.
   */
  unconverted?(row: Trajectory): ReadonlyArray<Harm>
}
