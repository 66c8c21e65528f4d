import { createHash } from "node:crypto"
import type { Position } from "@trajmill/dialects/exporter"
import { FileError, fileError } from "@trajmill/io/errors"
import { splitLines } from "@trajmill/io/json/split"
import { contentPath } from "@trajmill/io/media/types"
import { childUri, displayUri } from "@trajmill/io/open/storages"
import { hashing } from "@trajmill/io/storage/hashing-source"
import { chunksOf } from "@trajmill/io/storage/reading"
import { type ByteSource, type Storage, withSource } from "@trajmill/io/storage/storage"
import { isInsidePath, type Manifest, type StoredFile } from "./manifest.ts"

/** A line of the row index. Rows are in the order that they had before they were split into partitions. */
export interface IndexedRow {
  readonly id: string
  readonly positions: ReadonlyArray<Position>
  /** A label's value, or a short hash for a larger field. */
  readonly fields: Readonly<Record<string, string | null>>
  /** Stands for the row as its raw source had it, and is what a mark records. Earlier releases wrote none. */
  readonly digest?: string
  /** For one of several rows that were made from one, the id that this had in its source. */
  readonly ancestor?: string
}

/** A line of the media index. */
export interface IndexedMedia {
  readonly sha256: string
  readonly mime: string
  readonly bytes: number
  /** Set when the name is not the usual one for its content. */
  readonly path?: string
  /** The archive that holds it, and where its bytes start there. */
  readonly archive?: string
  readonly offset?: number
}

export const pathOfIndexed = (item: IndexedMedia): string => item.path ?? contentPath(item)

export const damaged = (storage: Storage, path: string, problem: string) =>
  fileError(
    displayUri(childUri(storage.uri, path)),
    `${problem}. Run \`trajmill verify --repair\` on the dataset, then convert it again.`,
  )

async function hashOf(source: ByteSource) {
  const hash = createHash("sha256")
  for await (const chunk of chunksOf(source)) hash.update(chunk)
  return hash.digest("hex")
}

export const hashOfFile = (storage: Storage, path: string): Promise<string> => withSource(storage, path, hashOf)

/** A repair would discard a shard that was edited on purpose, so the way to read one comes first. */
function altered(storage: Storage, { path }: StoredFile): FileError {
  const problem = "does not match its checksum in the manifest"
  if (!path.startsWith("data/")) return damaged(storage, path, problem)
  const pattern = `${displayUri(childUri(storage.uri, "data"))}/**/*${path.slice(path.indexOf(".", path.lastIndexOf("/")))}`
  const edited = `If you edited it, give the pattern "${pattern}" as the source, which reads the shards as they are`
  return damaged(storage, path, `${problem}. ${edited}. If not, it is damaged`)
}

async function requirePresent(storage: Storage, { path }: StoredFile) {
  if (!(await storage.stat(path))) throw damaged(storage, path, "is missing")
}

export async function requireIntact(storage: Storage, file: StoredFile): Promise<void> {
  await requirePresent(storage, file)
  const sha256 = await withSource(storage, file.path, async (source) => source.sha256 ?? hashOf(source))
  if (sha256 !== file.sha256) throw altered(storage, file)
}

/** Checks a file with the bytes that `read` fetches. So nothing that it gives may be trusted before its end. */
export async function* checkedAsRead<A>(
  storage: Storage,
  file: StoredFile,
  read: (source: ByteSource) => AsyncIterable<A>,
): AsyncGenerator<A> {
  const source = hashing(await storage.open(file.path))
  try {
    let failure: FileError | undefined
    try {
      yield* read(source)
    } catch (cause) {
      if (!(cause instanceof FileError)) throw cause
      failure = cause
    }
    // Damage is the better explanation for what cannot be parsed.
    if ((await source.digest()) !== file.sha256) throw altered(storage, file)
    if (failure) throw failure
  } finally {
    await source.close()
  }
}

// On a network, an index up to this size waits in memory for its check, and is not fetched a second time.
const LARGEST_HELD_INDEX = 128 << 20

async function* intactChunksOf(storage: Storage, file: StoredFile): AsyncGenerator<Buffer> {
  if (storage.requestsAtOnce > 1 && file.bytes <= LARGEST_HELD_INDEX) {
    await requirePresent(storage, file)
    const chunks: Buffer[] = []
    for await (const chunk of checkedAsRead(storage, file, chunksOf)) chunks.push(chunk)
    return yield* chunks
  }
  await requireIntact(storage, file)
  const source = await storage.open(file.path)
  try {
    yield* chunksOf(source)
  } finally {
    await source.close()
  }
}

async function* linesOf<A>(storage: Storage, file: StoredFile): AsyncGenerator<A> {
  for await (const { records } of splitLines(intactChunksOf(storage, file))) {
    for (const { value, damage } of records) {
      if (damage) throw damaged(storage, file.path, "is not valid JSONL")
      yield value as A
    }
  }
}

export const indexedRows = (storage: Storage, manifest: Manifest) => linesOf<IndexedRow>(storage, manifest.index.rows)

export async function* indexedMedia(storage: Storage, manifest: Manifest): AsyncGenerator<IndexedMedia> {
  for await (const item of linesOf<IndexedMedia>(storage, manifest.index.media)) {
    const inside = isInsidePath(pathOfIndexed(item)) && (item.archive === undefined || isInsidePath(item.archive))
    if (!inside) throw damaged(storage, manifest.index.media.path, "names a path outside the dataset")
    yield item
  }
}
