import { isNewer, type Storage } from "@trajmill/io/storage/storage"
import { factsOf, type Probed, probedOf } from "@trajmill/media/inspect"
import { UNTRUSTED_FILES } from "@trajmill/store/layout"
import { MANIFEST, type Manifest } from "@trajmill/store/manifest"
import { readPaths } from "@trajmill/store/path-lists"
import { recallCautions } from "./remembered-cautions.ts"

/** All that reading a loose media file of our own output would show. Undefined for a file that has been edited. */
export type Trust = (recorded: Probed, version: string) => Probed | undefined

/** Undefined if all the dataset's media must be read. */
export async function trustIn(storage: Storage, manifest: Manifest): Promise<Trust | undefined> {
  const cautions = await recallCautions(storage, manifest)
  // `verify --repair` lists the damage that it has found.
  if (!cautions || (await readPaths(storage, UNTRUSTED_FILES)).size > 0) return undefined
  const published = (await storage.stat(MANIFEST))?.version
  return (recorded, version) => {
    if (version === "" || isNewer(version, published)) return undefined
    const own = cautions.get(recorded[0])
    return own === undefined ? recorded : probedOf(factsOf(recorded), own)
  }
}
