import { parentUri, type Storages } from "@trajmill/io/open/storages"
import type { Storage } from "@trajmill/io/storage/storage"
import { quote } from "@trajmill/model/finding"
import { ABSOLUTE } from "./paths.ts"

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

const LONGEST_END = 8

/** The mapping that would lead to a file whose path ends as this one does. */
async function otherStart(root: Storage, path: string, source: string) {
  const folders = ["", ...(await root.children("")).filter((name) => name.endsWith("/")).slice(0, FOLDERS_TRIED)]
  for (const { index } of [...path.matchAll(/\/(?=[^/.])/g)].slice(-LONGEST_END)) {
    const start = path.slice(0, index + 1)
    const end = path.slice(index + 1)
    for (const folder of folders) {
      if (end.includes("../") || !(await root.stat(folder + end))) continue
      const mapping = `path-prefix: { ${JSON.stringify(start)}: ${JSON.stringify(`./${folder}`)} }`
      return `There is ${quote(folder + end)}. If that is the file, give --read ${source}=FILE a mapping with ${mapping}`
    }
  }
  return undefined
}

/** What to do about a path that names no file, if the file is close by. It is never used unasked. */
export async function nearMiss(storages: Storages, roots: ReadonlyArray<string>, path: string, source: string) {
  let found =
    ABSOLUTE.test(path) || path.startsWith("../")
      ? undefined
      : await nearRoot(storages, roots[0] as string, path, source)
  for (const uri of roots) found ??= await otherStart(await storages.open(uri), path, source)
  return found
}

async function nearRoot(storages: Storages, uri: string, path: string, source: string) {
  const root = await storages.open(uri)
  if ((await root.children(path.replace(/\/$/, ""))).length > 0)
    return "It is a folder. Only a video can be one, of PNG or JPEG frames; for images, list the files."
  const spelling = await spellingOf(root, path)
  if (spelling) return `There is ${quote(spelling)}, which differs in case. Rename it, or mend the row.`
  const remedy = `add --media-root ${source}=PATH with that folder.`
  const folders = (await root.children("")).filter((name) => name.endsWith("/"))
  for (const folder of folders.slice(0, FOLDERS_TRIED)) {
    if (await root.stat(folder + path)) return `The source's folder ${quote(folder)} has it: ${remedy}`
  }
  // A bucket's other prefixes may be closed to the user.
  let above = uri.startsWith("file:") ? parentUri(uri) : undefined
  for (let levels = 1; above && levels <= LONGEST_END; levels++, above = parentUri(above.uri)) {
    if (await (await storages.open(above.uri)).stat(path))
      return `The folder ${levels === 1 ? "" : `${levels} levels `}above has it: ${remedy}`
  }
  return undefined
}
