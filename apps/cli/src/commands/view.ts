import { attempt, usageError } from "@trajmill/engine/errors"
import { StorageAccess } from "@trajmill/engine/services"
import { runtimeFor } from "@trajmill/library/runtime"
import { VIEW_OPTIONS, ViewOptions } from "@trajmill/viewer/options"
import type { Command } from "commander"
import * as Effect from "effect/Effect"
import { SOURCE_HELP } from "./convert.ts"
import { addFlags, decodeFlags, type Flags } from "./flags.ts"
import { perform } from "./perform.ts"
import { enterRecipe } from "./recipe.ts"

/** The built app, beside the bundles. */
export const VIEWER_ASSETS = new URL("./viewer/", import.meta.url)

function announce(url: string) {
  process.stdout.write(`${url}\n`)
  process.stderr.write("Open this address in a browser. Ctrl+C stops the viewer.\n")
}

const isRecipe = (source: string) => /\.ya?ml$/i.test(source)

/** The options as they are, or those of the recipe that they name. */
const withRecipe = ({ sources, ...flags }: ViewOptions) =>
  Effect.gen(function* () {
    const recipe = sources.find(isRecipe)
    if (recipe === undefined) return { options: { ...flags, sources }, exports: undefined }
    if (sources.length > 1)
      return yield* usageError(`${recipe} is a recipe, which names its own sources. View it alone.`)
    const storages = yield* StorageAccess
    const marks = yield* attempt(() => flags.marks && storages.resolve(flags.marks))
    const { options, exports } = yield* enterRecipe(recipe, flags)
    return { options: { ...flags, ...options, marks }, exports }
  })

export function addView(program: Command): void {
  const command = program
    .command("view")
    .description("look through the rows in a browser, mark them, and see what a recipe does to them")
    .argument("<SOURCE...>", `${SOURCE_HELP}; or one recipe, as FILE.yaml`)
  addFlags(command, "Options:", VIEW_OPTIONS).action((sources: string[], flags: Flags) =>
    perform(
      { untilStopped: true },
      Effect.gen(function* () {
        const { options, exports } = yield* withRecipe(
          yield* decodeFlags(ViewOptions, VIEW_OPTIONS, { ...flags, sources }),
        )
        const { view } = yield* Effect.promise(() => import("@trajmill/viewer/commands/view"))
        const runtime = runtimeFor({ workers: options.workers })
        return yield* view(options, { runtime, assets: VIEWER_ASSETS, announce }, exports)
      }),
    ),
  )
}
