import { fileError } from "@trajmill/io/errors"
import { parentUri, type Storages } from "@trajmill/io/open/storages"
import type { Storage } from "@trajmill/io/storage/storage"
import type { MediaSpace } from "@trajmill/media/finder"
import { WORK } from "@trajmill/store/layout"
import { readManifest } from "@trajmill/store/manifest"
import { DEEPEST_SHARD, mediaSpacesOf } from "./own-output.ts"

// Canonical rows that no manifest lists, as when a notebook has read a shard and written it again.

/** A run that has not finished leaves such shards too, and they may be only some of its rows. */
export async function requireFinished(storage: Storage, paths: ReadonlyArray<string>, address: string): Promise<void> {
  if (!paths.some((path) => path.startsWith("data/")) && !(await storage.children("")).includes(`${WORK}/`)) return
  throw fileError(
    address,
    "holds canonical rows, but no manifest.json lists them. Name the whole dataset, once its run has finished. To read shards that you have edited, name them, as files or by a pattern.",
  )
}

function* foldersAbove(uri: string): Generator<string> {
  let folder: string | undefined = uri
  for (let level = 0; folder && level <= DEEPEST_SHARD; level++, folder = parentUri(folder)?.uri) yield folder
}

/** Where such rows' media is: in the dataset that a `--media-root` names, or else in the one that they lie in. */
export async function mediaOfEdited(
  storages: Storages,
  storage: Storage,
  mediaRoots: ReadonlyArray<string>,
): Promise<MediaSpace | undefined> {
  // A bucket's other prefixes may be closed to the user.
  const near = storage.uri.startsWith("file:") ? foldersAbove(storage.uri) : [storage.uri]
  for (const uri of [...mediaRoots, ...near]) {
    const dataset = await storages.open(uri)
    const manifest = await readManifest(dataset)
    if (manifest?.target !== "canonical") continue
    const spaces = await mediaSpacesOf(storages, dataset, manifest, async () => [])
    const roots = spaces.flatMap((space) => space.roots)
    return { roots: [...new Set([...roots, storage.uri, ...mediaRoots])], archives: spaces[0]?.archives ?? [] }
  }
  return undefined
}
