import { unlessUnreadable } from "@trajmill/engine/errors"
import { type JournalEntry, journalFiles } from "@trajmill/io/storage/journal"
import { mapAtOnce } from "@trajmill/io/storage/overlap"
import type { Storage } from "@trajmill/io/storage/storage"
import { hashOfFile, indexedMedia, pathOfIndexed } from "./indexes.ts"
import { EARLY_JOURNAL, hashInName, PUBLISHED, WORK } from "./layout.ts"
import { type Manifest, storedFilesOf } from "./manifest.ts"
import { eachEntry, readPaths } from "./path-lists.ts"

// A file is ours only if the manifest, its media index, the journal or the list of what was published names it.

type Visit = (entry: JournalEntry) => void

/** Visits the files of a dataset. Says whether its media index could be read. */
async function eachFileOf(storage: Storage, manifest: Manifest, visit: Visit): Promise<boolean> {
  for (const path of [...storedFilesOf(manifest).map(({ path }) => path), ...manifest.covers]) visit({ path })
  if (manifest.media.mode !== "files") return true
  const whole = await unlessUnreadable(async () => {
    for await (const item of indexedMedia(storage, manifest)) if (!item.archive) visit({ path: pathOfIndexed(item) })
    return true
  })
  return whole ?? false
}

/** Visits what unfinished runs may have left. */
export async function eachJournalEntry(storage: Storage, visit: Visit): Promise<void> {
  for (const path of await readPaths(storage, EARLY_JOURNAL)) visit({ path })
  await mapAtOnce(storage, await journalFiles(storage), (file) => eachEntry(storage, file, visit))
}

export const clearJournal = async (storage: Storage): Promise<void> =>
  storage.remove([EARLY_JOURNAL, ...(await journalFiles(storage))])

async function eachPublished(storage: Storage, manifest: Manifest | undefined, visit: Visit) {
  const entries: JournalEntry[] = []
  if (await storage.stat(PUBLISHED)) await eachEntry(storage, PUBLISHED, (entry) => entries.push(entry))
  // If it lists the dataset that is here, it proves as much as that one's manifest, damaged files included.
  const isCurrent = entries.some(({ path }) => path === manifest?.index.media.path)
  for (const entry of entries) visit(isCurrent ? { path: entry.path } : entry)
}

export interface OwnFiles {
  /** Those that were asked about. Some may not exist. */
  readonly paths: ReadonlySet<string>
  /** The dataset's media index is lost, so more of its files may be here than can be named. */
  readonly incomplete: boolean
}

/** The files that are provably ours, of those that `matter`. */
export async function findOwnFiles(
  storage: Storage,
  manifest: Manifest | undefined,
  matter: (path: string) => boolean,
): Promise<OwnFiles> {
  const paths = new Set<string>()
  const ifUnchanged: JournalEntry[] = []
  const visit: Visit = (entry) => {
    if (!matter(entry.path)) return
    if (entry.bytes !== undefined) ifUnchanged.push(entry)
    else paths.add(entry.path)
  }
  const whole = manifest !== undefined && (await eachFileOf(storage, manifest, visit))
  if (!whole) await eachPublished(storage, manifest, visit)
  await eachJournalEntry(storage, visit)
  await mapAtOnce(storage, ifUnchanged, async ({ path, bytes, sha256 }) => {
    if (paths.has(path) || (await storage.stat(path))?.size !== bytes) return
    if (sha256 === undefined || (await hashOfFile(storage, path)) === sha256) paths.add(path)
  })
  return { paths, incomplete: manifest !== undefined && !whole }
}

/** Removes the media that unfinished runs stored by hash, but for what the dataset in that place uses. */
export async function discardNewMedia(storage: Storage, manifest?: Manifest): Promise<void> {
  const media = new Set<string>()
  let amidCommit = false
  await eachJournalEntry(storage, ({ path }) => {
    if (hashInName(path)) media.add(path)
    else amidCommit ||= !path.startsWith(`${WORK}/`)
  })
  if (media.size === 0) return
  if (manifest && !(await eachFileOf(storage, manifest, ({ path }) => media.delete(path)))) return
  await storage.remove([...media])
  if (!amidCommit) await clearJournal(storage)
}
