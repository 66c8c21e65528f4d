import { fileError } from "@trajmill/io/errors"
import { childUri, displayUri, type Storages } from "@trajmill/io/open/storages"
import { mapAtOnce } from "@trajmill/io/storage/overlap"
import * as Schema from "effect/Schema"
import { identityOf } from "./digest.ts"
import { FileVersion } from "./files.ts"

const CHECKS_AT_ONCE = 16

/** A file that a run reads, as it was when the run found it. */
export const InputFile = Schema.Struct({ uri: Schema.String, file: FileVersion })
export type InputFile = typeof InputFile.Type

export const changedDuringRun = (uri: string, path: string) =>
  fileError(
    displayUri(childUri(uri, path)),
    "changed during the run, so nothing was published. Run the same command again once it is complete.",
  )

/** Call after reading. What was read is then known to be of the one version that the run planned with. */
export async function requireUnchanged(storages: Storages, inputs: ReadonlyArray<InputFile>): Promise<void> {
  // A file that is known by its content's hash lies in a fixed revision.
  const changeable = inputs.filter(({ file }) => !file.version.startsWith("content:"))
  await mapAtOnce({ requestsAtOnce: CHECKS_AT_ONCE }, changeable, async ({ uri, file }) => {
    const now = await (await storages.open(uri)).stat(file.path)
    if (!now || identityOf(uri, now) !== identityOf(uri, file)) throw changedDuringRun(uri, file.path)
  })
}
