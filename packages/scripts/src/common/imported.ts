import { createHash } from "node:crypto"
import { readFile } from "node:fs/promises"
import * as Schema from "effect/Schema"

/** A local module that a running script imported, as it was then. */
export const ImportedFile = Schema.Struct({ path: Schema.String, sha256: Schema.String })
export type ImportedFile = typeof ImportedFile.Type

export async function changedImport(files: ReadonlyArray<ImportedFile>): Promise<string | undefined> {
  for (const { path, sha256 } of files) {
    const content = await readFile(path).catch(() => undefined)
    if (!content || createHash("sha256").update(content).digest("hex") !== sha256) return path
  }
  return undefined
}
