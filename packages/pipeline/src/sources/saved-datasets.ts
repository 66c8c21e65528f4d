import { posix } from "node:path"
import { groupBy } from "@trajmill/engine/collections"
import { fileError } from "@trajmill/io/errors"
import { isObject, parseIfJson } from "@trajmill/io/json/values"
import { childUri, displayUri } from "@trajmill/io/open/storages"
import { type FileInfo, readAll, type Storage } from "@trajmill/io/storage/storage"
import { isInsidePath } from "@trajmill/store/manifest"

// The folders that `save_to_disk` of Hugging Face `datasets` writes.

const ARROW = /\.arrow$/
const INCOMPLETE = "is missing, so the saved dataset is incomplete. Copy or save it again."

/** The list under a key of a small JSON file. Undefined if either is absent, as in another program's file of the name. */
async function listIn(storage: Storage, path: string, key: string): Promise<unknown[] | undefined> {
  if (!(await storage.stat(path))) return undefined
  const value = parseIfJson((await readAll(storage, path)).toString())
  return isObject(value) && Array.isArray(value[key]) ? value[key] : undefined
}

const faultOf = (storage: Storage, path: string, problem: string) =>
  fileError(displayUri(childUri(storage.uri, path)), problem)

/** The folders of a saved DatasetDict, which are named after its splits. Throws if one is missing. */
export async function savedSplitsOf(storage: Storage): Promise<string[]> {
  const splits = ((await listIn(storage, "dataset_dict.json", "splits")) ?? []).map(String).filter(isInsidePath)
  for (const split of splits) {
    if ((await storage.children(split)).length === 0) throw faultOf(storage, split, INCOMPLETE)
  }
  return splits
}

/** The paths of a saved dataset's rows, if the folder is one. */
async function savedFilesIn(storage: Storage, folder: string): Promise<string[] | undefined> {
  const state = posix.join(folder, "state.json")
  if ((await listIn(storage, state, "_indices_data_files"))?.length) {
    const remedy = "Load it with load_from_disk, and save it again."
    throw faultOf(storage, state, `chooses its rows by an index file, as the first releases of datasets did. ${remedy}`)
  }
  const listed = await listIn(storage, state, "_data_files")
  return listed?.filter(isObject).map(({ filename }) => posix.join(folder, String(filename)))
}

/** Without the Arrow files that a saved dataset does not list, such as an earlier save's. Throws if it lacks one. */
export async function withoutUnsaved(storage: Storage, files: ReadonlyArray<FileInfo>): Promise<FileInfo[]> {
  const unsaved = new Set<FileInfo>()
  const tables = files.filter(({ path }) => ARROW.test(path))
  for (const [folder, present] of groupBy(tables, ({ path }) => posix.dirname(path))) {
    const saved = await savedFilesIn(storage, folder)
    if (!saved) continue
    const absent = saved.find((path) => !present.some((file) => file.path === path))
    if (absent !== undefined) throw faultOf(storage, absent, INCOMPLETE)
    for (const file of present) if (!saved.includes(file.path)) unsaved.add(file)
  }
  return files.filter((file) => !unsaved.has(file))
}
