import { usageError } from "@trajmill/engine/errors"
import { quote } from "@trajmill/model/finding"
import { TRAIN } from "../options/sides.ts"
import type { DataFile, SourcePlan } from "../sources/source-plan.ts"
import { heldOutFirst, isKnownSplit, splitOfValue } from "../sources/split-names.ts"
import type { RowGroup } from "../table/records.ts"

/** All that says which split the rows of a group are in. */
export interface SplitEvidence {
  readonly group: RowGroup
  readonly file: DataFile | undefined
  /** What a plain row, or a reading script, says. */
  readonly stated: string | undefined
  /** The value of the `split` column, or of the one that a mapping names. */
  readonly column: string | undefined
}

function splitOf({ file, stated, column }: SplitEvidence, countsColumn: boolean): string | undefined {
  const inColumn = countsColumn && stated === undefined && column !== undefined ? splitOfValue(column) : undefined
  // People edit plain exports, so there the row overrules the manifest.
  if (file?.isListed) return stated ?? inColumn ?? file.split
  return heldOutFirst([stated, file?.split, inColumn])
}

/**
 * Gives each group of one SOURCE its split, once all its rows are read: only then is it known what a column means, and
 * whether anything is held out. Throws `UsageError` if a mapping names a column that there is not.
 */
export function settleSplits({ name, reader }: SourcePlan, all: ReadonlyArray<SplitEvidence>): void {
  const path = reader?.mapping?.split
  if (path && all.length > 0 && all.every(({ column }) => column === undefined))
    throw usageError(`The mapping of ${name} has ${quote(path)} for "split", and no row has a name there.`)
  const evidence = all.filter(({ group }) => !group.source.discardsSplits)
  const namesSplits = evidence.some(({ column }) => column !== undefined && isKnownSplit(splitOfValue(column)))
  const splits = evidence.map((one) => splitOf(one, Boolean(path) || (namesSplits && !one.file?.isListed)) ?? TRAIN)
  if (splits.every((split) => split === TRAIN)) return
  for (const [at, { group }] of evidence.entries()) group.split = splits[at] as string
}
