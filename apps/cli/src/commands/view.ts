import { runtimeFor } from "@trajmill/library/runtime"
import { VIEW_OPTIONS, ViewOptions } from "@trajmill/viewer/options"
import type { Command } from "commander"
import * as Effect from "effect/Effect"
import { SOURCE_HELP } from "./convert.ts"
import { addFlags, decodeFlags, type Flags } from "./flags.ts"
import { perform } from "./perform.ts"

/** The built app, beside the bundles. */
export const VIEWER_ASSETS = new URL("./viewer/", import.meta.url)

function announce(url: string) {
  process.stdout.write(`${url}\n`)
  process.stderr.write("Open this address in a browser. Ctrl+C stops the viewer.\n")
}

export function addView(program: Command): void {
  const command = program
    .command("view")
    .description("look through the rows in a browser, with their images and video")
    .argument("<SOURCE...>", SOURCE_HELP)
  addFlags(command, "Options:", VIEW_OPTIONS).action((sources: string[], flags: Flags) =>
    perform(
      { untilStopped: true },
      Effect.gen(function* () {
        const options = yield* decodeFlags(ViewOptions, VIEW_OPTIONS, { ...flags, sources })
        const { view } = yield* Effect.promise(() => import("@trajmill/viewer/commands/view"))
        return yield* view(options, { runtime: runtimeFor(options), assets: VIEWER_ASSETS, announce })
      }),
    ),
  )
}
