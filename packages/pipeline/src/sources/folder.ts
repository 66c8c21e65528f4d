import type { Memo } from "@trajmill/engine/cache"
import { compareText } from "@trajmill/engine/collections"
import { mapAtOnce } from "@trajmill/io/storage/overlap"
import type { FileInfo, Storage } from "@trajmill/io/storage/storage"
import { type Recognised, recognise } from "@trajmill/media/recognise"
import type { Manifest } from "@trajmill/store/manifest"
import { dataFilesAmong, scanFolder } from "./data-files.ts"
import { type CardPattern, readCard } from "./dataset-card.ts"
import { splitsOfFiles } from "./file-splits.ts"
import { savedSplitsOf } from "./saved-datasets.ts"
import { splitInName } from "./split-names.ts"

/** What a source has to read. */
export interface SourceFiles {
  readonly recognised: ReadonlyArray<Recognised>
  /** Other files that may hold rows. */
  readonly passed: ReadonlyArray<string>
  /** By path, as far as the folder tells. */
  readonly splits: ReadonlyMap<string, string | undefined>
}

const isSettings = ({ dialect, hasOneRecord, path }: Recognised): boolean =>
  !dialect && hasOneRecord && /\.json$/i.test(path)

/** The folders at the top that are named after splits. */
async function splitFoldersOf(storage: Storage, known: ReadonlyArray<string>): Promise<string[]> {
  const folders = (await storage.children("")).filter((name) => name.endsWith("/")).map((name) => name.slice(0, -1))
  return folders.filter((name) => known.includes(name) || (!name.startsWith(".") && splitInName(name) !== undefined))
}

async function defaultFilesOf(card: ReadonlyArray<CardPattern>): Promise<string[]> {
  const lists = await Promise.all(card.filter(({ isDefault }) => isDefault).map((pattern) => pattern.list()))
  return [...new Set(lists.flat())]
}

/**
 * A folder's rows are below `data/`, or else at its top, or else in the folders of its splits. Its card can name more.
 * `manifest` is that of an export of ours, and `outputs` are the run's own.
 */
export async function examineFolder(
  storage: Storage,
  manifest: Manifest | undefined,
  outputs: ReadonlyArray<Storage>,
  memo: Memo,
): Promise<SourceFiles> {
  const recogniseAll = (files: ReadonlyArray<FileInfo>) =>
    mapAtOnce(storage, files, (file) => recognise(storage, file, memo))
  const card = manifest ? [] : await readCard(storage)
  const saved = await savedSplitsOf(storage)

  let scan = await scanFolder(storage, outputs)
  let recognised = await recogniseAll(scan.files)
  if (recognised.every(isSettings)) {
    const known = manifest?.shards.map(({ split }) => split) ?? saved
    const inSplits = await scanFolder(storage, outputs, await splitFoldersOf(storage, known))
    if (inSplits.files.some(({ path }) => path.includes("/"))) {
      scan = inSplits
      recognised = await recogniseAll(scan.files)
    }
  }
  // A published dataset knows its own files, and its card may list the same rows twice.
  if (!recognised.some(({ dialect }) => dialect?.dataset)) {
    const found = new Set(recognised.map(({ path }) => path))
    const listed = await dataFilesAmong(storage, await defaultFilesOf(card))
    const others = await recogniseAll(listed.filter(({ path }) => !found.has(path)))
    recognised = [...recognised, ...others].sort((a, b) => compareText(a.path, b.path))
  }

  const paths = new Set(recognised.map(({ path }) => path))
  const withRows = recognised.some(({ dialect }) => dialect)
    ? recognised.filter((file) => !isSettings(file))
    : recognised
  return {
    recognised,
    passed: scan.passed.filter((path) => !paths.has(path)),
    splits: splitsOfFiles(
      withRows.map(({ path }) => path),
      { card, saved },
    ),
  }
}
