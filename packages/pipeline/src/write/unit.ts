import type { ExportSettings } from "@trajmill/dialects/exporter"
import { type Address, FileDigest } from "@trajmill/engine/files"
import { FORMAT_NAMES } from "@trajmill/io/open/formats"
import { Columns } from "@trajmill/io/tables/columns"
import { Problem } from "@trajmill/model/finding"
import type { VisionRules } from "@trajmill/model/vision"
import * as Schema from "effect/Schema"

// What the two tasks that make a shard have in common: one renders rows, and one joins a large shard's parts.

const Settings = Schema.Struct({
  format: Schema.Literal(...FORMAT_NAMES),
  media: Schema.Literal("files", "embed", "pack", "reference"),
  mediaPrefix: Schema.String,
  frames: Schema.Literal("all", "targets", "none"),
  perStep: Schema.Boolean,
  literalTags: Schema.Literal("respell", "reject"),
  hasSplits: Schema.Boolean,
  sourceColumns: Columns,
  hasPairs: Schema.optional(Schema.Boolean),
  hasWeights: Schema.optional(Schema.Boolean),
  vision: Schema.optional(Schema.Any as Schema.Schema<VisionRules>),
  addedColumns: Schema.optional(Columns),
  ownColumns: Schema.optional(Schema.Struct({ trajectory: Schema.optional(Columns), task: Schema.optional(Columns) })),
}) satisfies Schema.Schema<ExportSettings>

export const ShardInput = Schema.Struct({
  exporter: Schema.String,
  exporterVersion: Schema.Number,
  table: Schema.String,
  settings: Settings,
  /** The folder or the file that it is for. Null for a preflight, which writes nothing. */
  path: Schema.NullOr(Schema.String),
  limit: Schema.Number,
  /** Stands for the rows, and for their values of `--columns`. */
  rows: Schema.String,
  isPart: Schema.Boolean,
})

export const ShardFile = Schema.Struct({
  ...FileDigest.fields,
  records: Schema.Number,
  /** The columns that only its records could tell. */
  found: Columns,
  /** What the table keeps beside each record, if anything. */
  beside: Schema.Array(Schema.Record({ key: Schema.String, value: Schema.Unknown })),
})
export type ShardFile = typeof ShardFile.Type

/** `rows` are the places in the shard of the rows that have it. */
const Change = Schema.Struct({
  code: Schema.String,
  detail: Schema.optional(Schema.String),
  rows: Schema.Array(Schema.Number),
})

export const ShardOutput = Schema.Struct({
  files: Schema.Array(ShardFile),
  rejected: Schema.Array(Schema.Struct({ row: Schema.Number, problem: Problem })),
  changes: Schema.Array(Change),
  keys: Schema.Array(Schema.Struct({ code: Schema.String, key: Schema.String, rows: Schema.Number })),
  unconverted: Schema.Array(Change),
})
export type ShardOutput = typeof ShardOutput.Type

/** A unit's files have a number after its name. */
export const numbered = (name: string, index: number): string => `${name}-${index}`

export const filesAt = (staged: Address | null, { files }: ShardOutput): Address[] =>
  staged ? files.map((_, index) => ({ ...staged, file: numbered(staged.file, index) })) : []
