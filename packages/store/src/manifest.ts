import { fileError } from "@trajmill/io/errors"
import { isObject } from "@trajmill/io/json/values"
import { childUri, displayUri } from "@trajmill/io/open/storages"
import { readAll, type Storage } from "@trajmill/io/storage/storage"
import { Columns } from "@trajmill/io/tables/columns"
import * as Either from "effect/Either"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import { PUBLISHED } from "./layout.ts"

export const MANIFEST = "manifest.json"
export const FORMAT_VERSION = 2

/** Format 2 added pairs. A dataset without one stays in format 1, which older releases read too. */
export const formatVersionFor = (hasPairs: boolean | undefined): number => (hasPairs ? FORMAT_VERSION : 1)
export const GENERATOR = "trajmill"

const Counts = Schema.Record({ key: Schema.String, value: Schema.Int })

export const isInsidePath = (path: string): boolean =>
  !/[\\\0]/.test(path) && path.split("/").every((name) => name !== "" && name !== "." && name !== "..")

/** A manifest can come from anywhere, and what it names gets read and removed. */
export const InsidePath = Schema.String.pipe(Schema.filter((path) => isInsidePath(path) || "leaves the dataset"))

const StoredFile = Schema.Struct({ path: InsidePath, bytes: Schema.Int, sha256: Schema.String })
export type StoredFile = typeof StoredFile.Type

const RowCounts = Schema.Struct({
  read: Schema.Int,
  written: Schema.Int,
  rejected: Schema.Int,
  filtered: Schema.Int,
  /** The rows that came of splitting others, if any: read + added = written + rejected + filtered + merged. */
  added: Schema.optional(Schema.Int),
  /** The rows that became part of another, if any. */
  merged: Schema.optional(Schema.Int),
  /** The extra copies that a mix made, if any. They are not among `written`. */
  repeated: Schema.optional(Schema.Int),
})
export type RowCounts = typeof RowCounts.Type

const Source = Schema.Struct({
  name: Schema.String,
  dialect: Schema.String,
  revision: Schema.optional(Schema.String),
  rows: RowCounts,
  /** Written rows by licence, with "unknown" for none. */
  licences: Counts,
  /** The keys that were taken for something that their names do not say, each with what that is. */
  takenKeys: Schema.optional(Schema.Record({ key: Schema.String, value: Schema.String })),
  /** The mapping or the script that `--read` gave it. */
  read: Schema.optional(Schema.Unknown),
  /** The types of a typed source's unknown columns. */
  columns: Schema.optional(Columns),
  attachments: Schema.Array(Schema.Struct({ name: InsidePath, ...StoredFile.fields })),
  /** Only when media is referenced: where the source lay, and the archives in the first of those folders. */
  roots: Schema.optional(Schema.Array(Schema.String)),
  archives: Schema.optional(Schema.Array(InsidePath)),
})
export type ManifestSource = typeof Source.Type

const Shard = Schema.Struct({ ...StoredFile.fields, rows: Schema.Int, partition: Schema.String, split: Schema.String })
export type Shard = typeof Shard.Type

/** What one step of `--transform` did to the rows that it was given. */
const StepTotals = Schema.Struct({
  step: Schema.String,
  rows: Schema.Int,
  changed: Schema.Int,
  filtered: Schema.Int,
  rejected: Schema.Int,
  added: Schema.optional(Schema.Int),
  merged: Schema.optional(Schema.Int),
  /** Rows by what the step remarked on. */
  notes: Schema.optional(Counts),
})
export type StepTotals = typeof StepTotals.Type

export const Manifest = Schema.Struct({
  formatVersion: Schema.Int,
  generator: Schema.String,
  target: Schema.String,
  format: Schema.String,
  /** The options that decide what the dataset holds. */
  options: Schema.Record({ key: Schema.String, value: Schema.Unknown }),
  rows: RowCounts,
  /** Set if the row index gives some row an `ancestor`. */
  hasMadeRows: Schema.optional(Schema.Literal(true)),
  sources: Schema.Array(Source),
  /** Findings by code, filtered rows by reason, and rows changed for the target by kind of change. */
  findings: Counts,
  filtered: Counts,
  changes: Counts,
  /** For the kinds of change that concern keys: rows by key. */
  changedKeys: Schema.optional(Schema.Record({ key: Schema.String, value: Counts })),
  steps: Schema.optional(Schema.Array(StepTotals)),
  /** What the options that choose rows came to, such as the real shares of a holdout. */
  selection: Schema.optional(Schema.Unknown),
  media: Schema.Struct({
    mode: Schema.String,
    /** Whether media keeps its original paths, as in a dataset's own layout. */
    named: Schema.Boolean,
    references: Schema.Int,
    referencedBytes: Schema.Int,
    distinct: Schema.Int,
    distinctBytes: Schema.Int,
    savedBytes: Schema.Int,
  }),
  /** The columns of each kind of record. */
  tables: Schema.Record({ key: Schema.String, value: Columns }),
  shards: Schema.Array(Shard),
  archives: Schema.Array(StoredFile),
  index: Schema.Struct({ rows: StoredFile, media: StoredFile, summary: StoredFile }),
  /** Small files with fixed names that carry no checksum, such as the card. */
  covers: Schema.Array(InsidePath),
})
export type Manifest = typeof Manifest.Type

/** The files that a manifest vouches for with a checksum. Loose media is in the media index. */
export const storedFilesOf = (manifest: Manifest): StoredFile[] => [
  ...manifest.shards,
  ...manifest.archives,
  manifest.index.rows,
  manifest.index.media,
  manifest.index.summary,
  ...manifest.sources.flatMap((source) => source.attachments),
]

/** Undefined if there is none, or if the file is some other program's. Throws for ours if it is damaged or too new. */
export async function readManifest(storage: Storage, path = MANIFEST): Promise<Manifest | undefined> {
  if (!(await storage.stat(path))) return undefined
  const text = (await readAll(storage, path)).toString().trim()
  if (!/"generator"\s*:\s*"trajmill/.test(text)) return undefined
  const name = displayUri(childUri(storage.uri, path))
  const value: unknown = Either.getOrUndefined(Either.try(() => JSON.parse(text)))
  if (isObject(value) && Number(value.formatVersion) > FORMAT_VERSION) {
    const versions = `format version ${Number(value.formatVersion)}, and this trajmill reads up to version ${FORMAT_VERSION}`
    throw fileError(name, `the dataset has the newer ${versions}. Upgrade trajmill.`)
  }
  const decoded = Schema.decodeUnknownEither(Manifest)(value)
  if (Either.isRight(decoded)) return decoded.right
  const [issue] = ParseResult.ArrayFormatter.formatErrorSync(decoded.left)
  const detail =
    value === undefined ? "it is not valid JSON" : `${issue?.path.join(".")}: ${issue?.message.slice(0, 200)}`
  // Without that list, nothing would show that the files here are ours to replace.
  const remedy = (await storage.stat(PUBLISHED))
    ? "Remove it and convert again."
    : "Convert again into an empty folder."
  throw fileError(name, `is damaged (${detail}). ${remedy}`)
}

export async function requireManifest(storage: Storage): Promise<Manifest> {
  const manifest = await readManifest(storage)
  if (manifest) return manifest
  throw fileError(
    displayUri(storage.uri),
    `is not a trajmill dataset: it has no ${MANIFEST} of trajmill's. Did its run finish?`,
  )
}
