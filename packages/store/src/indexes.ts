import { createHash } from "node:crypto"
import type { Position } from "@trajmill/dialects/exporter"
import { fileError } from "@trajmill/io/errors"
import { splitLines } from "@trajmill/io/json/split"
import { contentPath } from "@trajmill/io/media/types"
import { childUri, displayUri } from "@trajmill/io/open/storages"
import { chunksOf } from "@trajmill/io/storage/reading"
import { type Storage, withSource } from "@trajmill/io/storage/storage"
import { isInsidePath, type Manifest, type StoredFile } from "./manifest.ts"

/** A line of the row index. Rows are in the order that they had before they were split into partitions. */
export interface IndexedRow {
  readonly id: string
  readonly positions: ReadonlyArray<Position>
  /** A label's value, or a short hash for a larger field. */
  readonly fields: Readonly<Record<string, string | null>>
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

export const hashOfFile = (storage: Storage, path: string): Promise<string> =>
  withSource(storage, path, async (source) => {
    const hash = createHash("sha256")
    for await (const chunk of chunksOf(source)) hash.update(chunk)
    return hash.digest("hex")
  })

export async function requireIntact(storage: Storage, file: StoredFile): Promise<void> {
  if (!(await storage.stat(file.path))) throw damaged(storage, file.path, "is missing")
  if ((await hashOfFile(storage, file.path)) !== file.sha256)
    throw damaged(storage, file.path, "does not match its checksum in the manifest")
}

async function* linesOf<A>(storage: Storage, file: StoredFile): AsyncGenerator<A> {
  await requireIntact(storage, file)
  const source = await storage.open(file.path)
  try {
    for await (const { records } of splitLines(chunksOf(source))) {
      for (const { value, damage } of records) {
        if (damage) throw damaged(storage, file.path, "is not valid JSONL")
        yield value as A
      }
    }
  } finally {
    await source.close()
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
