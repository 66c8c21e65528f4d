import { posix } from "node:path"
import { fileURLToPath } from "node:url"
import { usageError } from "@trajmill/engine/errors"
import type { Storages } from "@trajmill/io/open/storages"
import { displayUri } from "@trajmill/io/open/storages"
import { findSourceOrGlob } from "@trajmill/pipeline/sources/plan"
import { readManifest } from "@trajmill/store/manifest"
import { MarkFile } from "../data/mark-file.ts"

/** Opens the file of `--marks`, unless a later run would take it for rows of a source. */
export async function openMarks(storages: Storages, given: string, sources: ReadonlyArray<string>): Promise<MarkFile> {
  const uri = await storages.resolve(given)
  if (!uri.startsWith("file:")) throw usageError("--marks takes a file on this machine.")
  for (const source of sources) {
    const { found, glob } = await findSourceOrGlob(storages, source)
    const { storage, file } = found
    if (glob && !glob.matches(posix.relative(displayUri(storage.uri), displayUri(uri)))) continue
    if (file || !(await storage.holds(uri)) || (await readManifest(storage))?.target === "canonical") continue
    const folder = displayUri(storage.uri)
    throw usageError(
      `--marks ${displayUri(uri)} lies in the source ${folder}, and would be read as rows. Put it elsewhere.`,
    )
  }
  return MarkFile.open(fileURLToPath(uri))
}
