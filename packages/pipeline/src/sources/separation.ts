import { usageError } from "@trajmill/engine/errors"
import { childUri, displayUri, type Storages } from "@trajmill/io/open/storages"
import type { Storage } from "@trajmill/io/storage/storage"
import type { MediaContainer, MediaTable } from "@trajmill/media/table"
import { inputFilesOf, type SourcePlan } from "./source-plan.ts"

// An input is never an output. `outputs` are all the places in which a run replaces and removes files.

export async function requireOutside(outputs: ReadonlyArray<Storage>, role: string, uri: string) {
  for (const output of outputs) {
    if (!(await output.holds(uri))) continue
    const input = displayUri(uri)
    const folder = displayUri(output.uri)
    const problem =
      input === folder
        ? `${folder} is both ${role} and the output.`
        : `${input} is ${role}, and lies in ${folder}, which this run writes.`
    throw usageError(`${problem} Choose another --out.`)
  }
}

/** `role` is what the user knows the sources as, such as "a benchmark". */
export async function requireSourcesOutside(
  outputs: ReadonlyArray<Storage>,
  plans: ReadonlyArray<SourcePlan>,
  role = "a source",
): Promise<void> {
  for (const { uri, file } of inputFilesOf(plans)) await requireOutside(outputs, role, childUri(uri, file.path))
  for (const { uri, sources } of plans) {
    await requireOutside(outputs, role, uri)
    for (const { media, attachments } of sources) {
      for (const root of media.roots) await requireOutside(outputs, `a media root of ${role}`, root)
      for (const { uri, path } of attachments) await requireOutside(outputs, role, childUri(uri, path))
    }
  }
}

/**
 * Rows can name files in an output that lies below one of their roots. No other output can hold their media.
 * Media ids below `first` have been checked before.
 */
export async function requireMediaOutside(
  storages: Storages,
  outputs: ReadonlyArray<Storage>,
  media: MediaTable,
  first = 0,
): Promise<void> {
  const outputsBelow = new Map<MediaContainer, Storage[]>()
  const findBelow = async ({ uri }: MediaContainer) => {
    const root = await storages.open(uri)
    const held = await Promise.all(outputs.map((output) => root.holds(output.uri)))
    return outputs.filter((_, at) => held[at])
  }
  for (let mediaId = first; mediaId < media.count; mediaId++) {
    const container = media.containerOf(mediaId)
    if (container.type === "fragment") continue
    const known = outputsBelow.get(container)
    // The items of an archive or a file of rows all lie in one file.
    if (known && (known.length === 0 || container.type !== "folder")) continue
    const below = known ?? (await findBelow(container))
    outputsBelow.set(container, below)
    await requireOutside(below, "media that a row names", childUri(container.uri, media.originOf(mediaId).file))
  }
}
