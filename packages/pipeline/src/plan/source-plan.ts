import type { ContainerName } from "@trajmill/io/open/containers"
import type { FileInfo } from "@trajmill/io/storage/storage"
import type { Columns } from "@trajmill/io/tables/columns"
import type { Problem } from "@trajmill/model/finding"
import type { Manifest } from "../dataset/manifest.ts"

export interface DataFile extends FileInfo {
  readonly container: ContainerName
  readonly dialect: string
  /** The hash that a manifest gives the file. */
  readonly sha256?: string
  /** The side of a holdout that a manifest gives the file's rows. */
  readonly split?: string
}

/** Where the paths of some rows are looked up: first in the archives, then below each root. */
export interface MediaSpace {
  /** URIs. The archives lie below the first. */
  readonly roots: ReadonlyArray<string>
  readonly archives: ReadonlyArray<FileInfo>
}

/** The rows of one name. Only our own output holds several in one place. */
export interface NamedSource {
  readonly name: string
  readonly dialect: string
  readonly revision?: string
  readonly columns?: Columns
  /** `name` is the file's path in its snapshot, and `path` is where it lies now. */
  readonly attachments: ReadonlyArray<{ readonly name: string; readonly uri: string; readonly path: string }>
  readonly media: MediaSpace
}

/** What one SOURCE turned out to be. */
export interface SourcePlan {
  readonly name: string
  readonly uri: string
  readonly files: ReadonlyArray<DataFile>
  readonly joined: ReadonlyArray<DataFile>
  readonly sources: ReadonlyArray<NamedSource>
  readonly warnings: ReadonlyArray<Problem & { readonly file: string }>
  /** Set for a canonical dataset. */
  readonly manifest?: Manifest
}
