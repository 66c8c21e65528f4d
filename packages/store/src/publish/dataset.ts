import { hash } from "node:crypto"
import { usageError } from "@trajmill/engine/errors"
import { fileError } from "@trajmill/io/errors"
import { displayUri } from "@trajmill/io/open/storages"
import type { Outgoing } from "@trajmill/io/storage/hub/branch"
import { Lookup, mapAtOnce } from "@trajmill/io/storage/overlap"
import { readAll, type Storage } from "@trajmill/io/storage/storage"
import { damaged, hashOfFile, indexedMedia, pathOfIndexed } from "../indexes.ts"
import { CARD } from "../layout.ts"
import { MANIFEST, type Manifest, requireManifest, type StoredFile, storedFilesOf } from "../manifest.ts"
import { eachJournalEntry } from "../ownership.ts"
import { publishedCard } from "./card/card.ts"
import { defaultConfigOf, headerOf } from "./card/header.ts"
import type { Repository } from "./card/repository.ts"

/** A dataset as it is to be published. A file that changes from here on fails its checksum, and is not sent. */
export interface Dataset {
  readonly storage: Storage
  readonly manifest: Manifest
  /** The manifest's own file and the covers, which describe the others. */
  readonly fronts: ReadonlyArray<Outgoing>
  readonly contents: ReadonlyArray<Outgoing>
  readonly hasImages: boolean
  readonly hasVideos: boolean
  /** The card has several configs, and none is loaded unless it is named. */
  readonly lacksDefaultConfig: boolean
}

function fromText(path: string, text: string): Outgoing {
  const content = Buffer.from(text)
  const read = async (offset: number, length: number): Promise<Buffer> => content.subarray(offset, offset + length)
  return {
    path,
    bytes: content.length,
    sha256: hash("sha256", content),
    open: async () => ({ name: path, size: content.length, requestCost: 0, read, close: async () => {} }),
    mismatch: () => new Error(`${path} has changed in memory`),
  }
}

export async function gatherDataset(storage: Storage, place: Repository): Promise<Dataset> {
  const name = displayUri(storage.uri)
  const version = (await storage.stat(MANIFEST))?.version
  const manifest = await requireManifest(storage)
  const localRoot = manifest.sources.flatMap(({ roots = [] }) => roots).find((root) => !root.includes("://"))
  if (localRoot !== undefined && manifest.media.distinct > 0) {
    const remedy = "Convert it with --media pack or --media embed."
    throw usageError(`${name} only refers to media in ${localRoot}, which no reader of the Hub has. ${remedy}`)
  }
  const outgoing = ({ path, bytes, sha256 }: StoredFile): Outgoing => ({
    path,
    bytes,
    sha256,
    open: () => storage.open(path),
    mismatch: () => damaged(storage, path, "does not match its checksum"),
  })
  if (!(await storage.stat(CARD))) throw damaged(storage, CARD, "is missing")
  const card = publishedCard((await readAll(storage, CARD)).toString(), manifest, place)
  const fronts = await mapAtOnce(storage, [MANIFEST, ...manifest.covers], async (path) => {
    if (path === CARD) return fromText(path, card)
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
  const header = headerOf(card)
  const lacksDefaultConfig = header !== undefined && header.configs.length > 1 && !defaultConfigOf(header)
  let hasImages = false
  // A list of frames is a video too, which only the card's tags tell.
  let hasVideos = header?.tags?.includes("video") ?? false
  for await (const item of indexedMedia(storage, manifest)) {
    hasImages ||= item.mime.startsWith("image/")
    hasVideos ||= item.mime.startsWith("video/")
    const path = pathOfIndexed(item)
    if (manifest.media.mode === "files" && !item.archive) contents.set(path, outgoing({ ...item, path }))
  }
  return { storage, manifest, fronts, contents: [...contents.values()], hasImages, hasVideos, lacksDefaultConfig }
}

/** Finds what would stop an upload halfway, as far as sizes tell. */
export async function requirePresent({ storage, fronts }: Dataset, files: ReadonlyArray<Outgoing>): Promise<void> {
  const lookup = new Lookup(storage)
  // The fronts have just been read.
  for (const { path, bytes, mismatch } of files.filter((file) => !fronts.includes(file))) {
    const file = await lookup.stat(path)
    if (file?.size !== bytes) throw file ? mismatch() : damaged(storage, path, "is missing")
  }
}
