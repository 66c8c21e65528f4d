import { fileError } from "@trajmill/io/errors"
import { TEMPORARY } from "@trajmill/io/storage/local"
import { forEachAtOnce, Lookup } from "@trajmill/io/storage/overlap"
import { listFiles, readAll, writeAll } from "@trajmill/io/storage/storage"
import { indexedMedia } from "../dataset/indexes.ts"
import { MANIFEST, type Manifest, type StoredFile, storedFilesOf } from "../dataset/manifest.ts"
import { unlessUnreadable, usageError } from "../errors.ts"
import { CONTENT_NAMED_FOLDERS, DOUBTS, isContentNamed, JOURNAL, REJECTS, removeTree, STAGED, WORK } from "./layout.ts"
import type { Output } from "./output.ts"

/** A file of the new dataset, and where it waits unless it is in its place already. */
export interface Product extends StoredFile {
  readonly staged: string
}

export interface Publication {
  readonly manifest: Manifest
  /** Only those that are not in their places yet. */
  readonly arrivals: ReadonlyArray<Product>
  /** The text of each of the manifest's covers. */
  readonly covers: Readonly<Record<string, string>>
  /** Media under its original paths. */
  readonly looseMedia: ReadonlyArray<string>
  /** The files below `media/` that are named by their hash, and do not belong to the dataset. */
  readonly staleMedia: ReadonlyArray<string>
}

const pathsOf = (manifest: Manifest) => [...storedFilesOf(manifest).map(({ path }) => path), ...manifest.covers]

const overtaken = ({ name }: Output) =>
  fileError(name, `another run replaced ${MANIFEST} in the meantime, so this one published nothing.`)

/** What earlier runs put here under names that could be anyone's. */
async function earlierPaths({ storage, previous, journal }: Output): Promise<Set<string>> {
  const paths = new Set([...journal, ...(previous ? pathsOf(previous) : [])])
  if (previous?.media.named) {
    await unlessUnreadable(async () => {
      for await (const { path, archive } of indexedMedia(storage, previous)) if (path && !archive) paths.add(path)
    })
  }
  return paths
}

/**
 * Publishes a dataset. Until the manifest is replaced the previous dataset is whole, and from then on the new one is.
 * Files with fixed names cannot lie side by side, so before one of those is replaced the manifest is withdrawn.
 */
export async function commit(output: Output, publication: Publication): Promise<void> {
  const { storage } = output
  const { manifest, arrivals, covers } = publication
  const kept = new Set([...pathsOf(manifest), ...publication.looseMedia])
  const earlier = await earlierPaths(output)
  const manifestText = `${JSON.stringify(manifest, null, 2)}\n`
  const differs = async (path: string, text: string) =>
    (await storage.stat(path)) ? (await readAll(storage, path)).toString() !== text : undefined

  const fresh: string[] = []
  const changed: string[] = []
  for (const [path, text] of Object.entries(covers)) {
    const difference = await differs(path, text)
    if (difference !== false) (difference ? changed : fresh).push(path)
  }
  const overwritten = [...changed]
  const lookup = new Lookup(storage)
  for (const { path } of arrivals) if (!isContentNamed(path) && (await lookup.stat(path))) overwritten.push(path)
  // Where a manifest was removed by hand, its covers remain.
  const foreign = overwritten.find((path) => !earlier.has(path) && !(changed.includes(path) && !output.previous))
  if (foreign)
    throw usageError(
      `${output.name} has a file ${foreign} that trajmill did not write. Move it away, or choose another --out.`,
    )

  const writeCovers = async (paths: ReadonlyArray<string>) => {
    for (const path of paths) await writeAll(storage, path, covers[path] as string)
  }
  const replacing =
    (await differs(MANIFEST, manifestText)) !== false || arrivals.length + fresh.length + changed.length > 0
  if (replacing) {
    const journal = [...earlier, ...kept].filter((path) => !isContentNamed(path))
    await writeAll(storage, JOURNAL, JSON.stringify(journal))
    await storage.flush(() => [JOURNAL, ...arrivals.map(({ staged }) => staged)])
    let { version } = output
    if (overwritten.length > changed.length) {
      if ((await storage.stat(MANIFEST))?.version !== version) throw overtaken(output)
      await storage.remove([MANIFEST])
      version = undefined
    }
    await forEachAtOnce(storage, arrivals, ({ staged, path }) => storage.move(staged, path))
    await writeCovers(fresh)
    await storage.flush(() => [...arrivals.map(({ path }) => path), ...fresh])
    if (
      (await differs(MANIFEST, manifestText)) !== false &&
      !(await storage.replace(MANIFEST, Buffer.from(manifestText), version))
    ) {
      throw overtaken(output)
    }
    await writeCovers(changed)
    await storage.flush(() => [MANIFEST, ...changed])
  }
  await sweep(output, publication, earlier, kept)
}

/** Removes what is trajmill's and no longer named. Nothing else is touched. */
async function sweep(
  { storage }: Output,
  { staleMedia }: Publication,
  earlier: ReadonlySet<string>,
  kept: ReadonlySet<string>,
) {
  const stale = [...earlier, ...staleMedia]
  for (const folder of CONTENT_NAMED_FOLDERS) {
    for (const { path } of await listFiles(storage, folder)) if (isContentNamed(path)) stale.push(path)
  }
  await storage.remove(stale.filter((path) => !kept.has(path)))
  await storage.remove([JOURNAL, DOUBTS, `${WORK}/${REJECTS}`])
  await removeTree(storage, STAGED)
  await removeTree(storage, TEMPORARY)
}
