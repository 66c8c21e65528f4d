import { readAll, type Storage, writeAll } from "@trajmill/io/storage/storage"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { InsidePath } from "../dataset/manifest.ts"
import { unlessUnreadable } from "../errors.ts"
import type { SourcePlan } from "../plan/source-plan.ts"
import { WORK } from "./layout.ts"

// A dataset names no absolute path, so where its findings' rows lie is kept with its work, for the viewer.

const SOURCE_FILES = `${WORK}/source-files.json`

const SourceFile = Schema.Struct({
  source: Schema.String,
  uri: Schema.String,
  file: InsidePath,
  version: Schema.String,
})
export type SourceFile = typeof SourceFile.Type

export const sourceFilesOf = (plans: ReadonlyArray<SourcePlan>): SourceFile[] =>
  plans.flatMap(({ uri, sources, files, joined }) =>
    sources.flatMap(({ name }) =>
      [...files, ...joined].map(({ path, version }) => ({ source: name, uri, file: path, version })),
    ),
  )

export const rememberSourceFiles = (output: Storage, plans: ReadonlyArray<SourcePlan>): Promise<void> =>
  writeAll(output, SOURCE_FILES, JSON.stringify(sourceFilesOf(plans)))

/** Only local ones: a dataset can come from anywhere, and must not make its reader fetch anything. */
export async function recallSourceFiles(output: Storage): Promise<ReadonlyArray<SourceFile>> {
  const text = (await unlessUnreadable(() => readAll(output, SOURCE_FILES)))?.toString()
  const files = Option.getOrElse(Schema.decodeUnknownOption(Schema.parseJson(Schema.Array(SourceFile)))(text), () => [])
  return files.filter(({ uri }) => uri.startsWith("file:///"))
}
