import { childUri, displayUri, type Storages } from "@trajmill/io/open/storages"
import type { Storage } from "@trajmill/io/storage/storage"
import { usageError } from "../errors.ts"
import type { Holder, MediaTable } from "../ingest/media-table.ts"
import { inputFilesOf } from "../plan/inputs.ts"
import type { SourcePlan } from "../plan/source-plan.ts"
import type { SelectionFiles } from "../select/selection-files.ts"

// An input is never an output. `outputs` are all the places in which a run replaces and removes files.

async function requireOutside(outputs: ReadonlyArray<Storage>, role: string, uri: string) {
  for (const output of outputs) {
    if (!(await output.holds(uri))) continue
    const [input, folder] = [displayUri(uri), displayUri(output.uri)]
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

export async function requireSelectionFilesOutside(
  outputs: ReadonlyArray<Storage>,
  { tokenizer, benchmarks }: SelectionFiles,
): Promise<void> {
  if (tokenizer) await requireOutside(outputs, "the tokenizer", childUri(tokenizer.uri, tokenizer.file))
  for (const benchmark of benchmarks) {
    if ("sources" in benchmark) await requireSourcesOutside(outputs, benchmark.sources, "a benchmark")
    else
      for (const { path } of benchmark.files)
        await requireOutside(outputs, "a benchmark's image", childUri(benchmark.uri, path))
  }
}

/** Rows can name files in an output that lies below one of their roots. No other output can hold their media. */
export async function requireMediaOutside(
  storages: Storages,
  outputs: ReadonlyArray<Storage>,
  media: MediaTable,
): Promise<void> {
  const outputsBelow = new Map<Holder, Storage[]>()
  const findBelow = async ({ uri }: Holder) => {
    const root = await storages.open(uri)
    const held = await Promise.all(outputs.map((output) => root.holds(output.uri)))
    return outputs.filter((_, at) => held[at])
  }
  for (let slot = 0; slot < media.count; slot++) {
    const holder = media.holderOf(slot)
    const known = outputsBelow.get(holder)
    // The slots of an archive or a file of rows all lie in one file.
    if (known && (known.length === 0 || holder.type !== "folder")) continue
    const below = known ?? (await findBelow(holder))
    outputsBelow.set(holder, below)
    await requireOutside(below, "media that a row names", childUri(holder.uri, media.originOf(slot).file))
  }
}
