import { runtimeFor } from "@trajmill/library/runtime"
import { EXPORT_OPTIONS, INGEST_OPTIONS, ValidateOptions, WRITING_OPTIONS } from "@trajmill/pipeline/options/options"
import { validate } from "@trajmill/pipeline/validate"
import { type Command, Option } from "commander"
import * as Effect from "effect/Effect"
import { validateSummary } from "../terminal/summary.ts"
import { SOURCE_HELP } from "./convert.ts"
import { addFlags, addJsonFlag, addSelectionFlags, decodeFlags, type Flags } from "./flags.ts"
import { perform } from "./perform.ts"

const { to, ...exportOptions } = WRITING_OPTIONS

export function addValidate(program: Command): void {
  const command = program
    .command("validate")
    .description("report what convert would find, and write no dataset")
    .argument("<SOURCE...>", SOURCE_HELP)
  addJsonFlag(command)
  addFlags(command, "Reading:", INGEST_OPTIONS)
  const preflight = { ...to, help: "also list the rows that this target of convert would lose or change" }
  addFlags(command, "The export to try:", { for: preflight, ...exportOptions })
  addSelectionFlags(command)
  // Left unknown, --to would get the suggestion --tool.
  command.addOption(new Option("--to <TARGET>").hideHelp())
  command.on("option:to", () => command.error("error: validate takes its target as --for, and not as --to."))
  command.action((sources: string[], { for: target, ...flags }: Flags) =>
    perform(
      flags,
      Effect.gen(function* () {
        const given = { ...flags, sources, to: target }
        const options = yield* decodeFlags(ValidateOptions, { ...INGEST_OPTIONS, ...EXPORT_OPTIONS }, given, {
          to: "--for",
        })
        const report = yield* Effect.provide(validate(options), runtimeFor(options))
        return { text: validateSummary(report), json: report, failed: !report.ok }
      }),
    ),
  )
}
