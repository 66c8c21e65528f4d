import { runtimeFor } from "@trajmill/library/runtime"
import { convertAll } from "@trajmill/pipeline/convert"
import { dryRun } from "@trajmill/pipeline/dry-run"
import type { ExportRequest } from "@trajmill/pipeline/options/export-plan"
import {
  ConvertOptions,
  EXPORT_OPTIONS,
  INGEST_OPTIONS,
  type IngestOptions,
  WRITING_OPTIONS,
} from "@trajmill/pipeline/options/options"
import type { Command } from "commander"
import * as Effect from "effect/Effect"
import { convertSummary, planSummary } from "../terminal/summary.ts"
import { addFlags, addJsonFlag, addSelectionFlags, decodeFlags, type Flags } from "./flags.ts"
import { perform } from "./perform.ts"

export const SOURCE_HELP = "a snapshot folder, a data file or a trajmill dataset, as PATH or NAME=PATH"

export const DRY_RUN_HELP = "print the work to do and the work that is cached, and write nothing"

// A dry run keeps its work in a temporary folder, which a cluster's workers cannot see.
export const planned = (options: IngestOptions, requests: ReadonlyArray<ExportRequest>) =>
  Effect.map(Effect.provide(dryRun(options, requests), runtimeFor(options.cluster ? {} : options)), (plan) => ({
    text: planSummary(plan),
    json: plan,
    failed: !plan.ok,
  }))

export const written = (options: IngestOptions, requests: ReadonlyArray<ExportRequest>) =>
  Effect.map(Effect.provide(convertAll(options, requests), runtimeFor(options)), (reports) => ({
    text: reports.map((report) => convertSummary(report, process.uptime())).join("\n\n"),
    reports,
  }))

export function addConvert(program: Command): void {
  const command = program
    .command("convert")
    .description("read and validate sources, and write one dataset that stores each image once")
    .argument("<SOURCE...>", SOURCE_HELP)
    .requiredOption("--out <DIR>", "the dataset's folder: new, empty, or an earlier output")
    .option("--dry-run", DRY_RUN_HELP)
  addJsonFlag(command)
  addFlags(command, "Writing:", WRITING_OPTIONS)
  addSelectionFlags(command)
  addFlags(command, "Reading:", INGEST_OPTIONS)
  command.action((sources: string[], { dryRun: onlyPlan, ...flags }: Flags) =>
    perform(
      flags,
      Effect.gen(function* () {
        const options = yield* decodeFlags(
          ConvertOptions,
          { ...INGEST_OPTIONS, ...EXPORT_OPTIONS },
          { ...flags, sources },
        )
        if (onlyPlan) return yield* planned(options, [options])
        const { text, reports } = yield* written(options, [options])
        return { text, json: { ok: true, ...reports[0] } }
      }),
    ),
  )
}
