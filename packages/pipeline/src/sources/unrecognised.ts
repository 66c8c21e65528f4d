import { DIALECTS } from "@trajmill/dialects/registry/dialects"
import { type FileError, fileError } from "@trajmill/io/errors"
import { displayUri } from "@trajmill/io/open/storages"
import type { Recognised } from "@trajmill/media/recognise"
import { adviseOn, type Refused } from "./advice.ts"
import { asWhole } from "./containers.ts"
import { nameIn } from "./data-files.ts"
import { mediaBeside } from "./media-beside.ts"

/** The error for a source in which no dialect finds rows. `withReaders` are the sources that `--read` names. */
export async function unrecognised(
  source: Omit<Refused, "files" | "dialect">,
  found: ReadonlyArray<Recognised>,
  withReaders: ReadonlyArray<string>,
): Promise<FileError> {
  const { storage } = source
  // Beside files of many records, a file of one is likely a program's settings.
  const withMany = found.filter(({ looksLike, hasOneRecord, wrapper }) => looksLike && (wrapper || !hasOneRecord))
  const likely = withMany.length > 0 ? withMany : found
  const file = likely.find(({ looksLike }) => looksLike) ?? likely[0]
  if (!file) {
    const folders = (await storage.children("")).filter((name) => name.endsWith("/") && !name.startsWith("."))
    const hint =
      folders.length > 0
        ? ` If it is in one of ${folders.slice(0, 8).join(" ")}, name that folder, or a pattern in quotes such as "FOLDER/**/*.jsonl".`
        : ""
    return fileError(
      displayUri(storage.uri),
      `has no JSONL, JSON, Parquet, Arrow, CSV or tar file at its top, in data/ or in a folder such as train/.${hint}`,
    )
  }
  const name = nameIn(storage, file.path)
  if (!file.looksLike) return fileError(name, "is empty: it holds no rows.")
  const known = DIALECTS.map((dialect) => dialect.name).join(", ")
  const others =
    withReaders.length > 0 && !withReaders.includes(source.name)
      ? ` --read names ${withReaders.join(", ")}, and this source is ${source.name}.`
      : ""
  const beside = await mediaBeside(storage, likely)
  const files = likely.map((one) => ({ ...one, beside: beside.get(one.path), facts: one.wrapper?.facts }))
  const wholeFiles = file.wrapper && likely.map(asWhole)
  const advice = await adviseOn({ ...source, files, wholeFiles, dialect: undefined })
  const problem = `is in no dialect that trajmill knows (${known}). ${file.looksLike}${others}`
  return fileError(name, advice ? `${problem}\n${advice}` : problem)
}
