import { fileError } from "@trajmill/io/errors"
import { childUri, displayUri, type Storages } from "@trajmill/io/open/storages"
import { forEachAtOnce } from "@trajmill/io/storage/overlap"
import type { FileInfo } from "@trajmill/io/storage/storage"
import { identityOf } from "../digest.ts"
import type { SourcePlan } from "./source-plan.ts"

const CHECKS_AT_ONCE = 16

/** A file that a run reads, as it was when the run found it. */
export interface InputFile {
  readonly uri: string
  readonly file: FileInfo
}

/** The data files and archives of sources. Their rows name the rest. */
export const inputFilesOf = (plans: ReadonlyArray<SourcePlan>): InputFile[] =>
  plans.flatMap(({ uri, files, joined, sources }) => [
    ...[...files, ...joined].map((file) => ({ uri, file })),
    ...[...new Set(sources.map(({ media }) => media))].flatMap(({ roots, archives }) =>
      archives.map((file) => ({ uri: roots[0] as string, file })),
    ),
  ])

export const changedDuringRun = (uri: string, path: string) =>
  fileError(
    displayUri(childUri(uri, path)),
    "changed during the run, so nothing was published. Run the same command again once it is complete.",
  )

/** Call after reading. What was read is then known to be of the one version that the run planned with. */
export async function requireUnchanged(storages: Storages, inputs: ReadonlyArray<InputFile>): Promise<void> {
  // A file that is known by its content's hash lies in a fixed revision.
  const changeable = inputs.filter(({ file }) => !file.version.startsWith("content:"))
  await forEachAtOnce({ requestsAtOnce: CHECKS_AT_ONCE }, changeable, async ({ uri, file }) => {
    const now = await (await storages.open(uri)).stat(file.path)
    if (!now || identityOf(uri, now) !== identityOf(uri, file)) throw changedDuringRun(uri, file.path)
  })
}
