import type { RunError } from "@trajmill/engine/errors"
import type * as Effect from "effect/Effect"
import type { Selection } from "../options/selection-plan.ts"
import type { Entries } from "../rows/entry.ts"
import type { ExportRun } from "../rows/export-run.ts"
import type { Services } from "../rows/reading.ts"
import type { Names } from "./names.ts"
import type { Notes } from "./notes.ts"
import type { SelectionFiles } from "./selection-files.ts"

/** What the steps that choose one export's rows share. */
export interface Selecting extends ExportRun {
  readonly files: SelectionFiles
  readonly notes: Notes
  readonly names: Names
}

/**
 * What a step must know of a row: only its source, its labels and counts, what its media's bytes say, or all other
 * rows too. It runs as soon as that is known, so that no media is read for a row that a label filters out.
 */
export type Need = "source" | "labels" | "media" | "all rows"

export interface SelectionStep {
  readonly needs: Need
  /** Whether the options ask for it. */
  isWanted(selection: Selection, files: SelectionFiles): unknown
  /** Gives the rows that stay. `earlier` are those that came through in earlier batches. */
  apply(
    run: Selecting,
    rows: Entries,
    earlier: Entries,
  ): Entries | Promise<Entries> | Effect.Effect<Entries, RunError, Services>
}
