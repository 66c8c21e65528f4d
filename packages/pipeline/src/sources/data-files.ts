import { compareText, groupBy } from "@trajmill/engine/collections"
import { fileError } from "@trajmill/io/errors"
import { childUri, displayUri } from "@trajmill/io/open/storages"
import { mapAtOnce } from "@trajmill/io/storage/overlap"
import { type FileInfo, listFiles, type Storage } from "@trajmill/io/storage/storage"
import { WORK } from "@trajmill/store/layout"
import { MANIFEST, readManifest } from "@trajmill/store/manifest"
import { withoutUnsaved } from "./saved-datasets.ts"

const PACKED = /\.(gz|gzip|zstd?|xz|bz2|lz4|zip|7z)$/i
export const DATA = /\.(jsonl?|ndjson|parquet|pq|arrows?|feather|ipc)$/i
const SHEET = /\.[ct]sv$/i
export const TAR = /\.(tar|tgz)$/i
/** Beside the usual files, a sheet is likelier to hold scores, and a tar images. So each counts only without those before it. */
export const OTHER_KINDS = [SHEET, TAR] as const
// Such as `chart.jsonl.1` from wget, or a table in a format that is not read.
const NEARLY_DATA = /\.(jsonl?|ndjson|parquet|arrow)[^/]+$|\.(csv|tsv|xlsx|avro|orc)$/i
const UNFINISHED = /\.(incomplete|part|partial|crdownload|download|aria2|filepart)$/i
// `datasets` leaves a `cache-*.arrow` beside its rows for each `map`, `filter` or `shuffle`.
export const CLUTTER =
  /(^|\/)(\.|~\$|__MACOSX\/|(manifest|dataset_infos?|dataset_dict|state|package|tsconfig)\.json$|(rejects|warnings)\.jsonl$|cache-[0-9a-f]{16}[^/]*\.arrow$)/
const NUMBERED = /^(.*-)(\d+)(-of-)(\d+)/

export const nameIn = (storage: Storage, path: string): string => displayUri(childUri(storage.uri, path))

/** The folders in which trajmill has written, each with "/" after it. */
export async function outputsAmong(storage: Storage, files: ReadonlyArray<FileInfo>) {
  const folders = new Set<string>()
  for (const { path } of files) {
    const work = path.indexOf(`/${WORK}/`)
    if (work >= 0) folders.add(path.slice(0, work + 1))
    else if (path.endsWith(`/${MANIFEST}`) && (await readManifest(storage, path)))
      folders.add(path.slice(0, -MANIFEST.length))
  }
  return [...folders]
}

export const isData = (path: string, kind: RegExp = DATA): boolean =>
  kind.test(path.replace(UNFINISHED, "").replace(PACKED, "")) && !CLUTTER.test(path)

/** The files that hold a source's rows once each, in order. Throws if their names show a gap. */
async function wholeAndDistinct(storage: Storage, found: ReadonlyArray<FileInfo>): Promise<FileInfo[]> {
  const unfinished = found.find(({ path }) => UNFINISHED.test(path))
  if (unfinished) {
    throw fileError(
      nameIn(storage, unfinished.path),
      "is an unfinished download, so the snapshot is incomplete. Finish the download.",
    )
  }
  const files = await withoutUnsaved(storage, found)
  // `gzip -k` leaves the same rows twice.
  const paths = new Set(files.map(({ path }) => path))
  const distinct = files.filter(({ path }) => !(PACKED.test(path) && paths.has(path.replace(PACKED, ""))))
  requireWholeSeries(storage, distinct)
  return distinct.sort((a, b) => compareText(a.path, b.path))
}

/** The data files that there are among some paths. Throws if their names show a gap. */
export async function dataFilesAmong(
  storage: Storage,
  paths: ReadonlyArray<string>,
  lastKinds: ReadonlyArray<RegExp> = [],
): Promise<FileInfo[]> {
  const ofKinds = [DATA, ...OTHER_KINDS, ...lastKinds].map((kind) => paths.filter((path) => isData(path, kind)))
  const files = await mapAtOnce(storage, ofKinds.find((some) => some.length > 0) ?? [], (path) => storage.stat(path))
  return wholeAndDistinct(
    storage,
    files.filter((file) => file !== undefined),
  )
}

/**
 * A folder's data files: those below `folders`, or else those at its top. `passed` are others that may hold rows, and
 * the datasets below `folders`, but for the run's own `outputs`. Throws if the names show a gap.
 */
export async function scanFolder(
  storage: Storage,
  outputs: ReadonlyArray<Storage> = [],
  folders: ReadonlyArray<string> = ["data"],
  kind: RegExp = DATA,
): Promise<{ files: FileInfo[]; passed: string[] }> {
  const listed = (await Promise.all(folders.map((folder) => listFiles(storage, folder)))).flat()
  const nested = await outputsAmong(storage, listed)
  const inFolders = listed.filter(({ path }) => !nested.some((folder) => path.startsWith(folder)))
  const top = (await storage.children("")).filter((name) => !name.endsWith("/"))
  const below = inFolders.filter(({ path }) => isData(path, kind))
  const found =
    below.length > 0
      ? below
      : await mapAtOnce(
          storage,
          top.filter((path) => isData(path, kind)),
          async (path) => (await storage.stat(path)) ?? { path, size: 0, version: "" },
        )
  const files = await wholeAndDistinct(storage, found)

  const paths = new Set(files.map(({ path }) => path))
  const isRead = (path: string) => paths.has(path) || paths.has(path.replace(PACKED, ""))
  const passed = [...top, ...inFolders.map(({ path }) => path)].filter(
    (path) => !isRead(path) && (isData(path) || isData(path, kind) || (NEARLY_DATA.test(path) && !CLUTTER.test(path))),
  )
  for (const folder of nested) {
    const isOwn = await Promise.all(outputs.map((output) => output.holds(childUri(storage.uri, folder.slice(0, -1)))))
    // A first run cannot warn of its output, and every run must give the same bytes.
    if (!isOwn.includes(true)) passed.push(folder)
  }
  return { files, passed }
}

export const dataFilesOf = async (storage: Storage): Promise<FileInfo[]> => (await scanFolder(storage)).files

/** Files named like `train-00003-of-00041` say how many of them there are. */
function requireWholeSeries(storage: Storage, files: ReadonlyArray<FileInfo>) {
  const numbered = files.flatMap(({ path }) => {
    const [, prefix = "", number = "", of = "", total = ""] = NUMBERED.exec(path) ?? []
    return number ? [{ prefix, number, suffix: of + total, total: Number(total) }] : []
  })
  for (const series of groupBy(numbered, ({ prefix, suffix }) => prefix + suffix).values()) {
    const [{ prefix, number, suffix, total }] = series as [(typeof series)[0]]
    const present = new Set(series.map((file) => Number(file.number)))
    if (present.size >= total) continue
    let absent = present.has(total) ? 1 : 0
    while (present.has(absent)) absent++
    const name = nameIn(storage, `${prefix}${String(absent).padStart(number.length, "0")}${suffix}`)
    const remedy = "Finish the download, or name a single file as the source."
    throw fileError(
      name,
      `is missing, so the snapshot is incomplete: it has ${present.size} of ${total} files. ${remedy}`,
    )
  }
}
