import { parentUri, type Storages } from "@trajmill/io/open/storages"
import type { Storage } from "@trajmill/io/storage/storage"
import { quote } from "@trajmill/model/finding"

const FOLDERS_TRIED = 20

/** The path as the disk spells it, if it differs only in case. Rows made on Windows or macOS can. */
async function spellingOf(root: Storage, path: string) {
  let found = ""
  for (const name of path.toLowerCase().split(/(?<=\/)/)) {
    const match = (await root.children(found.slice(0, -1))).find((child) => child.toLowerCase() === name)
    if (match === undefined) return undefined
    found += match
  }
  return found === path ? undefined : found
}

/** What to do about a relative path that names no file, if the file is close by. It is never used unasked. */
export async function nearMiss(storages: Storages, uri: string, path: string, source: string) {
  const root = await storages.open(uri)
  const spelling = await spellingOf(root, path)
  if (spelling) return `There is ${quote(spelling)}, which differs in case. Rename it, or mend the row.`
  const remedy = `add --media-root ${source}=PATH with that folder.`
  const folders = (await root.children("")).filter((name) => name.endsWith("/"))
  for (const folder of folders.slice(0, FOLDERS_TRIED)) {
    if (await root.stat(folder + path)) return `The source's folder ${quote(folder)} has it: ${remedy}`
  }
  // A bucket's other prefixes may be closed to the user.
  const above = uri.startsWith("file:") ? parentUri(uri) : undefined
  if (above && (await (await storages.open(above.uri)).stat(path))) return `The folder above has it: ${remedy}`
  return undefined
}
