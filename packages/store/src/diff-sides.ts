import { usageError } from "@trajmill/engine/errors"
import { displayUri, parentUri, type Storages } from "@trajmill/io/open/storages"
import { chunksOf } from "@trajmill/io/storage/reading"
import { removeTree, withSink, withSource } from "@trajmill/io/storage/storage"
import type { Side } from "./diff.ts"
import { WORK } from "./layout.ts"
import { MANIFEST, readManifest, requireManifest } from "./manifest.ts"

/** A dataset or a saved copy, named by its folder or by its manifest. */
export async function openSide(storages: Storages, address: string): Promise<Side> {
  const uri = await storages.resolve(address)
  const parent = parentUri(uri)
  if (parent?.name.endsWith(".json")) {
    const storage = await storages.open(parent.uri)
    const manifest = await readManifest(storage, parent.name)
    if (manifest) return { storage, manifest }
  }
  const storage = await storages.open(uri)
  return { storage, manifest: await requireManifest(storage) }
}

/** A folder that keeps a small copy of a dataset from one run to the next. It starts empty. */
export async function openSavedCopy(storages: Storages, address: string) {
  const storage = await storages.open(await storages.resolve(address))
  const other = (await storage.children("")).find(
    (name) => ![MANIFEST, "index/"].includes(name) && !name.startsWith("."),
  )
  const manifest = await readManifest(storage)
  const foreign = other ?? (!manifest && (await storage.stat(MANIFEST))?.path)
  if (foreign)
    throw usageError(
      `${displayUri(storage.uri)} holds ${foreign}, so it is not a saved copy, and --save would write over it.`,
    )

  const save = async ({ storage: from, manifest: { index } }: Side) => {
    const paths = [index.rows.path, index.media.path]
    for (const path of [...paths, MANIFEST]) {
      await withSource(from, path, (source) =>
        withSink(storage, path, async (sink) => {
          for await (const chunk of chunksOf(source)) await sink.write(chunk)
        }),
      )
    }
    await storage.remove(
      (manifest ? [manifest.index.rows.path, manifest.index.media.path] : []).filter((path) => !paths.includes(path)),
    )
    await removeTree(storage, `${WORK}/tmp`)
  }
  return { side: manifest && { storage, manifest }, save }
}
