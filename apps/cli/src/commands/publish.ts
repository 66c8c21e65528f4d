import { inBytes } from "@trajmill/engine/amounts"
import { sumOf } from "@trajmill/engine/collections"
import { counted } from "@trajmill/model/finding"
import { PUBLISH_OPTIONS } from "@trajmill/pipeline/options/publish-options"
import { fieldsOf, Path } from "@trajmill/pipeline/values/values"
import type { PublishReport } from "@trajmill/store/publish/publish"
import type { Command } from "commander"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { oneLine } from "../terminal/text.ts"
import { addFlags, addJsonFlag, decodeFlags, type Flags } from "./flags.ts"
import { perform } from "./perform.ts"

const PublishOptions = Schema.Struct({ folder: Path, to: Path, ...fieldsOf(PUBLISH_OPTIONS) })

/** The Hub's library and an HTTP client come with it. */
export const publishing = Effect.promise(() => import("@trajmill/store/publish/publish"))

export function publishSummary({ to, dryRun, created, commit, commits, files, sent, removed }: PublishReport): string {
  if (commits === 0 && sent.length + removed.length === 0) return `${to} has this dataset already, at commit ${commit}.`
  const amount = `${sent.length.toLocaleString("en-US")} of ${counted(files, "file")} (${inBytes(sumOf(sent, ({ bytes }) => bytes))})`
  const removal = counted(removed.length, "old file")
  if (!dryRun) {
    const repository = created ? `the new ${created} repository ${to}` : to
    return `Sent ${amount}, and removed ${removal}.\nPublished to ${repository}, at commit ${commit}.`
  }
  return [
    ...sent.map(({ path, bytes }) => `send    ${oneLine(path)} (${inBytes(bytes)})`),
    ...removed.map((path) => `remove  ${oneLine(path)}`),
    ...(created ? [`Would create ${to} as a ${created} repository.`] : []),
    `Would send ${amount}, and remove ${removal}, in ${counted(commits, "commit")}.`,
  ].join("\n")
}

export function addPublish(program: Command): void {
  const command = program
    .command("publish")
    .description("send a dataset to the Hugging Face Hub")
    .argument("<DIR>", "a trajmill dataset")
    .argument("<REPOSITORY>", "hf://datasets/OWNER/NAME[@BRANCH]")
    .option("--dry-run", "list what would be sent and removed, and change nothing")
  addFlags(addJsonFlag(command), "Options:", PUBLISH_OPTIONS)
  command.action((folder: string, to: string, { dryRun, ...flags }: Flags) =>
    perform(
      flags,
      Effect.gen(function* () {
        const spelling = { folder: "DIR", to: "REPOSITORY" }
        const options = yield* decodeFlags(PublishOptions, PUBLISH_OPTIONS, { ...flags, folder, to }, spelling)
        const report = yield* (yield* publishing).publish({ ...options, dryRun: dryRun === true })
        return { text: publishSummary(report), json: report }
      }),
    ),
  )
}
