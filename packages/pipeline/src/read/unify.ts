import { MAPPED_FIELDS } from "@trajmill/dialects/mapping"
import { getOrAdd } from "@trajmill/engine/collections"
import { attempt, usageError } from "@trajmill/engine/errors"
import { fileError } from "@trajmill/io/errors"
import { displayUri } from "@trajmill/io/open/storages"
import { quote } from "@trajmill/model/finding"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { MendedImages } from "../media/mended-images.ts"
import { Pictures } from "../media/pictures.ts"
import type { PlacedProblem } from "../operations/findings.ts"
import type { Flow, Running } from "../operations/operation.ts"
import { requireMediaOutside } from "../sources/separation.ts"
import type { NamedSource, SourcePlan } from "../sources/source-plan.ts"
import { Table } from "../table/table.ts"
import type { Catalog, SourceCount } from "./catalog.ts"
import type { SourceReader, Validated } from "./source-reader.ts"
import { settleSplits } from "./splits.ts"
import type { Intake } from "./validate.ts"

/** Plain rows name their own sources, and then the name of their file stands for nothing. */
function sourcesOf({ plan, counts }: SourceReader): NamedSource[] {
  const withRows = [...counts].filter(([, { read, added }]) => read + added > 0).map(([source]) => source)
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

async function catalogOf(intake: Intake, slices: ReadonlyArray<Validated>): Promise<Catalog> {
  const { storages, reading, locator, records } = intake
  const readers = [...intake.readers.values()]
  await requireMediaOutside(storages, reading.outputs ?? [], locator.table)
  const plans = readers.map((reader) => ({ ...reader.plan, sources: sourcesOf(reader) }))
  requireDistinctNames(plans)
  for (const { plan, splitEvidence } of readers) settleSplits(plan, splitEvidence)
  const counts = new Map(readers.flatMap((reader) => [...reader.counts]))
  const sources = plans.flatMap((plan) => plan.sources)
  const numbers = new Uint32Array(records.rows.count).map((_, row) => row)
  return {
    plans,
    sources,
    counts: new Map(sources.map((source) => [source, counts.get(source) as SourceCount])),
    rows: new Table(records, numbers).inSourceOrder(),
    problems: slices.flatMap(({ problems }) => problems).concat(readers.flatMap(unusedMappings)),
    passedOver: slices.flatMap(({ passedOver }) => passedOver),
    remembered: new Map(readers.map(({ remembered }, at) => [plans[at] as SourcePlan, remembered])),
    media: locator.table,
    pictures: new Pictures(locator.table),
    mendedImages: new MendedImages(locator.table),
    findMedia: locator.find,
  }
}

/** Waits for the rows of all sources, and gives them as one catalog, with one order and one table of media. */
export const unify =
  (intake: Intake) =>
  (slices: Flow<Validated>): Running<Catalog> =>
    Effect.flatMap(Stream.runCollect(slices), (all) => attempt(() => catalogOf(intake, [...all])))
