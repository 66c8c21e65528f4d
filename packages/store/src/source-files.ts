import { unlessUnreadable } from "@trajmill/engine/errors"
import { readAll, type Storage, writeAll } from "@trajmill/io/storage/storage"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { WORK } from "./layout.ts"
import { InsidePath } from "./manifest.ts"

// A dataset names no absolute path, so where its findings' rows lie is kept with its work, for the viewer.

const SOURCE_FILES = `${WORK}/source-files.json`

const SourceFile = Schema.Struct({
  source: Schema.String,
  uri: Schema.String,
  file: InsidePath,
  version: Schema.String,
})
export type SourceFile = typeof SourceFile.Type

export const rememberSourceFiles = (output: Storage, files: ReadonlyArray<SourceFile>): Promise<void> =>
  writeAll(output, SOURCE_FILES, JSON.stringify(files))

/** Only local ones: a dataset can come from anywhere, and must not make its reader fetch anything. */
export async function recallSourceFiles(output: Storage): Promise<ReadonlyArray<SourceFile>> {
  const text = (await unlessUnreadable(() => readAll(output, SOURCE_FILES)))?.toString()
  const files = Option.getOrElse(Schema.decodeUnknownOption(Schema.parseJson(Schema.Array(SourceFile)))(text), () => [])
  return files.filter(({ uri }) => uri.startsWith("file:///"))
}
