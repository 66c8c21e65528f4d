import type { Exporter } from "@trajmill/dialects/exporter"
import { counted } from "@trajmill/model/finding"
import type { TableOperation } from "../operations/operation.ts"

/** A path such as /home/NAME/… tells whoever gets the dataset about the machine that it came from. */
export const warnOfAbsolutePaths = (exporter: Exporter): TableOperation => ({
  name: "warn of absolute paths",
  run: (table) => ({ table }),
  report(written) {
    // A trainer's rows name the stored files, and keep a source's own text only in a task's columns.
    const trait = exporter.takesColumns ? "absolute-paths-in-columns" : "absolute-paths"
    const telling = written.filter(({ traits }) => traits?.includes(trait)).groupBy((row) => row.source.name)
    const warnings = Array.from(telling, ([source, own]) => {
      const found = `In ${counted(own.length, "row")} of ${source}, such as ${own.at(0).id}, a media path is absolute, and the shards keep it.`
      return `${found} To remove its start, convert the original files with --read ${source}=FILE, and in that file write path-prefix: { /START/: ./ }`
    })
    return { warnings }
  },
})
