import type { FileInfo } from "@trajmill/io/storage/storage"
import * as Schema from "effect/Schema"

// How a unit names files.

/** A file in some storage. */
export const Address = Schema.Struct({ uri: Schema.String, file: Schema.String })
export type Address = typeof Address.Type

export const FileVersion = Schema.Struct({
  path: Schema.String,
  size: Schema.Number,
  version: Schema.String,
  changed: Schema.optional(Schema.Number),
  isLinked: Schema.optional(Schema.Boolean),
}) satisfies Schema.Schema<FileInfo>

/** A storage that is given files under their hashes. */
export const ContentStore = Schema.Struct({
  uri: Schema.String,
  link: Schema.optional(Schema.Literal("copy", "clone", "hard")),
})
export type ContentStore = typeof ContentStore.Type

export const FileDigest = Schema.Struct({ bytes: Schema.Number, sha256: Schema.String })
export type FileDigest = typeof FileDigest.Type
