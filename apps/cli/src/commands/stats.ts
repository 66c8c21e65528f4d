import { existsSync } from "node:fs"
import { mkdir, readFile, writeFile } from "node:fs/promises"
import { dirname } from "node:path"
import { usageError } from "@trajmill/engine/errors"
import { Notice } from "@trajmill/engine/services"
import { fileError, reasonOf } from "@trajmill/io/errors"
import { runtimeFor } from "@trajmill/library/runtime"
import { STATS_OPTIONS, StatsOptions, TOKEN_OPTIONS } from "@trajmill/viewer/options"
import type { Stats } from "@trajmill/viewer/stats"
import type { Command } from "commander"
import * as Effect from "effect/Effect"
import { statsSummary } from "../terminal/stats.ts"
import { SOURCE_HELP } from "./convert.ts"
import { addFlags, addJsonFlag, decodeFlags, type Flags } from "./flags.ts"
import { perform } from "./perform.ts"
import { VIEWER_ASSETS } from "./view.ts"

async function pageOf(stats: Stats) {
  const { statsHtml } = await import("@trajmill/viewer/plots/report")
  return statsHtml(stats, await readFile(new URL("style.css", VIEWER_ASSETS), "utf8"))
}

const save = (file: string, page: string) =>
  Effect.tryPromise({
    try: () => mkdir(dirname(file), { recursive: true }).then(() => writeFile(file, `${page}\n`)),
    catch: (cause) => fileError(file, `cannot be written (${reasonOf(cause)}).`),
  })

const report = (sources: string[], { html, ...flags }: Flags) =>
  Effect.gen(function* () {
    const options = yield* decodeFlags(StatsOptions, STATS_OPTIONS, { ...flags, sources })
    if (html === true && flags.json) return yield* usageError("--json and --html would both print. Give --html a file.")
    // `--html a.jsonl b.jsonl` takes a source for the page's name.
    if (typeof html === "string" && existsSync(html) && !/\.html?$/i.test(html)) {
      return yield* usageError(`--html would write over ${html}. Give it a new name, or one that ends in .html.`)
    }
    const { stats } = yield* Effect.promise(() => import("@trajmill/viewer/commands/stats"))
    const json = yield* stats(options, runtimeFor(options))
    if (html === true) return { text: yield* Effect.promise(() => pageOf(json)), json }
    if (typeof html === "string") {
      yield* save(html, yield* Effect.promise(() => pageOf(json)))
      ;(yield* Notice)(`Wrote ${html}`)
    }
    return { text: statsSummary(json), json }
  })

export function addStats(program: Command): void {
  const command = program
    .command("stats")
    .description("count rows, tools, lengths, media and findings")
    .argument("<SOURCE...>", SOURCE_HELP)
    .option("--html [FILE]", "write one self-contained page with plots, to FILE or else to stdout")
  addFlags(addJsonFlag(command), "Tokens:", TOKEN_OPTIONS)
  addFlags(command, "Reading:", STATS_OPTIONS).action((sources: string[], flags: Flags) =>
    perform(flags, report(sources, flags)),
  )
}
