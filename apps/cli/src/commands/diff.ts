import { attempt } from "@trajmill/engine/errors"
import { StorageAccess } from "@trajmill/engine/services"
import type { Storages } from "@trajmill/io/open/storages"
import { diff } from "@trajmill/store/diff"
import { openSavedCopy, openSide } from "@trajmill/store/diff-sides"
import { type Command, Option } from "commander"
import * as Effect from "effect/Effect"
import { diffMarkdown, diffText } from "../terminal/difference.ts"
import { addJsonFlag } from "./flags.ts"
import { perform } from "./perform.ts"

type DiffFlags = Partial<Record<"json" | "markdown" | "exitCode" | "save", true>>

async function compare(storages: Storages, old: string, now: string, flags: DiffFlags) {
  const copy = flags.save && (await openSavedCopy(storages, old))
  const before = copy ? copy.side : await openSide(storages, old)
  const after = await openSide(storages, now)
  const difference = await diff(before, after)
  await copy?.save(after)
  const text = (flags.markdown ? diffMarkdown : diffText)(difference)
  return { text, json: difference, failed: flags.exitCode && difference.different }
}

export function addDiff(program: Command): void {
  const command = program
    .command("diff")
    .description("list what changed from one export to the next")
    .argument("<OLD>", "a dataset, or a folder with a copy of its manifest.json and index/")
    .argument("<NEW>", "the newer dataset, or such a copy")
    .option("--exit-code", "exit with 1 if they differ")
    .option(
      "--save",
      "then save NEW's manifest and indexes in the folder OLD, for the next comparison; an absent OLD counts as empty",
    )
    .addOption(new Option("--markdown", "print Markdown, as for a CI job's summary").conflicts("json"))
  addJsonFlag(command).action((old: string, now: string, flags: DiffFlags) =>
    perform(
      flags,
      Effect.flatMap(StorageAccess, (storages) => attempt(() => compare(storages, old, now, flags))),
    ),
  )
}
