import { existsSync, readFileSync, statSync } from "node:fs"
import { resolve as absolute, dirname, join } from "node:path"
import { attempt, usageError } from "@trajmill/engine/errors"
import { StorageAccess } from "@trajmill/engine/services"
import { fileError, reasonOf } from "@trajmill/io/errors"
import type { Storages } from "@trajmill/io/open/storages"
import type { IngestOptions } from "@trajmill/pipeline/options/options"
import { parseRecipe } from "@trajmill/pipeline/options/recipe"
import * as Effect from "effect/Effect"

export const NAMES = ["trajmill.yaml", "trajmill.yml"]

type Overrides = Omit<IngestOptions, "sources">

function readRecipe(given: string) {
  const isFolder = existsSync(given) && statSync(given).isDirectory()
  const file = isFolder ? NAMES.map((name) => join(given, name)).find(existsSync) : given
  if (file === undefined)
    throw usageError(`There is no ${join(given, NAMES[0] as string)}. Write one, or name a recipe.`)
  if (!existsSync(file)) throw usageError(`There is no recipe ${file}.`)
  try {
    return { file, text: readFileSync(file, "utf8") }
  } catch (cause) {
    throw fileError(file, `${reasonOf(cause)}.`)
  }
}

/** A flag's paths start where the user stands, and a recipe's start at its folder. */
async function anchored(storages: Storages, { cacheDir, mediaRoot, read, ...others }: Overrides) {
  const resolve = (path: string) => storages.resolve(path)
  const roots = Object.entries(mediaRoot ?? {}).map(
    async ([name, paths]) => [name, await Promise.all(paths.map(resolve))] as const,
  )
  return {
    ...others,
    ...(read && {
      read: Object.fromEntries(Object.entries(read).map(([name, file]) => [name, absolute(file as string)])),
    }),
    ...(cacheDir && { cacheDir: await resolve(cacheDir) }),
    ...(mediaRoot && { mediaRoot: Object.fromEntries(await Promise.all(roots)) }),
  }
}

/** Reads a recipe, and makes its folder the current one. Flags take the place of its own options. */
export const enterRecipe = (recipe: string, flags: Overrides) =>
  Effect.gen(function* () {
    const storages = yield* StorageAccess
    const overrides = yield* attempt(() => anchored(storages, flags))
    const { file, text } = yield* attempt(() => readRecipe(recipe))
    const { options, exports } = yield* parseRecipe(file, text)
    process.chdir(dirname(file))
    return { options: { ...options, ...overrides }, exports }
  })
