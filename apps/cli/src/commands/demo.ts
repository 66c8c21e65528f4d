import { existsSync, readdirSync } from "node:fs"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { usageError } from "@trajmill/engine/errors"
import { Notice } from "@trajmill/engine/services"
import { fileError, reasonOf } from "@trajmill/io/errors"
import { runtimeFor } from "@trajmill/library/runtime"
import { convert } from "@trajmill/pipeline/convert"
import type { Command } from "commander"
import * as Effect from "effect/Effect"
import { convertSummary } from "../terminal/summary.ts"
import { addJsonFlag } from "./flags.ts"
import { perform } from "./perform.ts"

// A name that no folder of real snapshots has, since the demo writes over what is in it.
const SNAPSHOTS = "invented-snapshots"

const GUIDE = fileURLToPath(new URL("../docs/guide.md", import.meta.url))

const shellWord = (word: string) => (/^[\w./@:=+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)

function nextSteps(folder: string) {
  // `npm start` in a checkout installs no `trajmill` command.
  const trajmill = process.env.npm_lifecycle_event === "start" ? "node dist/cli.js" : "trajmill"
  const at = (...names: string[]) => shellWord(join(folder, ...names))
  return [
    "Try next:",
    `  ${trajmill} view ${at("dataset")}`,
    `  ${trajmill} stats ${at("dataset")}`,
    `  ${trajmill} validate ${at(SNAPSHOTS, "openvistool")} --for llama-factory`,
    `  ${trajmill} convert ${at("dataset")} --to ms-swift --out ${at("for-ms-swift")}`,
    "",
    `The guide does a whole project on these snapshots: ${GUIDE}`,
  ].join("\n")
}

const demo = (folder: string) =>
  Effect.gen(function* () {
    const writeSnapshots = async () => {
      const names = existsSync(folder) ? readdirSync(folder) : []
      if (names.length > 0 && !names.includes(SNAPSHOTS)) return undefined
      const { DATASETS, writeSnapshot } = await import("@trajmill/testkit/snapshots")
      for (const name of DATASETS) await writeSnapshot(name, join(folder, SNAPSHOTS, name))
      return DATASETS.map((name) => join(folder, SNAPSHOTS, name))
    }
    ;(yield* Notice)(`Writing small invented snapshots of the three datasets to ${join(folder, SNAPSHOTS)}`)
    const sources = yield* Effect.tryPromise({
      try: writeSnapshots,
      catch: (cause) => fileError(folder, `${reasonOf(cause)}.`),
    })
    if (!sources)
      return yield* usageError(`${folder} holds other files. Give the demo an empty or new folder with --out.`)
    const report = yield* Effect.provide(convert({ sources, out: join(folder, "dataset") }), runtimeFor({}))
    return {
      text: `${convertSummary(report, process.uptime())}\n\n${nextSteps(folder)}`,
      json: { ok: true, ...report },
    }
  })

export function addDemo(program: Command): void {
  const command = program
    .command("demo")
    .description("write small invented snapshots of the three datasets, and convert them")
    .option("--out <DIR>", "the folder for the snapshots and the converted dataset", "trajmill-demo")
  addJsonFlag(command).action((flags: { out: string; json?: true }) => perform(flags, demo(flags.out)))
}
