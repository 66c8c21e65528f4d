import { posix } from "node:path"
import { flat } from "@trajmill/dialects/chat/dialects"
import type { Dialect } from "@trajmill/dialects/dialect"
import { MISREADINGS } from "@trajmill/dialects/mapping"
import { unlessUnreadable } from "@trajmill/engine/errors"
import { fileError } from "@trajmill/io/errors"
import { VISUAL_EXTENSIONS } from "@trajmill/io/media/file-names"
import type { Storages } from "@trajmill/io/open/storages"
import { childUri, displayUri } from "@trajmill/io/open/storages"
import { mapAtOnce } from "@trajmill/io/storage/overlap"
import type { FileInfo, Storage } from "@trajmill/io/storage/storage"
import { listFiles, withSource } from "@trajmill/io/storage/storage"
import { recognise } from "@trajmill/media/recognise"
import { MANIFEST } from "@trajmill/store/manifest"
import { CLUTTER, dataFilesOf, nameIn } from "../sources/data-files.ts"
import { locateSource, planSources } from "../sources/plan.ts"
import type { SourcePlan } from "../sources/source-plan.ts"

/** What a benchmark consists of. */
export interface BenchmarkPlan {
  readonly name: string
  readonly uri: string
  readonly sources: ReadonlyArray<SourcePlan>
  /** Pictures, and ZIP archives of them, that count whether or not a row names them. */
  readonly files: ReadonlyArray<FileInfo>
  /** Data files that are not read, and that hold no images. */
  readonly unread: ReadonlyArray<string>
}

/** HEIC is not read, and counts so that the run says so. */
export const MEDIA_FILE = new RegExp(`\\.(?:${VISUAL_EXTENSIONS}|heic)$`, "i")
export const ARCHIVE = /\.zip$/i
const ROWS = /\.(jsonl?|ndjson)(\.gz)?$|\.(parquet|pq|arrows?|feather|ipc|tsv)$/i
const TABLE = /\.(csv|txt|xml|ya?ml)$/i
const OPAQUE =
  /\.(tar|tgz|gz|zst|xz|bz2|7z|rar|z\d\d|pkl|pickle|pth?|h5|hdf5|np[yz]|l?mdb|tfrecords?|avro|orc|xlsx?|pdf|sqlite|db|bin|part|incomplete)$|\.(jsonl?|parquet|arrow|tsv|zip|tar)[^/]+$/i
const HOLDS_BASE64 = /iVBORw0KGgo|\/9j\/|data:image/
const HEAD_BYTES = 1 << 16
const MEDIA_ROOTS = 20

const isConversation = (dialect: Dialect | undefined) => dialect !== undefined && dialect !== flat

async function holdsConversations(storage: Storage) {
  for (const file of await dataFilesOf(storage))
    if (isConversation((await unlessUnreadable(() => recognise(storage, file)))?.dialect)) return true
  return (await storage.stat(MANIFEST)) !== undefined && (await storage.children("index")).length > 0
}

/** The data files among some that are not read. One that may hold images stops the run, as rows could match it unseen. */
async function unreadAmong(storage: Storage, paths: ReadonlyArray<string>, matchesImages: boolean) {
  const unread: string[] = []
  for (const path of paths) {
    const isText = TABLE.test(path) || /\.(jsonl?|ndjson|tsv)$/i.test(path)
    if (!isText && !OPAQUE.test(path) && !ROWS.test(path)) continue
    const head =
      isText && (await withSource(storage, path, (source) => source.read(0, Math.min(source.size, HEAD_BYTES))))
    if (matchesImages && (!head || HOLDS_BASE64.test(head.toString("latin1")))) {
      const remedy =
        "Unpack it or save it as Parquet, move it out of the folder, or name the benchmark's files one by one."
      throw fileError(nameIn(storage, path), `is not read, and may hold images of the benchmark. ${remedy}`)
    }
    if (!/\.(txt|ya?ml)$/i.test(path)) unread.push(path)
  }
  return unread
}

/** Rows with any keys, in files anywhere below a folder, as lmms-eval and VLMEvalKit keep them. */
async function planOwnLayout(
  storage: Storage,
  name: string,
  all: ReadonlyArray<FileInfo>,
  matchesImages: boolean,
): Promise<BenchmarkPlan> {
  const { uri } = storage
  const files = all.filter(({ path }) => MEDIA_FILE.test(path) || ARCHIVE.test(path))
  const examined = await mapAtOnce(
    storage,
    all.filter(({ path }) => ROWS.test(path) || all.length === 1).filter((file) => !files.includes(file)),
    (file) => recognise(storage, file),
  )
  const rows = examined.filter(({ isComparable }) => isComparable)
  // What was opened, and has neither a question nor media, holds no images.
  const empty = examined.filter((file) => !file.isComparable && !file.damaged).map(({ path }) => path)
  const seen = new Set([...[...files, ...rows].map(({ path }) => path), ...empty])
  const unread = [
    ...empty,
    ...(await unreadAmong(
      storage,
      all.map(({ path }) => path).filter((path) => !seen.has(path)),
      matchesImages,
    )),
  ]
  if (files.length + rows.length === 0)
    throw fileError(displayUri(uri), "holds neither images nor rows to match against.")

  // Rows often name a picture without its folder.
  const folders = new Set(
    [...rows, ...files].flatMap(({ path }) =>
      [path.split("/")[0] as string, posix.dirname(path)].filter((folder) => folder !== path && folder !== "."),
    ),
  )
  const roots = [uri, ...[...folders].slice(0, MEDIA_ROOTS).map((folder) => childUri(uri, folder))]
  const dialect = "benchmark"
  const source: SourcePlan = {
    name,
    uri,
    joined: [],
    warnings: [],
    files: rows.map(({ path, size, version, changed, container }) => ({
      path,
      size,
      version,
      changed,
      container,
      dialect,
    })),
    sources: [{ name, dialect, attachments: [], media: { roots, archives: [] } }],
  }
  return { name, uri, files, unread, sources: rows.length > 0 ? [source] : [] }
}

export async function planBenchmark(storages: Storages, typed: string, matchesImages: boolean): Promise<BenchmarkPlan> {
  const found = await locateSource(storages, typed)
  if (found) {
    const { storage, name, file } = found
    const isFiles = file && (MEDIA_FILE.test(file.path) || ARCHIVE.test(file.path))
    const isSource = file
      ? !isFiles && isConversation((await recognise(storage, file)).dialect)
      : await holdsConversations(storage)
    if (!isSource) {
      const all = file ? [file] : (await listFiles(storage, "")).filter(({ path }) => !CLUTTER.test(path))
      return planOwnLayout(storage, name, all, matchesImages)
    }
  }
  const planned = await planSources(storages, { sources: [typed] })
  // A row that could not be trained on as it stands still has a question and images to match.
  const sources = planned.map((plan) => ({ ...plan, reader: { mapping: { accept: MISREADINGS } } }))
  const { name, uri, warnings } = sources[0] as SourcePlan
  const skipped = warnings
    .filter(({ code, file }) => code === "file-skipped" && !file.endsWith("/"))
    .map(({ file }) => file)
  return { name, uri, sources, files: [], unread: await unreadAmong(await storages.open(uri), skipped, matchesImages) }
}
