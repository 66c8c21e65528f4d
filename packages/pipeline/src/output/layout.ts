import { setImmediate as letOthersRun } from "node:timers/promises"
import { forEachAtOnce } from "@trajmill/io/storage/overlap"
import { listFiles, type Storage } from "@trajmill/io/storage/storage"

// The names in an output folder that are trajmill's by their form alone.

export const CARD = "README.md"
export const REJECTS = "rejects.jsonl"
export const WARNINGS = "warnings.jsonl"

export const WORK = ".trajmill"
export const CACHE = `${WORK}/cache`
export const STAGED = `${WORK}/staged`
export const LOCKS = `${WORK}/locks`
/** Each path that an unfinished commit may have left, so that a later one can remove it. */
export const JOURNAL = `${WORK}/journal.json`
/** Files that count as absent: found damaged, or written and perhaps not flushed. */
export const DOUBTS = `${WORK}/doubts.json`

/** A file that is named after its content, so a new one never takes the place of another. */
export const contentNamed = (stem: string, sha256: string, extension: string): string =>
  `${stem}-${sha256.slice(0, 8)}.${extension}`

const MEDIA_FOLDER = /^[0-9a-f]{2}\/$/
const MEDIA_FILE = /^[0-9a-f]{64}\.[a-z0-9]+$/
const CONTENT_NAMED =
  /^((data\/.+|packs)\/[01]+(_\d+)?|index\/(rows|media|summary)|sources\/[^/]+)-[0-9a-f]{8}\.[a-z]+$/
export const CONTENT_NAMED_FOLDERS = ["data", "packs", "index", "sources"]

export const isContentNamed = (path: string): boolean =>
  CONTENT_NAMED.test(path) || (/^media\/[0-9a-f]{2}\//.test(path) && MEDIA_FILE.test(path.slice(9)))

/** Visits the files that are named by hash below `media/`, without a look at any of them. */
export async function eachStoredMedia(storage: Storage, visit: (sha256: string, path: string) => void): Promise<void> {
  const folders = (await storage.children("media")).filter((name) => MEDIA_FOLDER.test(name))
  await forEachAtOnce(storage, folders, async (folder) => {
    for (const name of await storage.children(`media/${folder.slice(0, 2)}`)) {
      if (MEDIA_FILE.test(name)) visit(name.slice(0, 64), `media/${folder}${name}`)
    }
    await letOthersRun()
  })
}

/** Only for folders of trajmill's own work. */
export async function removeTree(storage: Storage, folder: string): Promise<void> {
  const folders = (await storage.children(folder)).filter((name) => name.endsWith("/"))
  const files = (await listFiles(storage, folder)).map(({ path }) => path)
  // Removing a name from an empty folder removes the folder.
  await storage.remove([...files, ...folders.map((name) => `${folder}/${name}-`), `${folder}/-`])
}
