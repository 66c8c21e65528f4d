import { inBytes } from "@trajmill/engine/amounts"
import { runtimeFor } from "@trajmill/library/runtime"
import { counted } from "@trajmill/model/finding"
import { VERIFY_OPTIONS, VerifyOptions } from "@trajmill/pipeline/options/verify-options"
import { type VerifyReport, verify } from "@trajmill/store/verify"
import type { Command } from "commander"
import * as Effect from "effect/Effect"
import { oneLine } from "../terminal/text.ts"
import { addFlags, addJsonFlag, decodeFlags, type Flags } from "./flags.ts"
import { perform } from "./perform.ts"

function summary({ ok, out, files, hashedFiles, hashedBytes, faults, repaired }: VerifyReport) {
  const contents =
    hashedFiles > 0
      ? `Checked the contents of ${counted(hashedFiles, "file")} (${inBytes(hashedBytes)}). Files such as README.md have no checksum.`
      : "The contents of shards and media were not checked. To check them, add --full."
  const remedy = repaired
    ? "The next run of its convert command or recipe writes each damaged file again."
    : "To mend it, add --repair, then run its convert command or recipe again."
  return [
    ...faults.map(({ file, problem }) => oneLine(`${file} ${problem}.`)),
    `Checked the presence and size of ${counted(files, "file")}.`,
    contents,
    ok ? `${oneLine(out)} matches its manifest.` : `${oneLine(out)} has ${counted(faults.length, "fault")}. ${remedy}`,
  ].join("\n")
}

export function addVerify(program: Command): void {
  const command = program
    .command("verify")
    .description("check a dataset against its manifest")
    .argument("<DIR>", "a trajmill dataset")
  addFlags(addJsonFlag(command), "Options:", VERIFY_OPTIONS).action((folder: string, flags: Flags) =>
    perform(
      flags,
      Effect.gen(function* () {
        const options = yield* decodeFlags(VerifyOptions, VERIFY_OPTIONS, { ...flags, folder }, { folder: "DIR" })
        const report = yield* Effect.provide(verify(options), runtimeFor(options))
        return { text: summary(report), json: report, failed: !report.ok }
      }),
    ),
  )
}
