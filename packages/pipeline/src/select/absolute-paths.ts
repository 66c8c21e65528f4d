import { groupBy } from "@trajmill/engine/collections"
import { counted } from "@trajmill/model/finding"
import type { Entries } from "../rows/entry.ts"
import type { Selecting } from "./selecting.ts"

/** A path such as /home/NAME/… tells whoever gets the dataset about the machine that it came from. */
export function warnOfAbsolutePaths({ plan: { exporter }, notes }: Selecting, written: Entries): void {
  // A trainer's rows name the stored files, and keep a source's own text only in a task's columns.
  const trait = exporter.takesColumns ? "absolute-paths-in-columns" : "absolute-paths"
  const telling = written.filter(({ traits }) => traits?.includes(trait))
  for (const [source, own] of groupBy(telling, (row) => row.source.name)) {
    const found = `In ${counted(own.length, "row")} of ${source}, such as ${own[0]?.id}, a media path is absolute, and the shards keep it.`
    notes.warn(
      `${found} To remove its start, convert the original files with --read ${source}=FILE, and in that file write path-prefix: { /START/: ./ }`,
    )
  }
}
