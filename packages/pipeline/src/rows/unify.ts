import { MAPPED_FIELDS } from "@trajmill/dialects/mapping"
import { getOrAdd, listOfLength } from "@trajmill/engine/collections"
import { attempt, type RunError, usageError } from "@trajmill/engine/errors"
import { StorageAccess } from "@trajmill/engine/services"
import { fileError } from "@trajmill/io/errors"
import { displayUri } from "@trajmill/io/open/storages"
import { quote } from "@trajmill/model/finding"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { requireMediaOutside } from "../sources/separation.ts"
import type { NamedSource, SourcePlan } from "../sources/source-plan.ts"
import type { Catalog, SourceCount } from "./catalog.ts"
import { CatalogEntry, inSourceOrder } from "./entry.ts"
import type { PlacedProblem } from "./findings.ts"
import type { Flow, Reading, Services } from "./reading.ts"
import type { SourceReader, Validated } from "./source-reader.ts"
import { settleSplits } from "./splits.ts"
import type { ValidatedPiece } from "./validate.ts"

/** Plain rows name their own sources, and then the name of their file stands for nothing. */
function sourcesOf({ plan, counts }: SourceReader): NamedSource[] {
  const withRows = [...counts].filter(([, { read }]) => read > 0).map(([source]) => source)
  if (plan.manifest) return [...counts.keys()]
  if (withRows.length === 0)
    throw fileError(displayUri(plan.uri), `the source ${plan.name} is empty: it holds no rows.`)
  return withRows
}

/** Throws `UsageError` where a mistyped key would lose what the model is shown, or what a task is judged by. */
function unusedMappings({ plan, counts }: SourceReader): PlacedProblem[] {
  const source = plan.sources[0] as NamedSource
  const { read, rejected, takenKeys = {} } = counts.get(source) as SourceCount
  const place = { source, ordinal: -1, file: plan.files[0]?.path ?? "", row: null, line: null, id: null }
  return MAPPED_FIELDS.flatMap((field) => {
    const path = plan.reader?.mapping?.[field]
    if (!path || read === rejected || Object.hasOwn(takenKeys, path)) return []
    const message = `The mapping has ${quote(path)} for "${field}", and no valid row has anything there.`
    if (field !== "id" && field !== "domain")
      throw usageError(`${source.name}: ${message} Correct the key, or remove it.`)
    return [{ place, problem: { code: "mapping-unused", message, field } }]
  })
}

function requireDistinctNames(plans: ReadonlyArray<SourcePlan>) {
  const owners = new Map<string, SourcePlan>()
  for (const plan of plans) {
    for (const { name } of plan.sources) {
      const first = getOrAdd(owners, name, () => plan)
      if (first === plan) continue
      throw usageError(
        `${first.name} and ${plan.name} both have rows of the source ${quote(name)}. If they belong together, put their files in one folder and name that; or change the rows' "source".`,
      )
    }
  }
}

/** Gathers the rows of all sources into one catalog, with one order and one table of media. */
export const unify =
  ({ outputs = [] }: Reading) =>
  (pieces: Flow<ValidatedPiece>): Effect.Effect<Catalog, RunError, Services> =>
    Effect.gen(function* () {
      const storages = yield* StorageAccess
      const all = [...(yield* Stream.runCollect(pieces))]
      const { readers, locator, table } = all.pop() as Exclude<ValidatedPiece, Validated>
      const slices = all as Validated[]
      yield* attempt(() => requireMediaOutside(storages, outputs, locator.table))
      const plans = yield* attempt(() => readers.map((reader) => ({ ...reader.plan, sources: sourcesOf(reader) })))
      yield* attempt(() => requireDistinctNames(plans))
      for (const { plan, splitEvidence } of readers) yield* attempt(() => settleSplits(plan, splitEvidence))
      const unused = yield* attempt(() => readers.flatMap(unusedMappings))
      const counts = new Map(readers.flatMap((reader) => [...reader.counts]))
      const sources = plans.flatMap((plan) => plan.sources)
      return {
        plans,
        sources,
        counts: new Map(sources.map((source) => [source, counts.get(source) as SourceCount])),
        table,
        rows: inSourceOrder(listOfLength(table.count, (row) => new CatalogEntry(table, row))),
        problems: slices.flatMap(({ problems }) => problems).concat(unused),
        passedOver: slices.flatMap(({ passedOver }) => passedOver),
        remembered: new Map(readers.map(({ remembered }, at) => [plans[at] as SourcePlan, remembered])),
        media: locator.table,
        findMedia: locator.find,
      }
    })
