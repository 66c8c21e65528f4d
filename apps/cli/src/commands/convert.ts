import { convert } from "@trajmill/pipeline/convert"
import { ConvertOptions, EXPORT_OPTIONS, INGEST_OPTIONS } from "@trajmill/pipeline/options/options"
import type { Command } from "commander"
import * as Effect from "effect/Effect"
import { addFlags, addJsonFlag, decodeFlags, type Flags } from "../flags.ts"
import { perform } from "../perform.ts"
import { runtimeFor } from "../runtime.ts"
import { convertSummary } from "../terminal/summary.ts"

export const SOURCE_HELP = "a snapshot folder, a data file or a trajmill dataset, as PATH or NAME=PATH"

export function addConvert(program: Command): void {
  const command = program
    .command("convert")
    .description("read, validate and deduplicate sources, and write one dataset")
    .argument("<SOURCE...>", SOURCE_HELP)
    .requiredOption("--out <DIR>", "the dataset's folder: new, empty, or an earlier output")
  addJsonFlag(command)
  addFlags(command, "Writing:", EXPORT_OPTIONS)
  addFlags(command, "Reading:", INGEST_OPTIONS)
  command.action((sources: string[], flags: Flags) =>
    perform(
      flags,
      Effect.gen(function* () {
        const options = yield* decodeFlags(
          ConvertOptions,
          { ...INGEST_OPTIONS, ...EXPORT_OPTIONS },
          { ...flags, sources },
        )
        const report = yield* Effect.provide(convert(options), runtimeFor(options))
        return { text: convertSummary(report, process.uptime()), json: { ok: true, ...report } }
      }),
    ),
  )
}
