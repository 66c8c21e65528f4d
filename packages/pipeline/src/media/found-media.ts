import { setImmediate as letOthersRun } from "node:timers/promises"
import { mapAtOnce } from "@trajmill/io/storage/overlap"
import type { FileInfo } from "@trajmill/io/storage/storage"
import { listFiles, type Storage } from "@trajmill/io/storage/storage"
import type { MediaTable } from "@trajmill/media/table"
import { hashInName } from "@trajmill/store/layout"

/**
 * A flag for each content of the run that lies in a storage under its hash, and is not marked as untrusted.
 * With `isWhole`, each file is looked at, which costs a system call on a disk.
 */
export async function findMedia(
  storage: Storage,
  media: MediaTable,
  untrustedFiles: ReadonlySet<string>,
  isWhole?: (file: FileInfo, content: number) => boolean,
): Promise<Uint8Array> {
  const stored = new Uint8Array(media.contents.count)
  const folders = (await storage.children("media")).filter((name) => /^[0-9a-f]{2}\/$/.test(name))
  const find = (path: string) => (untrustedFiles.has(path) ? -1 : contentAt(media, path))
  await mapAtOnce(storage, folders, async (name) => {
    const folder = `media/${name.slice(0, -1)}`
    const contents = isWhole
      ? (await listFiles(storage, folder)).map((file) => [file, find(file.path)] as const)
      : (await storage.children(folder)).map((name) => [undefined, find(`${folder}/${name}`)] as const)
    for (const [file, content] of contents) if (content >= 0 && (!file || isWhole?.(file, content))) stored[content] = 1
    await letOthersRun()
  })
  return stored
}

/** The number of the content whose place this is, or -1. */
export function contentAt({ contents }: MediaTable, path: string): number {
  const content = contents.find(hashInName(path) ?? "")
  return content >= 0 && contents.mimeOf(content) && path === contents.pathOf(content) ? content : -1
}
