import { setImmediate as letOthersRun } from "node:timers/promises"
import { mapAtOnce } from "@trajmill/io/storage/overlap"
import { listFiles, type Storage } from "@trajmill/io/storage/storage"
import type { MediaTable } from "@trajmill/media/table"
import { hashInName } from "@trajmill/store/layout"

/**
 * A flag for each content of the run that lies in a storage under its hash, and is not marked as untrusted.
 * On a disk, `checkSizes` costs a system call for each file.
 */
export async function findMedia(
  storage: Storage,
  media: MediaTable,
  untrustedFiles: ReadonlySet<string>,
  checkSizes: boolean,
): Promise<Uint8Array> {
  const stored = new Uint8Array(media.contents.count)
  const folders = (await storage.children("media")).filter((name) => /^[0-9a-f]{2}\/$/.test(name))
  const filesIn = async (folder: string): Promise<ReadonlyArray<{ path: string; size?: number }>> =>
    checkSizes
      ? listFiles(storage, folder)
      : (await storage.children(folder)).map((name) => ({ path: `${folder}/${name}` }))
  await mapAtOnce(storage, folders, async (name) => {
    for (const { path, size } of await filesIn(`media/${name.slice(0, -1)}`)) {
      const content = contentAt(media, path)
      if (content >= 0 && !untrustedFiles.has(path) && (!checkSizes || size === media.contents.bytesOf(content)))
        stored[content] = 1
    }
    await letOthersRun()
  })
  return stored
}

/** The number of the content whose place this is, or -1. */
export function contentAt({ contents }: MediaTable, path: string): number {
  const content = contents.find(hashInName(path) ?? "")
  return content >= 0 && contents.mimeOf(content) && path === contents.pathOf(content) ? content : -1
}
