import { createHash } from "node:crypto"
import { readdir, realpath, stat } from "node:fs/promises"
import { basename, dirname, extname, join, resolve } from "node:path"
import { Collection } from "./common/collection.ts"
import { messageOf, ScriptMistake } from "./common/errors.ts"
import type { Script, ScriptFiles } from "./common/schemas.ts"
import { collectPython } from "./python/imports.ts"

export { BUNDLE_LIMITS } from "./common/collection.ts"
export { ScriptMistake } from "./common/errors.ts"
export { Script, ScriptFiles } from "./common/schemas.ts"

const LANGUAGES: Readonly<Record<string, Script["language"]>> = {
  ".py": "python",
  ".js": "javascript",
  ".mjs": "javascript",
  ".cjs": "javascript",
}

const realPathOf = (path: string, role: string) =>
  realpath(path).catch((cause: NodeJS.ErrnoException) => {
    const problem = cause.code === "ENOENT" ? "does not exist" : `cannot be read (${messageOf(cause)})`
    throw new ScriptMistake(`${path}: ${role} ${problem}.`)
  })

async function collectDependency(collection: Collection, path: string): Promise<void> {
  const real = await realPathOf(path, "this file in `depends`")
  if ((await stat(real)).isDirectory()) {
    const names = (await readdir(path)).filter((name) => name !== "__pycache__")
    for (const name of names) await collectDependency(collection, join(path, name))
  } else if (!collection.has(path)) {
    if (collection.has(real)) collection.link(path, real)
    else collection.add(path, "dependency", await collection.read(path))
  }
}

/** Reads a script and its files without running it. Relative paths start from the working folder. */
export async function bundleScript(
  path: string,
  depends: ReadonlyArray<string>,
): Promise<{ script: Script; files: ScriptFiles }> {
  const language = LANGUAGES[extname(path).toLowerCase()]
  if (language === undefined) throw new ScriptMistake(`${path}: a script's name ends in .py, .js, .mjs or .cjs.`)
  const collection = new Collection(await realPathOf(path, "this script"))
  if (language === "python") await collectPython(collection)
  // Most runs have no script, and should not wait for a parser to load.
  else await (await import("./javascript/imports.ts")).collectJavaScript(collection)
  for (const dependency of depends) {
    await realPathOf(dependency, "this file in `depends`")
    const absolute = resolve(dependency)
    await collectDependency(collection, join(await realpath(dirname(absolute)), basename(absolute)))
  }
  const files = collection.files()
  const digest = createHash("sha256")
    .update(JSON.stringify([files.entry, files.contents, files.links]))
    .digest("hex")
  return { script: { language, name: files.entry, digest }, files }
}
