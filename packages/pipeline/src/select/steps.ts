import { bestOfEachGroup } from "./best-of.ts"
import { shuffle } from "./chance.ts"
import { withAddedValues } from "./columns.ts"
import { decontaminate, warnOfMatches } from "./contamination.ts"
import { checkCrops } from "./crops.ts"
import { withoutDuplicates } from "./duplicates.ts"
import { usableRows } from "./exporter-fit.ts"
import { knownExtraKeys, warnOfMissingValues } from "./expression-checks.ts"
import { byCount, byLabel } from "./filters.ts"
import { chosenFrames } from "./frames.ts"
import { holdOut, warnOfSplits } from "./holdout.ts"
import { byIds } from "./ids.ts"
import { withoutLeaks, withoutLeaksBetweenBatches } from "./leaks.ts"
import { measuredTokens, withinLength } from "./length.ts"
import { commercialOnly, declaredLicences } from "./licences.ts"
import { mix, namedInMix } from "./mix.ts"
import { warnOfConventions } from "./model-fit.ts"
import { lookAtQueries } from "./pictures.ts"
import type { SelectionStep } from "./selecting.ts"
import { byExpression, byPredicate } from "./where.ts"

/** Every way to choose rows, in order. A row that several would leave out is counted under the first. */
export const SELECTION_STEPS: ReadonlyArray<SelectionStep> = [
  knownExtraKeys("source"),
  knownExtraKeys("labels"),
  byIds("onlyIds", "only-ids"),
  byIds("excludeIds", "exclude-ids"),
  declaredLicences,
  usableRows,
  byLabel("source", ["source"]),
  byLabel("labels", ["domain", "modality", "kind", "tool", "finding", "licence", "split"]),
  byCount("calls"),
  byCount("turns"),
  byCount("images"),
  commercialOnly,
  byExpression("labels"),
  namedInMix,
  chosenFrames,

  byPredicate,
  measuredTokens,
  byExpression("media"),
  withinLength,
  withAddedValues,
  lookAtQueries,
  decontaminate,
  holdOut,
  checkCrops,
  byLabel("media", ["finding", "split"]),
  withoutLeaks,
  withoutDuplicates,

  withoutLeaksBetweenBatches,
  bestOfEachGroup,
  warnOfMissingValues,
  warnOfMatches,
  warnOfSplits,
  warnOfConventions,
  mix,
  shuffle,
]
