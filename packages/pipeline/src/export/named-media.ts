import type { Storages } from "@trajmill/io/open/storages"
import { quote } from "@trajmill/model/finding"
import { isInsidePath, MANIFEST } from "../dataset/manifest.ts"
import { pointerOf, type Row } from "../ingest/catalog.ts"
import type { Ledger } from "../ingest/ledger.ts"
import { tidyPath } from "../ingest/media-finder.ts"
import type { MediaTable } from "../ingest/media-table.ts"
import { isContentNamed } from "../output/layout.ts"
import { FragmentReader } from "../units/fragment.ts"

/** A media item under the path that its rows use. */
export interface NamedItem {
  readonly path: string
  readonly slot: number
}

// A media path must not take the place of the dataset's own files.
const TAKEN =
  /^(\.trajmill|\.git|index|media_zips|evgr_gt)(\/|$)|^(data|metadata|media)$|^([^/]+|(data|metadata)\/[^/]+)\.(jsonl?|parquet|md)(\/|$)/i

const LONGEST_NAME_BYTES = 255
const LONGEST_PATH_BYTES = 900
// A colon, a device's name or a last dot would send a write elsewhere on Windows.
const NOT_ON_WINDOWS = /[<>:"|?*]|(^|\/)(con|prn|aux|nul|com\d|lpt\d)(\.|\/|$)|[. ](\/|$)/i

const isWritable = (path: string) =>
  Buffer.byteLength(path) <= LONGEST_PATH_BYTES &&
  path.split("/").every((name) => Buffer.byteLength(name) <= LONGEST_NAME_BYTES) &&
  !/\p{Cc}/u.test(path) &&
  !(process.platform === "win32" && NOT_ON_WINDOWS.test(path))

/**
 * For a dataset's own layout: the paths of each row's media. A row is rejected if one of them would leave the
 * output, or would name other bytes than it does for an earlier row.
 */
export async function nameMedia(storages: Storages, media: MediaTable, rows: ReadonlyArray<Row>, ledger: Ledger) {
  const named = new Map<Row, NamedItem[]>()
  const contents = new Map<string, number>()
  const folders = new Set<string>()
  const foldersOf = (path: string) => Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index))
  const objectionTo = ({ path, slot }: NamedItem) => {
    if (!isInsidePath(path) || /^[a-z]:/i.test(path)) return "is not a relative path inside the snapshot"
    if (TAKEN.test(path) || path === MANIFEST || isContentNamed(path))
      return "is a name that the dataset needs for itself"
    if (!isWritable(path)) return "is too long for a file's name, or has characters that one cannot hold"
    // Some disks ignore case. Going by way of capitals also folds ς into σ.
    const folded = path.normalize().toUpperCase().toLowerCase()
    const clashes = folders.has(folded) || foldersOf(folded).some((folder) => contents.has(folder))
    if (clashes || (contents.get(folded) ?? media.contentOf(slot)) !== media.contentOf(slot)) {
      return "would take the place of another item, at least where case is ignored"
    }
    contents.set(folded, media.contentOf(slot))
    for (const folder of foldersOf(folded)) folders.add(folder)
    return undefined
  }
  const fragments = new FragmentReader(storages)
  try {
    for (const row of rows) {
      const stored = await fragments.read(pointerOf(row))
      const items = row.slots.map((slot, index) => ({ slot, path: tidyPath(stored.media[index]?.path ?? "") }))
      const problems = items.flatMap((item) => {
        const objection = objectionTo(item)
        const message = `The media path ${quote(item.path)} ${objection}, so this layout cannot hold the row.`
        return objection ? [{ code: "export-impossible", message } as const] : []
      })
      if (problems.length > 0) ledger.report(row, problems)
      else named.set(row, items)
    }
  } finally {
    await fragments.close()
  }
  return named
}
