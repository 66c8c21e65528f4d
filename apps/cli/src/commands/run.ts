import { existsSync, readFileSync, statSync } from "node:fs"
import { resolve as absolute, dirname, join } from "node:path"
import { attempt, usageError } from "@trajmill/engine/errors"
import { StorageAccess } from "@trajmill/engine/services"
import { fileError, reasonOf } from "@trajmill/io/errors"
import type { Storages } from "@trajmill/io/open/storages"
import { INGEST_OPTIONS, LINK_OPTIONS } from "@trajmill/pipeline/options/options"
import { parseRecipe, type RecipeExport, recipeSchema } from "@trajmill/pipeline/options/recipe"
import { fieldsOf } from "@trajmill/pipeline/values/values"
import type { Command } from "commander"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { asJson } from "../terminal/text.ts"
import { DRY_RUN_HELP, planned, written } from "./convert.ts"
import { addFlags, addJsonFlag, decodeFlags, type Flags } from "./flags.ts"
import { perform } from "./perform.ts"
import { publishing, publishSummary } from "./publish.ts"

const NAMES = ["trajmill.yaml", "trajmill.yml"]
const OVERRIDES = { ...INGEST_OPTIONS, ...LINK_OPTIONS }
const Overrides = Schema.Struct(fieldsOf(OVERRIDES))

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
async function anchored(storages: Storages, { cacheDir, mediaRoot, read, ...others }: typeof Overrides.Type) {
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

/** Checked before the run, which may take hours. */
const repositoriesOf = (exports: ReadonlyArray<RecipeExport>, dryRun: boolean) =>
  Effect.gen(function* () {
    const { cancellation } = yield* StorageAccess
    const names: string[] = []
    for (const to of exports.flatMap(({ publish }) => publish ?? [])) {
      const { branchAt } = yield* publishing
      const { name } = yield* attempt(() => branchAt(to, cancellation, dryRun))
      if (names.includes(name)) return yield* usageError(`Two exports publish to ${name}. Give each its own.`)
      names.push(name)
    }
    return names
  })

const run = (recipe: string, { dryRun, ...flags }: Flags) =>
  Effect.gen(function* () {
    const storages = yield* StorageAccess
    const { link, ...overrides } = yield* Effect.flatMap(decodeFlags(Overrides, OVERRIDES, flags), (given) =>
      attempt(() => anchored(storages, given)),
    )
    const { file, text } = yield* attempt(() => readRecipe(recipe))
    const { options: stated, exports: listed } = yield* parseRecipe(file, text)
    const exports = listed.map(({ publish: _to, public: _public, ...one }) => ({ ...one, link: link ?? one.link }))
    const repositories = yield* repositoriesOf(listed, dryRun === true)
    process.chdir(dirname(file))
    const options = { ...stated, ...overrides }
    if (dryRun) {
      const plan = yield* planned(options, exports)
      return { ...plan, text: [plan.text, ...repositories.map((name) => `Would then publish to ${name}.`)].join("\n") }
    }
    const { text: summary, reports } = yield* written(options, exports)
    const published = yield* Effect.forEach(listed, ({ out: folder, publish: to, public: isPublic }) =>
      to === undefined
        ? Effect.succeed(undefined)
        : Effect.flatMap(publishing, ({ publish }) => publish({ folder, to, public: isPublic })),
    )
    return {
      text: [summary, ...published.flatMap((report) => (report ? publishSummary(report) : []))].join("\n\n"),
      json: { ok: true, exports: reports.map((report, at) => ({ ...report, published: published[at] })) },
    }
  })

export function addRun(program: Command): void {
  const command = program
    .command("run")
    .description("write each export of a recipe, from one reading of its sources")
    .argument("[RECIPE]", `a YAML file, or a folder that has a ${NAMES[0]}`, ".")
    .option("--dry-run", DRY_RUN_HELP)
    .option("--schema", "print the JSON Schema of recipes")
  addFlags(addJsonFlag(command), "In place of the recipe's own:", OVERRIDES)
  command.action((recipe: string, { schema, ...flags }: Flags) =>
    perform(
      flags,
      schema ? Effect.sync(() => ({ text: asJson(recipeSchema()), json: recipeSchema() })) : run(recipe, flags),
    ),
  )
}
