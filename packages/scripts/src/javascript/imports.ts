import { realpath, stat } from "node:fs/promises"
import { dirname, extname, join, resolve } from "node:path"
import { fileURLToPath, pathToFileURL } from "node:url"
import type { Collection } from "../common/collection.ts"
import { ScriptMistake } from "../common/errors.ts"
import { analyse, type Import } from "./syntax.ts"

const LOCAL = /^(\.\.?(\/|$)|\/|file:)/
const CODE = new Set([".js", ".mjs", ".cjs"])
const REQUIRE_ENDINGS = ["", ".js", ".json", ".node", "/index.js", "/index.json", "/index.node"]

const isFile = (path: string) =>
  stat(path).then(
    (status) => status.isFile(),
    () => false,
  )

// Node's own `require.resolve` remembers its answers, and so would miss a file that has since moved.
async function requiredFile(base: string): Promise<string | undefined> {
  for (const ending of REQUIRE_ENDINGS) if (await isFile(base + ending)) return resolve(base + ending)
  return undefined
}

async function packageMain(collection: Collection, folder: string): Promise<string | undefined> {
  const manifest = join(folder, "package.json")
  if (!(await isFile(manifest))) return undefined
  const content = await collection.read(manifest)
  collection.add(manifest, "data", content)
  try {
    return await requiredFile(resolve(folder, JSON.parse(content.toString()).main))
  } catch {
    return undefined
  }
}

async function importedFile(collection: Collection, importer: string, { specifier, by }: Import) {
  if (by === "require()") {
    const base = resolve(dirname(importer), specifier)
    const file = await requiredFile(base)
    return file !== undefined && dirname(file) !== base ? file : ((await packageMain(collection, base)) ?? file)
  }
  try {
    const path = fileURLToPath(new URL(specifier, pathToFileURL(importer)))
    return (await isFile(path)) ? path : undefined
  } catch {
    return undefined
  }
}

/** Adds a file and all that it imports by a literal path. */
export async function collectJavaScript(collection: Collection, path = collection.entry): Promise<void> {
  if (collection.has(path)) return
  const content = await collection.read(path)
  if (path !== collection.entry && !CODE.has(extname(path))) return collection.add(path, "data", content)
  const name = collection.nameOf(path)
  const { syntax, imports } = analyse(name, content)
  collection.add(path, syntax, content)
  for (const local of imports.filter(({ specifier }) => LOCAL.test(specifier))) {
    const file = await importedFile(collection, path, local)
    if (file !== undefined) {
      const real = await realpath(file)
      if (real !== file) collection.link(file, real)
      await collectJavaScript(collection, real)
    } else if (local.by === "declaration") {
      // The other kinds may be optional, within a `try`.
      const hint = extname(local.specifier) === "" ? " An import names a file with its extension." : ""
      throw new ScriptMistake(`${name}:${local.line}: there is no file ${local.specifier} to import.${hint}`)
    }
  }
}
