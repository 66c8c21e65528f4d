import { rmSync } from "node:fs"
import { mkdir, mkdtemp, readFile, realpath, symlink, writeFile } from "node:fs/promises"
import { tmpdir } from "node:os"
import { dirname, join, sep } from "node:path"
import { ScriptMistake } from "./errors.ts"
import type { ScriptFile, ScriptFiles } from "./schemas.ts"

/** Where a script's files lie on this machine. */
export interface Placement {
  readonly folder: string
  readonly isCopy: boolean
  isInCopy(path: string): boolean
  /** The path of a file that is no longer as it was bundled. */
  changedFile(): Promise<string | undefined>
  remove(): void
}

const compare = (folder: string, { path, base64 }: ScriptFile) =>
  readFile(join(folder, path)).then(
    (content) => (content.toString("base64") === base64 ? "same" : "different"),
    () => "missing",
  )

async function firstChanged(folder: string, { contents, links }: ScriptFiles): Promise<string | undefined> {
  for (const file of contents) if ((await compare(folder, file)) !== "same") return file.path
  for (const { path, target } of links) {
    if ((await realpath(join(folder, path)).catch(() => undefined)) !== join(folder, target)) return path
  }
  return undefined
}

/** A copy still runs in the working folder, so it may open the original of a file in `depends`. */
async function changedDependency({ folder, contents }: ScriptFiles): Promise<string | undefined> {
  for (const file of contents) {
    if (file.kind === "dependency" && (await compare(folder, file)) === "different") return file.path
  }
  return undefined
}

const copies = new Set<string>()

function removeCopy(root: string) {
  rmSync(root, { recursive: true, force: true })
  copies.delete(root)
  if (copies.size === 0) process.off("exit", removeCopies)
}

function removeCopies() {
  for (const root of copies) removeCopy(root)
}

async function writeCopy(root: string, files: ScriptFiles): Promise<string> {
  // The whole path is repeated, since an import may leave the folder and come back by its name.
  const folder = join(root, ...files.folder.split(/[\\/:]/))
  async function prepared(name: string) {
    const path = join(folder, name)
    if (!path.startsWith(root + sep)) throw new ScriptMistake(`${files.entry}: ${name} lies outside its copy.`)
    await mkdir(dirname(path), { recursive: true })
    return path
  }
  for (const { path, base64 } of files.contents) await writeFile(await prepared(path), base64, "base64")
  for (const { path, target } of files.links) await symlink(await prepared(target), await prepared(path))
  return folder
}

/** Uses the files where they lie if they are as bundled, and otherwise a temporary copy. */
export async function place(files: ScriptFiles): Promise<Placement> {
  const original = await realpath(files.folder).catch(() => undefined)
  if (original !== undefined && (await firstChanged(original, files)) === undefined) {
    return {
      folder: original,
      isCopy: false,
      isInCopy: () => false,
      changedFile: () => firstChanged(original, files),
      remove: () => undefined,
    }
  }
  const root = await realpath(await mkdtemp(join(tmpdir(), "trajmill-script-")))
  if (copies.size === 0) process.on("exit", removeCopies)
  copies.add(root)
  const folder = await writeCopy(root, files).catch((cause) => {
    removeCopy(root)
    throw cause
  })
  return {
    folder,
    isCopy: true,
    isInCopy: (path) => path.startsWith(root + sep),
    changedFile: async () => (await firstChanged(folder, files)) ?? (await changedDependency(files)),
    remove: () => removeCopy(root),
  }
}
