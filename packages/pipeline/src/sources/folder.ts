import type { Memo } from "@trajmill/engine/cache"
import { compareText } from "@trajmill/engine/collections"
import { unlessUnreadable } from "@trajmill/engine/errors"
import { mapAtOnce } from "@trajmill/io/storage/overlap"
import type { FileInfo, Storage } from "@trajmill/io/storage/storage"
import { type Recognised, recognise } from "@trajmill/media/recognise"
import type { Manifest } from "@trajmill/store/manifest"
import { DATA, dataFilesAmong, isData, OTHER_KINDS, scanFolder, TAR } from "./data-files.ts"
import { type CardPattern, readCard } from "./dataset-card.ts"
import { splitsOfFiles } from "./file-splits.ts"
import { type HarborTrials, harborTrialsOf } from "./harbor.ts"
import { requireFile } from "./own-output.ts"
import { savedSplitsOf } from "./saved-datasets.ts"
import { splitInName } from "./split-names.ts"

/** What a source has to read. */
export interface SourceFiles {
  readonly recognised: ReadonlyArray<Recognised>
  /** Other files that may hold rows. */
  readonly passed: ReadonlyArray<string>
  /** By path, as far as the folder tells. */
  readonly splits: ReadonlyMap<string, string | undefined>
  readonly hasMediaInOwnFolder?: boolean
  readonly harbor?: HarborTrials
}

type Scan = Pick<SourceFiles, "recognised" | "passed">

interface Examined {
  readonly storage: Storage
  readonly outputs: ReadonlyArray<Storage>
  readonly memo: Memo
  /** The splits that a manifest or `save_to_disk` names. */
  readonly splits: ReadonlyArray<string>
}

const recogniseAll = ({ storage, memo }: Examined, files: ReadonlyArray<FileInfo>): Promise<Recognised[]> =>
  mapAtOnce(storage, files, (file) => recognise(storage, file, memo))

const isSettings = ({ dialect, hasOneRecord, path }: Recognised): boolean =>
  !dialect && hasOneRecord && /\.json$/i.test(path)

/** The folders at the top that are named after splits. */
async function splitFoldersOf(storage: Storage, known: ReadonlyArray<string>): Promise<string[]> {
  const folders = (await storage.children("")).filter((name) => name.endsWith("/")).map((name) => name.slice(0, -1))
  return folders.filter((name) => known.includes(name) || (!name.startsWith(".") && splitInName(name) !== undefined))
}

const filesOf = async (patterns: ReadonlyArray<CardPattern>): Promise<string[]> => [
  ...new Set((await Promise.all(patterns.map((pattern) => pattern.list()))).flat()),
]

/** OneSearch-VL-SFT-110K has `image/image_llama_factory.json`, and the same for its other folders. */
async function namedAfterFolders(storage: Storage): Promise<string[]> {
  const folders = (await storage.children("")).filter((name) => name.endsWith("/"))
  return folders.map((folder) => `${folder}${folder.slice(0, -1)}_llama_factory.json`)
}

/** The files of one kind below `folders`, or else at the top. */
async function scanFor(kind: RegExp, folder: Examined, folders?: ReadonlyArray<string>): Promise<Scan> {
  const { files, passed } = await scanFolder(folder.storage, folder.outputs, folders, kind)
  return { recognised: await recogniseAll(folder, files), passed }
}

/** What was found in the usual places, or if that is no rows, what the folders of splits have. */
async function orInSplits(usual: Scan, kind: RegExp, folder: Examined): Promise<Scan> {
  if (!usual.recognised.every((file) => isSettings(file) || file.wrapper)) return usual
  const inSplits = await scanFor(kind, folder, await splitFoldersOf(folder.storage, folder.splits))
  return inSplits.recognised.some(({ path }) => path.includes("/")) ? inSplits : usual
}

/** Sheets, and then tars, if nothing but settings was found. Those give way only to rows of a known dialect. */
async function orOtherKinds(found: Scan, folder: Examined): Promise<Scan> {
  let best = found
  for (const kind of OTHER_KINDS) {
    const scan = async (): Promise<Scan> => orInSplits(await scanFor(kind, folder), kind, folder)
    if (best.recognised.length === 0) best = await scan()
    else if (best.recognised.every(isSettings)) {
      const other = await unlessUnreadable(scan)
      if (other?.recognised.some(({ dialect }) => dialect)) best = other
    }
  }
  return best
}

async function examineJob(folder: Examined): Promise<SourceFiles | undefined> {
  const { storage } = folder
  const harbor = await harborTrialsOf(storage)
  if (harbor.documents.length === 0) return undefined
  const files = await mapAtOnce(storage, harbor.documents, ({ path }) => requireFile(storage, path))
  return { recognised: await recogniseAll(folder, files), passed: [], splits: new Map(), harbor }
}

/** A dataset that has a folder for each of its configs, and no default. */
async function examineConfigs(folder: Examined, card: ReadonlyArray<CardPattern>): Promise<SourceFiles | undefined> {
  const { storage } = folder
  const files = await dataFilesAmong(storage, card.length > 0 ? await filesOf(card) : await namedAfterFolders(storage))
  if (files.length === 0) return undefined
  const paths = files.map(({ path }) => path)
  return {
    recognised: await recogniseAll(folder, files),
    passed: [],
    splits: splitsOfFiles(paths, { card, saved: [] }),
    hasMediaInOwnFolder: true,
  }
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
  const card = manifest ? [] : await readCard(storage)
  const saved = await savedSplitsOf(storage)
  const folder = { storage, outputs, memo, splits: manifest?.shards.map(({ split }) => split) ?? saved }
  const usual = await scanFor(manifest?.format === "tar" ? TAR : DATA, folder)
  // Before the folders of splits, since a trial's name may have such a word as "test".
  const job = usual.recognised.every(isSettings) && (await examineJob(folder))
  if (job) return job
  const scan = await orOtherKinds(await orInSplits(usual, DATA, folder), folder)

  let { recognised } = scan
  // A published dataset knows its own files, and its card may list the same rows twice.
  if (!recognised.some(({ dialect }) => dialect?.dataset)) {
    const listed = await dataFilesAmong(storage, await filesOf(card.filter(({ isDefault }) => isDefault)))
    // A sheet or a tar that the card does not list is none of its rows.
    const found = recognised.filter(({ path }) => listed.length === 0 || isData(path))
    const known = new Set(found.map(({ path }) => path))
    const others = await recogniseAll(
      folder,
      listed.filter(({ path }) => !known.has(path)),
    )
    recognised = [...found, ...others].sort((a, b) => compareText(a.path, b.path))
  }
  // A sheet beside a dataset's folders is likelier a summary of those.
  const hasRows = recognised.some((file) => file.dialect || (!isSettings(file) && isData(file.path)))
  const configs = !hasRows && !card.some(({ isDefault }) => isDefault) && (await examineConfigs(folder, card))
  if (configs) return configs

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
