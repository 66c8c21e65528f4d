import * as Effect from "effect/Effect"
import * as JSONSchema from "effect/JSONSchema"
import * as Schema from "effect/Schema"
import { parseDocument } from "yaml"
import { type UsageError, usageError } from "../errors.ts"
import type { ExportRequest } from "../plan/run-plan.ts"
import { decodeOptions } from "./decode.ts"
import { EXPORT_OPTIONS, INGEST_OPTIONS, type IngestOptions } from "./options.ts"
import { byName, kebab, type OptionTable, Path } from "./values.ts"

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
})

const Recipe = Schema.Struct({
  sources: Schema.Union(byName(Path), Schema.Array(Path)).annotations({
    description: "NAME: PATH for each source, or a list as on the command line",
  }),
  ...keysOf(INGEST_OPTIONS),
  exports: Schema.Array(Export).annotations({ description: "the datasets to write, from one reading of the sources" }),
}).annotations({ title: "trajmill recipe" })

export const recipeSchema = (): unknown => JSONSchema.make(Recipe)

const keyPath = (path: ReadonlyArray<PropertyKey>) =>
  path.map((key, at) => (typeof key === "number" ? `[${key}]` : `${at > 0 ? "." : ""}${String(key)}`)).join("")

/** A recipe's options and exports. Errors name `file`. */
export const parseRecipe = (
  file: string,
  text: string,
): Effect.Effect<{ options: IngestOptions; exports: ReadonlyArray<ExportRequest> }, UsageError> =>
  Effect.gen(function* () {
    if (text.includes("\0")) return yield* usageError("is UTF-16, or is not text. Save it as UTF-8.")
    const document = parseDocument(text, { merge: true })
    const [problem] = document.errors
    if (problem) return yield* usageError(`is not valid YAML. ${problem.message.trimEnd()}`)
    const value = yield* Effect.try({
      try: () => document.toJS() ?? {},
      catch: (cause) => usageError(`is not valid YAML. ${cause}`),
    })
    const {
      sources: given,
      exports,
      ...options
    } = yield* decodeOptions(Recipe, value, (path) => keyPath(path) || "the recipe")
    const misnamed = Array.isArray(given) ? undefined : Object.keys(given).find((name) => !/^[^=/\\:]+$/.test(name))
    if (misnamed !== undefined)
      return yield* usageError(`sources.${misnamed}: a source's name cannot be empty or hold = / \\ or :.`)
    const sources = Array.isArray(given) ? given : Object.entries(given).map(([name, path]) => `${name}=${path}`)
    if (sources.length === 0 || exports.length === 0)
      return yield* usageError("needs at least one source and one export.")
    return { options: { ...options, sources }, exports }
  }).pipe(Effect.mapError(({ message }) => usageError(`${file}: ${message}`)))
