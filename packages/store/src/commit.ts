import { posix } from "node:path"
import { fileError } from "@trajmill/io/errors"
import { addToJournal, type JournalEntry, journalFiles } from "@trajmill/io/storage/journal"
import { TEMPORARY } from "@trajmill/io/storage/local"
import { Lookup, mapAtOnce } from "@trajmill/io/storage/overlap"
import { listFiles, readAll, removeTree, type Storage } from "@trajmill/io/storage/storage"
import { writeMeasured } from "@trajmill/io/storage/writing"
import { hashOfFile } from "./indexes.ts"
import { FILTERED, isContentNamed, PUBLISHED, REJECTS, STAGED, UNTRUSTED_FILES, WORK } from "./layout.ts"
import { MANIFEST, type Manifest, type StoredFile, storedFilesOf } from "./manifest.ts"
import { notOurs, type Output, requireNoLinks } from "./output.ts"
import { clearJournal, findOwnFiles } from "./ownership.ts"

/** A file of the new dataset, and where it waits unless it is in its place already. */
export interface Product extends StoredFile {
  readonly staged: string
}

export interface Publication {
  readonly manifest: Manifest
  /** Only those that are not in their places yet. */
  readonly arrivals: ReadonlyArray<Product>
  /** Each of the manifest's covers. */
  readonly covers: ReadonlyArray<Product>
  /** Media under its original paths. */
  readonly looseMedia: ReadonlyArray<StoredFile>
  /** Whether a path is that of media which the dataset stores by hash. */
  usesMedia(path: string): boolean
}

/** What a commit will do, found while nothing has been touched. */
export interface CommitPlan {
  readonly manifest: Manifest
  /** All the dataset's files but the media that is named by hash. */
  readonly files: ReadonlyArray<JournalEntry>
  readonly beforeManifest: ReadonlyArray<Product>
  /** Covers that take the place of the previous dataset's. */
  readonly afterManifest: ReadonlyArray<Product>
  /** Files with fixed names cannot lie side by side, so before one of those is replaced the manifest is withdrawn. */
  readonly withdraws: boolean
  /** Our own files that are replaced or removed. */
  readonly displaced: ReadonlyArray<JournalEntry>
  readonly stale: ReadonlyArray<string>
}

const entryOf = ({ path, bytes, sha256 }: JournalEntry): JournalEntry =>
  isContentNamed(path) ? { path } : { path, bytes, sha256 }

const isInPlace = async (storage: Storage, { path, bytes, sha256 }: Product) =>
  (await storage.stat(path))?.size === bytes && (await hashOfFile(storage, path)) === sha256

/** The products whose names are taken. Throws if a link, a folder or a file that cannot be replaced is in the way. */
async function findOccupied(storage: Storage, products: Iterable<Product>) {
  const occupied = new Map<string, Product>()
  const lookup = new Lookup(storage)
  const listings = new Map<string, Set<string>>()
  const namesIn = async (folder: string) => {
    const known = listings.get(folder)
    if (known) return known
    if (folder !== ".") {
      await requireNoLinks(storage, [folder])
      if ((await namesIn(posix.dirname(folder))).has(posix.basename(folder))) throw notOurs(storage, folder)
    }
    const names = new Set(await storage.children(folder === "." ? "" : folder))
    listings.set(folder, names)
    return names
  }
  for (const product of products) {
    const names = await namesIn(posix.dirname(product.path))
    const name = posix.basename(product.path)
    if (names.has(`${name}/`)) throw notOurs(storage, `${product.path}/`)
    // Only a listing shows a link to nothing, and only `stat` a name that differs in case on a disk that ignores it.
    if (names.has(name) || (await lookup.stat(product.path))) occupied.set(product.path, product)
  }
  return occupied
}

