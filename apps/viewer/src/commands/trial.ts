import { resolve } from "node:path"
import { usageError } from "@trajmill/engine/errors"
import { quote } from "@trajmill/model/finding"
import type { ExportRequest } from "@trajmill/pipeline/options/export-plan"
import type { ExportOptions } from "@trajmill/pipeline/options/options"
import type { Sample } from "../data/sample.ts"
import { DEFAULT_SAMPLE_ROWS, type ViewOptions } from "../options.ts"

export interface Trial {
  readonly wanted: ExportOptions
  readonly sample?: Sample
  /** Set for a recipe's export. */
  readonly out?: string
  readonly notes: ReadonlyArray<string>
}

function exportNamed(name: string | undefined, exports: ReadonlyArray<ExportRequest>) {
  if (name === undefined) return exports[0] as ExportRequest
  const named = exports.find(({ out }) => resolve(out) === resolve(name))
  if (named) return named
  throw usageError(
    `--export: the recipe has no export to ${quote(name)}. It has ${exports.map(({ out }) => out).join(", ")}.`,
  )
}

/** The export whose work is to be shown, if there is one: a recipe's, or that of `--transform`. */
export function trialOf(
  { transform, sample, export: name }: ViewOptions,
  exports?: ReadonlyArray<ExportRequest>,
): Trial | undefined {
  if (!exports) {
    if (name !== undefined) throw usageError("--export chooses one of a recipe's exports, and no SOURCE is a recipe.")
    if (sample && !transform) throw usageError("--sample goes with a recipe, or with --transform.")
    return transform && { wanted: { transform }, sample, notes: [] }
  }
  if (transform) throw usageError("A recipe has its own steps. Leave out --transform, or add the step to the recipe.")
  const wanted = exportNamed(name, exports)
  const others = exports.filter((other) => other !== wanted).map(({ out }) => `--export ${out}`)
  const note = `These are the rows that the recipe would write to ${wanted.out}. Nothing has been written.`
  const notes = [others.length > 0 ? `${note} For another export, start with ${others.join(" or ")}.` : note]
  return { wanted, sample: sample ?? { rows: DEFAULT_SAMPLE_ROWS }, out: wanted.out, notes }
}
