import { fileError } from "@trajmill/io/errors"
import { type FileInfo, listFiles, type Storage } from "@trajmill/io/storage/storage"
import { childUri, displayUri } from "@trajmill/io/storage/storages"
import { compareText, groupBy } from "../collections.ts"

const DATA = /\.(jsonl?|ndjson|parquet|pq|arrow)(\.(gz|zst|xz|bz2))?$/i
const UNFINISHED = /\.(incomplete|part|partial|crdownload|download|aria2)$/i
const CLUTTER =
  /(^|\/)(\.|~\$|__MACOSX\/|(manifest|dataset_infos?|dataset_dict|state|package|tsconfig)\.json$|(rejects|warnings)\.jsonl$)/
const NUMBERED = /^(.*-)(\d+)(-of-)(\d+)/

export const nameIn = (storage: Storage, path: string): string => displayUri(childUri(storage.uri, path))

async function topFiles(storage: Storage) {
  const names = (await storage.children("")).filter((name) => !name.endsWith("/"))
  return Promise.all(names.map(async (path) => (await storage.stat(path)) ?? { path, size: 0, version: "" }))
}

/** A folder's data files: those below `data/`, or else those at its top. Throws if their names show a gap. */
export async function dataFilesOf(storage: Storage): Promise<FileInfo[]> {
  const wanted = (files: FileInfo[]) =>
    files.filter(({ path }) => DATA.test(path.replace(UNFINISHED, "")) && !CLUTTER.test(path))
  const below = wanted(await listFiles(storage, "data"))
  const files = below.length > 0 ? below : wanted(await topFiles(storage))

  const unfinished = files.find(({ path }) => UNFINISHED.test(path))
  if (unfinished) {
    throw fileError(
      nameIn(storage, unfinished.path),
      "is an unfinished download, so the snapshot is incomplete. Finish the download.",
    )
  }
  // `gzip -k` leaves the same rows twice.
  const paths = new Set(files.map(({ path }) => path))
  const distinct = files.filter(({ path }) => !(path.endsWith(".gz") && paths.has(path.slice(0, -3))))
  requireWholeSeries(storage, distinct)
  return distinct.sort((a, b) => compareText(a.path, b.path))
}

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
