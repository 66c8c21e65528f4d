import { contentPath } from "@trajmill/io/media/types"
import type { Storage } from "@trajmill/io/storage/storage"
import type { MediaTable } from "../ingest/media-table.ts"
import { eachStoredMedia } from "../output/layout.ts"

/** The files that are named by hash in a storage. */
export interface FoundMedia {
  /** A flag for each content of the run that is there, and that nobody doubts. */
  readonly stored: Uint8Array
  /** All other files, with the number of their content, or -1. */
  readonly others: ReadonlyArray<{ readonly path: string; readonly content: number }>
}

export async function findMedia(storage: Storage, { contents }: MediaTable, doubts: ReadonlySet<string>) {
  const found = { stored: new Uint8Array(contents.count), others: [] as FoundMedia["others"][number][] }
  await eachStoredMedia(storage, (sha256, path) => {
    const content = contents.find(sha256)
    const sound = content >= 0 && !doubts.has(path) && path === contentPath({ sha256, mime: contents.mimeOf(content) })
    if (sound) found.stored[content] = 1
    else found.others.push({ path, content })
  })
  return found
}

/** The paths of what was found, and has no flag in `kept`. */
export function staleIn({ stored, others }: FoundMedia, { contents }: MediaTable, kept: Uint8Array): string[] {
  const stale = others.filter(({ content }) => kept[content] !== 1).map(({ path }) => path)
  for (let content = 0; content < stored.length; content++) {
    if (stored[content] && !kept[content]) stale.push(contents.pathOf(content))
  }
  return stale
}
