import { posix } from "node:path"
import { groupBy } from "@trajmill/engine/collections"
import { MEDIA_FILE } from "@trajmill/io/media/file-names"
import type { Storage } from "@trajmill/io/storage/storage"
import type { Recognised } from "@trajmill/media/recognise"

// A WebDataset's samples, unpacked: `000.json` has the row, and `000.png` or `000.0.png` its media.

const ONE_ROW = /\.jsonl?(\.gz)?$/i

/** The longest start of a path, up to a dot or its end, that is one of the stems. */
function stemAmong(path: string, stems: ReadonlyMap<string, unknown>): string | undefined {
  for (let end = path.length; end > 0; end = path.lastIndexOf(".", end - 1)) {
    if (stems.has(path.slice(0, end))) return path.slice(0, end)
  }
  return undefined
}

/** For each file that holds one record, the paths of the media files that are named after it. */
export async function mediaBeside(storage: Storage, files: ReadonlyArray<Recognised>): Promise<Map<string, string[]>> {
  const samples = files.filter(({ path, hasOneRecord, wrapper }) => hasOneRecord && !wrapper && ONE_ROW.test(path))
  const byStem = new Map(samples.map(({ path }) => [path.replace(ONE_ROW, ""), path]))
  const media: string[] = []
  for (const folder of new Set(samples.map(({ path }) => posix.dirname(path)))) {
    for (const name of await storage.children(folder === "." ? "" : folder)) {
      if (MEDIA_FILE.test(name)) media.push(posix.join(folder, name))
    }
  }
  const beside = new Map<string, string[]>()
  for (const [stem, paths] of groupBy(media, (path) => stemAmong(path, byStem))) {
    if (stem !== undefined) beside.set(byStem.get(stem) as string, paths)
  }
  return beside
}
