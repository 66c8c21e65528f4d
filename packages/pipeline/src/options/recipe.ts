import { attempt, type UsageError, usageError } from "@trajmill/engine/errors"
import * as Effect from "effect/Effect"
import * as JSONSchema from "effect/JSONSchema"
import * as Schema from "effect/Schema"
import { GivenSteps } from "../steps/given.ts"
import { STEP_KINDS } from "../steps/steps.ts"
import { decodeOptions } from "../values/decode.ts"
import { parseYaml } from "../values/text-files.ts"
import { byName, kebab, listOf, type OptionTable, Path } from "../values/values.ts"
import type { ExportRequest } from "./export-plan.ts"
import { EXPORT_OPTIONS, INGEST_OPTIONS, type IngestOptions, LINK_OPTIONS, SIZE_GATE_OPTIONS } from "./options.ts"
import { PUBLISH_OPTIONS } from "./publish-options.ts"

/** A table's options under the names of their flags. */
const keysOf = (table: OptionTable) =>
  Object.fromEntries(
    Object.entries(table).map(([key, { schema, help }]) => [
      key,
      Schema.optional(schema as Schema.Schema.AnyNoContext)
        .annotations({ description: help })
        .pipe(Schema.fromKey(kebab(key))),
    ]),
  )

const Export = Schema.Struct({
  out: Path.annotations({ description: "the dataset's folder" }),
  ...keysOf(EXPORT_OPTIONS),
  transform: Schema.optional(GivenSteps),
  publish: Schema.optional(Path).annotations({ description: "then send it to this hf://datasets/OWNER/NAME[@BRANCH]" }),
  ...keysOf(PUBLISH_OPTIONS),
})

export type RecipeExport = ExportRequest & { readonly publish?: string; readonly public?: boolean }

const Recipe = Schema.Struct({
  sources: Schema.Union(byName(Path), Schema.Array(Path)).annotations({
    description: "NAME: PATH for each source, or a list as on the command line",
  }),
  ...keysOf(INGEST_OPTIONS),
  link: Schema.optional(LINK_OPTIONS.link.schema).annotations({
    description: "for each export that has no link of its own",
  }),
  "min-rows": Schema.optional(SIZE_GATE_OPTIONS.minRows.schema).annotations({
    description: "for each export that has no min-rows of its own",
  }),
  transform: Schema.optional(GivenSteps),
  exports: Schema.Array(Export),
})

/** For editors. A run checks each step against its own kind, which gives better messages than a union would. */
export function recipeSchema(): unknown {
  const steps = listOf(Schema.Union(Path, ...STEP_KINDS.map(({ entry }) => entry))).annotations({ identifier: "Steps" })
  const transform = (description: string) => Schema.optional(steps).annotations({ description })
  const exports = Schema.Array(Schema.Struct({ ...Export.fields, transform: transform("then these steps") }))
  return JSONSchema.make(
    Schema.Struct({
      ...Recipe.fields,
      transform: transform("steps that change the rows of every export"),
      exports: exports.annotations({ description: "the datasets to write, from one reading of the sources" }),
    }).annotations({ title: "trajmill recipe" }),
  )
}

const keyPath = (path: ReadonlyArray<PropertyKey>) =>
  path.map((key, at) => (typeof key === "number" ? `[${key}]` : `${at > 0 ? "." : ""}${String(key)}`)).join("")

/** A recipe's options and exports. Errors name `file`. */
export const parseRecipe = (
  file: string,
  text: string,
): Effect.Effect<{ options: IngestOptions; exports: ReadonlyArray<RecipeExport> }, UsageError> =>
  Effect.gen(function* () {
    if (text.includes("\0")) return yield* usageError("is UTF-16, or is not text. Save it as UTF-8.")
    const value = (yield* attempt(() => parseYaml(text))) ?? {}
    const misplaced = Object.keys(value).find((key) => key in Export.fields && !(key in Recipe.fields))
    if (misplaced) return yield* usageError(`${misplaced} belongs in an export, and not at the top of the recipe.`)
    const {
      sources: given,
      exports,
      link,
      "min-rows": minRows,
      transform: shared = [],
      ...options
    } = yield* decodeOptions(Recipe, value, (path) => keyPath(path) || "the recipe")
    const misnamed = Array.isArray(given) ? undefined : Object.keys(given).find((name) => !/^[^=/\\:]+$/.test(name))
    if (misnamed !== undefined)
      return yield* usageError(`sources.${misnamed}: a source's name cannot be empty or hold = / \\ or :.`)
    const sources = Array.isArray(given) ? given : Object.entries(given).map(([name, path]) => `${name}=${path}`)
    if (sources.length === 0 || exports.length === 0)
      return yield* usageError("needs at least one source and one export.")
    const idle = exports.findIndex((one) => "public" in one && one.publish === undefined)
    if (idle >= 0) return yield* usageError(`exports[${idle}].public needs publish, which names the repository.`)
    const withSteps = exports.map((one) => ({
      link,
      minRows,
      ...one,
      transform: [...shared, ...(one.transform ?? [])],
    }))
    return { options: { ...options, sources }, exports: withSteps }
  }).pipe(Effect.mapError(({ message }) => usageError(`${file}: ${message}`)))
