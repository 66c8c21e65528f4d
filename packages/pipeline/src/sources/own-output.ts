import type { Memo } from "@trajmill/engine/cache"
import { usageError } from "@trajmill/engine/errors"
import { fileError } from "@trajmill/io/errors"
import { parentUri, type Storages } from "@trajmill/io/open/storages"
import { mapAtOnce } from "@trajmill/io/storage/overlap"
import type { FileInfo, Storage } from "@trajmill/io/storage/storage"
import type { MediaSpace } from "@trajmill/media/finder"
import { sniffedContainer } from "@trajmill/media/recognise"
import { findModel } from "@trajmill/model/families/families"
import type { Trainer } from "@trajmill/model/families/family"
import { type Manifest, readManifest } from "@trajmill/store/manifest"
import { referencedSpace } from "@trajmill/store/reader"
import { nameIn } from "./data-files.ts"
import type { DataFile, SourcePlan } from "./source-plan.ts"

// data, three keys to split by, a kind of row and a split.
export const DEEPEST_SHARD = 6

export async function requireFile(storage: Storage, path: string): Promise<FileInfo> {
  const file = await storage.stat(path)
  if (!file) throw fileError(nameIn(storage, path), "is missing, so the source is incomplete.")
  return file
}

/** The dataset that lists a lone file as one of its shards. */
export async function findOwner(storages: Storages, folder: Storage, file: string) {
  const names = [file]
  for (let above = parentUri(folder.uri); above && names.length <= DEEPEST_SHARD; above = parentUri(above.uri)) {
    names.unshift(above.name)
    if (above.name !== "data") continue
    const storage = await storages.open(above.uri)
    const manifest = await readManifest(storage)
    const path = names.join("/")
    if (manifest?.shards.some((shard) => shard.path === path)) return { storage, manifest, path }
  }
  return undefined
}

/** Some models' calls lose their types as text, or have a syntax that no reader knows. Reading those would misread them. */
export function requireReadableBack({ target, options }: Manifest, address: string): void {
  const family = typeof options.visionModel === "string" ? findModel(options.visionModel)?.family : undefined
  const setup = family?.trainers[target as Trainer]
  if (!family || !setup || family.chat.calls.isJson || (setup.calls === "records" && !setup.needsTextValues)) return
  throw usageError(
    `${address} is written in the syntax of ${family.name}, which cannot be read back without loss. ` +
      "Name its sources, or a canonical export of them.",
  )
}

/** The folders that `--media-root` adds for a source. */
export type RootsOf = (source: string) => Promise<string[]>

/** Where the media of each of a canonical dataset's sources is. */
export async function mediaSpacesOf(
  storages: Storages,
  storage: Storage,
  manifest: Manifest,
  rootsOf: RootsOf,
): Promise<MediaSpace[]> {
  const own: MediaSpace = {
    roots: [storage.uri],
    archives: await Promise.all(manifest.archives.map(({ path }) => requireFile(storage, path))),
  }
  return Promise.all(
    manifest.sources.map(async (source) =>
      source.roots ? referencedSpace(storages, source, await rootsOf(source.name)) : own,
    ),
  )
}

export async function planCanonical(
  storages: Storages,
  storage: Storage,
  manifest: Manifest,
  name: string,
  onlyShard: string | undefined,
  rootsOf: RootsOf,
  memo: Memo,
): Promise<SourcePlan> {
  const shards = manifest.shards.filter((shard) => (onlyShard ?? shard.path) === shard.path)
  const files = await mapAtOnce(storage, shards, async ({ path, sha256, split }): Promise<DataFile> => {
    const file = await requireFile(storage, path)
    return {
      ...file,
      container: await sniffedContainer(storage, file, memo),
      dialect: "canonical",
      sha256,
      split,
      isListed: true,
    }
  })
  const spaces = await mediaSpacesOf(storages, storage, manifest, rootsOf)
  const sources = manifest.sources.map((source, at) => ({
    name: source.name,
    dialect: source.dialect,
    revision: source.revision,
    columns: source.columns,
    attachments: source.attachments.map((attachment) => ({
      name: attachment.name,
      uri: storage.uri,
      path: attachment.path,
    })),
    media: spaces[at] as MediaSpace,
  }))
  return { name, uri: storage.uri, files, joined: [], warnings: [], manifest, sources }
}
