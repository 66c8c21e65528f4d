import { attempt, usageError } from "@trajmill/engine/errors"
import { StorageAccess } from "@trajmill/engine/services"
import { INGEST_OPTIONS, LINK_OPTIONS, SIZE_GATE_OPTIONS } from "@trajmill/pipeline/options/options"
import { type RecipeExport, recipeSchema } from "@trajmill/pipeline/options/recipe"
import { fieldsOf } from "@trajmill/pipeline/values/values"
import type { Command } from "commander"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { asJson } from "../terminal/text.ts"
import { DRY_RUN_HELP, planned, written } from "./convert.ts"
import { addFlags, addJsonFlag, decodeFlags, type Flags } from "./flags.ts"
import { perform } from "./perform.ts"
import { publishing, publishSummary } from "./publish.ts"
import { enterRecipe, NAMES } from "./recipe.ts"

const OVERRIDES = { ...INGEST_OPTIONS, ...LINK_OPTIONS, ...SIZE_GATE_OPTIONS }
const Overrides = Schema.Struct(fieldsOf(OVERRIDES))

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
    const { link, minRows, ...overrides } = yield* decodeFlags(Overrides, OVERRIDES, flags)
    const { options, exports: listed } = yield* enterRecipe(recipe, overrides)
    const exports = listed.map(({ publish: _to, public: _public, ...one }) => ({
      ...one,
      link: link ?? one.link,
      minRows: minRows ?? one.minRows,
    }))
    const repositories = yield* repositoriesOf(listed, dryRun === true)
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
    .description("write each export of a recipe, reading the sources once")
    .argument("[RECIPE]", `a YAML file, or a folder that has a ${NAMES[0]}`, ".")
    .option("--dry-run", DRY_RUN_HELP)
    .option("--schema", "print the JSON Schema of recipes")
  addFlags(addJsonFlag(command), "Override the recipe:", OVERRIDES)
  command.action((recipe: string, { schema, ...flags }: Flags) =>
    perform(
      flags,
      schema ? Effect.sync(() => ({ text: asJson(recipeSchema()), json: recipeSchema() })) : run(recipe, flags),
    ),
  )
}
