import { dialectNamed } from "@trajmill/dialects/registry/dialects"
import { usageError } from "@trajmill/engine/errors"
import { FileVersion } from "@trajmill/engine/files"
import type { InputFile } from "@trajmill/engine/input-files"
import type { ContainerName } from "@trajmill/io/open/containers"
import type { Columns } from "@trajmill/io/tables/columns"
import type { MediaSpace } from "@trajmill/media/finder"
import { type Problem, quote } from "@trajmill/model/finding"
import type { Manifest } from "@trajmill/store/manifest"
import type { SourceFile } from "@trajmill/store/source-files"
import * as Schema from "effect/Schema"
import { didYouMean } from "../values/values.ts"
import type { Reader } from "./readers.ts"

export const DataFile = Schema.Struct({
  ...FileVersion.fields,
  container: Schema.String as Schema.Schema<ContainerName>,
  /** If its rows lie under a key, the container in which it is one record. */
  whole: Schema.optional(Schema.String as Schema.Schema<ContainerName>),
  dialect: Schema.String,
  /** The hash that a manifest gives the file. */
  sha256: Schema.optional(Schema.String),
  /** The split that a manifest, a card or its path gives the file's rows. */
  split: Schema.optional(Schema.String),
  /** A manifest of ours gave it that split. */
  isListed: Schema.optional(Schema.Boolean),
  /** An export of ours wrote it with `--per-step`. */
  hasSteps: Schema.optional(Schema.Boolean),
  /** For a file of one record, the media files that are named after it. */
  beside: Schema.optional(Schema.Array(Schema.String)),
  /** The keys that its folder or its wrapper gives each of its records, as a JSON object. */
  facts: Schema.optional(Schema.String),
})
export type DataFile = typeof DataFile.Type

/** The rows of one name. Our own output and a file of plain rows can hold several in one place. */
export interface NamedSource {
  readonly name: string
  readonly dialect: string
  readonly revision?: string
  readonly columns?: Columns
  /** `name` is the file's path in its snapshot, and `path` is where it lies now. */
  readonly attachments: ReadonlyArray<{ readonly name: string; readonly uri: string; readonly path: string }>
  readonly media: MediaSpace
  /** Its mapping has `split: null`. */
  readonly discardsSplits?: boolean
}

/** What one SOURCE turned out to be. */
export interface SourcePlan {
  readonly name: string
  readonly uri: string
  readonly files: ReadonlyArray<DataFile>
  readonly joined: ReadonlyArray<DataFile>
  readonly sources: ReadonlyArray<NamedSource>
  readonly warnings: ReadonlyArray<Problem & { readonly file: string }>
  readonly reader?: Reader
  /** Its files are from several datasets, so each one's own folder is the first place for its media. */
  readonly hasMediaInOwnFolder?: boolean
  /** Set for a canonical dataset. */
  readonly manifest?: Manifest
  /** Set for any other export of ours, if its index says which rows were made from one. */
  readonly withMadeRows?: { readonly uri: string; readonly manifest: Manifest }
}

/** The data files and archives of sources. Their rows name the rest. */
export const inputFilesOf = (plans: ReadonlyArray<SourcePlan>): InputFile[] =>
  plans.flatMap(({ uri, files, joined, sources }) => [
    ...[...files, ...joined].map((file) => ({ uri, file })),
    ...[...new Set(sources.map(({ media }) => media))].flatMap(({ roots, archives }) =>
      archives.map((file) => ({ uri: roots[0] as string, file })),
    ),
  ])

export const sourceFilesOf = (plans: ReadonlyArray<SourcePlan>): SourceFile[] =>
  plans.flatMap(({ uri, sources, files, joined }) =>
    sources.flatMap(({ name }) =>
      [...files, ...joined].map(({ path, version }) => ({ source: name, uri, file: path, version })),
    ),
  )

/** Whether the names of its sources show only when its rows are read. */
export const rowsNameSources = ({ files }: SourcePlan): boolean =>
  files.some(({ dialect }) => dialectNamed(dialect).namesSources)

/** Throws `UsageError` if an option names a source that there is not. */
export function requireSourceNames(flag: string, byName: object | undefined, names: ReadonlyArray<string>): void {
  const stray = Object.keys(byName ?? {}).find((name) => !names.includes(name))
  if (stray === undefined) return
  throw usageError(`${flag} names ${quote(stray)}, but the sources are ${names.join(", ")}.${didYouMean(stray, names)}`)
}

interface Naming {
  readonly name: string
  readonly sources: ReadonlyArray<{ readonly name: string }>
  /** Its rows keep their source names, so it cannot be given one. */
  readonly isConverted: boolean
}

/** Throws `UsageError` if two rows could have one id. */
export function requireDistinctNames(given: ReadonlyArray<Naming>): void {
  const all = given.flatMap((one) => one.sources.map(({ name }) => ({ name, one })))
  const twice = all.find(({ name }, at) => all.findIndex((other) => other.name === name) !== at)?.name
  if (twice === undefined) return
  const converted = all.filter(({ name, one }) => name === twice && one.isConverted).map(({ one }) => one.name)
  const remedy =
    converted.length > 1
      ? `${converted.join(" and ")} are trajmill datasets, whose rows keep their source names. Use one at a time, compare them with trajmill diff, or convert one again from its source under another name.`
      : converted.length === 1
        ? `${converted[0]} is a trajmill dataset, so give the other another name, as NAME=PATH.`
        : "Give one another name, as NAME=PATH."
  throw usageError(`Two sources are named ${quote(twice)}. ${remedy}`)
}