/** Throws `UsageError` if the dataset would take the place of anything that is not ours. */
export async function planCommit({ storage, previous }: Output, publication: Publication): Promise<CommitPlan> {
  const { manifest, arrivals, covers, looseMedia } = publication
  const files = [...storedFilesOf(manifest), ...covers, ...looseMedia].map(entryOf)
  const kept = new Set(files.map(({ path }) => path))
  const isStale = (path: string) => !kept.has(path) && !publication.usesMedia(path)

  const due = new Set(arrivals)
  for (const cover of covers) if (!(await isInPlace(storage, cover))) due.add(cover)
  const occupied = await findOccupied(storage, due)

  const own = await findOwnFiles(storage, previous, (path) => occupied.has(path) || isStale(path))
  for (const [path, product] of occupied) {
    if (own.paths.has(path)) continue
    if (!(own.incomplete && (await isInPlace(storage, product)))) throw notOurs(storage, path)
    due.delete(product)
    occupied.delete(path)
  }
  const afterManifest = covers.filter(({ path }) => occupied.has(path))
  const beforeManifest = [...due].filter((product) => !afterManifest.includes(product))
  const withdraws = beforeManifest.some(({ path }) => occupied.has(path) && !isContentNamed(path))
  const displaced: JournalEntry[] = []
  const lookup = new Lookup(storage)
  // They may be damaged, so they are entered as they are now.
  for (const path of own.paths)
    displaced.push(isContentNamed(path) ? { path } : { path, bytes: (await lookup.stat(path))?.size ?? 0 })
  return { manifest, files, beforeManifest, afterManifest, withdraws, displaced, stale: [...own.paths].filter(isStale) }
}

const overtaken = ({ name }: Output) =>
  fileError(name, `another run replaced ${MANIFEST} in the meantime, so this one published nothing.`)

async function moveIn(storage: Storage, products: ReadonlyArray<Product>) {
  await mapAtOnce(storage, products, ({ staged, path }) => storage.move(staged, path))
}

const pathsOf = (products: ReadonlyArray<Product>) => products.map(({ path }) => path)

/** Publishes a dataset. Until the manifest is replaced the previous dataset is whole, and from then on the new one is. */
export async function commit(output: Output, plan: CommitPlan): Promise<void> {
  const { storage } = output
  const { beforeManifest, afterManifest, displaced } = plan
  const manifest = Buffer.from(`${JSON.stringify(plan.manifest, null, 2)}\n`)
  const isPublished = async () => (await storage.stat(MANIFEST)) && manifest.equals(await readAll(storage, MANIFEST))
  const arrivals = [...beforeManifest, ...afterManifest]
  if (arrivals.length > 0 || !(await isPublished())) {
    // Once the manifest is gone, only the journal shows whose these files are.
    await addToJournal(storage, [...displaced, ...plan.files])
    await storage.flush(async () => [...(await journalFiles(storage)), ...arrivals.map(({ staged }) => staged)])
    let { version } = output
    if (plan.withdraws) {
      if ((await storage.stat(MANIFEST))?.version !== version) throw overtaken(output)
      await storage.remove([MANIFEST])
      await storage.flush(() => [MANIFEST])
      version = undefined
    }
    await moveIn(storage, beforeManifest)
    await storage.flush(() => pathsOf(beforeManifest))
    if (!(await isPublished()) && !(await storage.replace(MANIFEST, manifest, version))) throw overtaken(output)
    await moveIn(storage, afterManifest)
    await storage.flush(() => [MANIFEST, ...pathsOf(afterManifest)])
  } else if (plan.stale.length > 0) {
    // The run that wrote the manifest was killed, perhaps before its flush.
    await storage.flush(() => [MANIFEST])
  }
  await sweep(storage, plan)
}

/** Removes what is ours and no longer named, and only then the proof that it was ours. */
async function sweep(storage: Storage, { stale, files }: CommitPlan) {
  if (stale.length > 0) {
    await storage.remove(stale)
    await storage.flush(() => stale)
  }
  await writeMeasured(storage, PUBLISHED, async (sink) => {
    for (const entry of files) await sink.write(`${JSON.stringify(entry)}\n`)
  })
  await clearJournal(storage)
  await storage.remove([UNTRUSTED_FILES, `${WORK}/${REJECTS}`, `${WORK}/${FILTERED}`])
  await removeTree(storage, STAGED)
  await removeTree(storage, TEMPORARY)
}

/** Files among the shards that the dataset does not name. Whoever lists `data/` would read them. */
export async function straysInData(storage: Storage, named: Iterable<string>): Promise<string[]> {
  const known = new Set(named)
  return (await listFiles(storage, "data"))
    .map(({ path }) => path)
    .filter((path) => !known.has(path) && !/\/\./.test(path))
}
