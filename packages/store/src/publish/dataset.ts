import { usageError } from "@trajmill/engine/errors"
import { fileError } from "@trajmill/io/errors"
import { displayUri } from "@trajmill/io/open/storages"
import type { Outgoing } from "@trajmill/io/storage/hub/branch"
import { Lookup, mapAtOnce } from "@trajmill/io/storage/overlap"
import type { Storage } from "@trajmill/io/storage/storage"
import { damaged, hashOfFile, indexedMedia, pathOfIndexed } from "../indexes.ts"
import { CARD } from "../layout.ts"
import { MANIFEST, type Manifest, requireManifest, type StoredFile, storedFilesOf } from "../manifest.ts"
import { eachJournalEntry } from "../ownership.ts"

/** A dataset as it is to be published. A file that changes from here on fails its checksum, and is not sent. */
export interface Dataset {
  readonly storage: Storage
  readonly manifest: Manifest
  /** The manifest's own file and the covers, which describe the others. */
  readonly fronts: ReadonlyArray<Outgoing>
  readonly contents: ReadonlyArray<Outgoing>
}

export async function gatherDataset(storage: Storage): Promise<Dataset> {
  const name = displayUri(storage.uri)
  const version = (await storage.stat(MANIFEST))?.version
  const manifest = await requireManifest(storage)
  const localRoot = manifest.sources.flatMap(({ roots = [] }) => roots).find((root) => !root.includes("://"))
  if (localRoot !== undefined && manifest.media.distinct > 0) {
    const remedy = "Convert it with --media pack or --media embed."
    throw usageError(`${name} only refers to media in ${localRoot}, which no reader of the Hub has. ${remedy}`)
  }
  const outgoing = ({ path, bytes, sha256 }: StoredFile): Outgoing => ({
    storage,
    path,
    bytes,
    sha256,
    mismatch: () => damaged(storage, path, "does not match its checksum"),
  })
  const fronts = await mapAtOnce(storage, [MANIFEST, ...manifest.covers], async (path) => {
    const file = await storage.stat(path)
    if (!file) throw damaged(storage, path, "is missing")
    return outgoing({ path, bytes: file.size, sha256: await hashOfFile(storage, path) })
  })
  // A commit replaces the card after the manifest, so until it ends the two may not go together.
  let amidCommit = false
  await eachJournalEntry(storage, ({ path }) => (amidCommit ||= path === CARD))
  if (amidCommit || (await storage.stat(MANIFEST))?.version !== version)
    throw fileError(name, "is being replaced by a run. Let that run finish, or repeat it if it was killed.")

  const contents = new Map(storedFilesOf(manifest).map((file) => [file.path, outgoing(file)]))
  for await (const item of manifest.media.mode === "files" ? indexedMedia(storage, manifest) : []) {
    const path = pathOfIndexed(item)
    if (!item.archive) contents.set(path, outgoing({ ...item, path }))
  }
  return { storage, manifest, fronts, contents: [...contents.values()] }
}

/** Finds what would stop an upload halfway, as far as sizes tell. */
export async function requirePresent({ storage }: Dataset, files: ReadonlyArray<Outgoing>): Promise<void> {
  const lookup = new Lookup(storage)
  for (const { path, bytes, mismatch } of files) {
    const file = await lookup.stat(path)
    if (file?.size !== bytes) throw file ? mismatch() : damaged(storage, path, "is missing")
  }
}
