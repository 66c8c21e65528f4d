import type { Memo } from "@trajmill/engine/cache"
import { fileError } from "@trajmill/io/errors"
import { childUri, nameOfUri, type Storages } from "@trajmill/io/open/storages"
import { mapAtOnce } from "@trajmill/io/storage/overlap"
import { listFiles, type Storage } from "@trajmill/io/storage/storage"
import { recognise } from "@trajmill/media/recognise"
import { dataFilesAmong, outputsAmong } from "./data-files.ts"
import { splitsOfFiles } from "./file-splits.ts"
import type { SourceFiles } from "./folder.ts"

/** A pattern such as `*.traj` says itself which files hold rows. */
const NAMES_EXTENSION = /\.\w+$/
const ANY_FILE = /./

/** A source that is given as a pattern. `storage` is the folder before its first wildcard. */
export interface Glob {
  readonly storage: Storage
  readonly name: string
  readonly typed: string
  matches(path: string): boolean
}

/** Undefined for an address without wildcards. */
export async function parseGlob(storages: Storages, typed: string): Promise<Glob | undefined> {
  const wildcard = typed.search(/[*?[{]/)
  if (wildcard === -1) return undefined
  const start = typed.lastIndexOf("/", wildcard) + 1
  const storage = await storages.open(await storages.resolve(typed.slice(0, start) || "."))
  const { default: picomatch } = await import("picomatch")
  const isMatch = picomatch(typed.slice(start), { noextglob: true, nonegate: true })
  return { storage, name: nameOfUri(storage.uri) ?? "source", typed, matches: (path) => isMatch(path) }
}

/** The data files that a pattern matches, apart from those in outputs of trajmill. */
export async function examineGlob(
  { storage, typed, matches }: Glob,
  outputs: ReadonlyArray<Storage>,
  memo: Memo,
): Promise<SourceFiles> {
  const listed = await listFiles(storage, "")
  const datasets = await outputsAmong(storage, listed)
  const paths: string[] = []
  for (const { path } of listed) {
    if (!matches(path) || datasets.some((folder) => path.startsWith(folder))) continue
    const isWritten = await Promise.all(outputs.map((output) => output.holds(childUri(storage.uri, path))))
    if (!isWritten.includes(true)) paths.push(path)
  }
  const files = await dataFilesAmong(storage, paths, NAMES_EXTENSION.test(typed) ? [ANY_FILE] : [])
  if (files.length === 0) throw fileError(typed, "is no file or folder, and as a pattern matches no data file.")
  const found = files.map(({ path }) => path)
  return {
    recognised: await mapAtOnce(storage, files, (file) => recognise(storage, file, memo)),
    passed: [],
    hasMediaInOwnFolder: true,
    splits: splitsOfFiles(found, { card: [], saved: [] }),
  }
}
