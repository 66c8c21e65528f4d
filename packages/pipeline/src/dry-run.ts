import * as Effect from "effect/Effect"
import { temporaryCache } from "./caches.ts"
import { sumOf } from "./collections.ts"
import { storesByHash } from "./convert.ts"
import { attempt, usageError } from "./errors.ts"
import { type Jobs, makeJobs } from "./execution/jobs.ts"
import { partitionsOf } from "./export/partitions.ts"
import { type Admitted, admitRows, chooseRows } from "./export/prepare.ts"
import { renderRows } from "./export/render.ts"
import { cutsOf, weightOf } from "./export/shards.ts"
import { storeMedia } from "./export/store-media.ts"
import { writingOf } from "./export/writing.ts"
import type { Catalog } from "./ingest/catalog.ts"
import { mediaJobs } from "./ingest/read-media.ts"
import { readRows } from "./ingest/read-rows.ts"
import type { IngestOptions } from "./options/options.ts"
import type { ExportPlan } from "./options/settings.ts"
import { Output } from "./output/output.ts"
import { type ExportRequest, planRun } from "./plan/run-plan.ts"
import type { StepCount } from "./report.ts"
import { CHOOSING_STEPS } from "./select/choose.ts"
import type { SelectionFiles } from "./select/selection-files.ts"

export interface PlannedStep extends Omit<StepCount, "bytes"> {
  /** Null for the reading that all exports share. */
  readonly out: string | null
  readonly readBytes: number
  /** At most: before deduplication and compression. */
  readonly writeBytes: number
}

/** Undefined if choosing needs work that is not cached, such as hashing the images of a benchmark. */
function chooseFromCache(jobs: Jobs, catalog: Catalog, options: IngestOptions, plan: ExportPlan, admitted: Admitted) {
  const uncached = usageError("A dry run does no work.")
  const run: Jobs["run"] = (step, some) =>
    Effect.flatMap(jobs.survey(step, some), (all) => (all ? Effect.void : uncached))
  const reading = { jobs: { ...jobs, run }, stores: [], check: options.checkMedia ?? "structure", stash: null }
  return chooseRows(reading, catalog, plan, admitted).pipe(
    Effect.catchIf(
      (error) => error === uncached,
      () => Effect.succeed(undefined),
    ),
  )
}

const surveyExport = (
  jobs: Jobs,
  catalog: Catalog,
  options: IngestOptions,
  { plan: given, files }: { readonly plan: ExportPlan; readonly files: SelectionFiles },
  output: Output,
  read: Set<string>,
) =>
  Effect.gen(function* () {
    const { media } = catalog
    const before = jobs.counts.length
    const admitted = yield* admitRows(catalog, given, files)
    const failures = admitted.ledger.failures(options)
    const reading = mediaJobs(media, admitted.rows, { check: options.checkMedia ?? "structure", stash: null })
    const known = yield* jobs.survey(
      "media",
      reading.filter(({ key }) => read.size < read.add(key).size),
    )
    const unread = admitted.rows.some((row) => row.slots.some((slot) => slot >= 0 && !media.isSettled(slot)))
    const guessed: StepCount[] = []
    const chosen = known && !unread ? yield* chooseFromCache(jobs, catalog, options, given, admitted) : undefined
    if (chosen) {
      const { rows, named, plan } = chosen
      const surveying: Jobs = { ...jobs, run: (step, some) => Effect.asVoid(jobs.survey(step, some)) }
      const writing = writingOf({ plan, jobs: surveying, media, output }, [])
      yield* storeMedia(writing, (yield* renderRows(writing, rows, admitted.ledger)).rows, named)
    } else {
      // Which shards stay shows only once the media's hashes are known.
      const units = sumOf(partitionsOf(admitted.rows, given), (partition) => cutsOf(partition, media, given).length)
      guessed.push({
        step: "write",
        units,
        cached: 0,
        bytes: sumOf(admitted.rows, (row) => weightOf(row, media, given)),
      })
    }
    const storesMedia = given.settings.media === "files" || given.settings.media === "pack"
    const steps = [...jobs.counts.slice(before), ...guessed].map(
      ({ bytes, ...count }): PlannedStep => ({
        out: output.name,
        ...count,
        readBytes: count.step === "write" ? 0 : bytes,
        writeBytes: CHOOSING_STEPS.includes(count.step) || (count.step === "media" && !storesMedia) ? 0 : bytes,
      }),
    )
    return { steps, failures }
  })

/** What a run would do. It reads rows that are not cached, no media outside them, and changes no output or cache. */
export const dryRun = (options: IngestOptions, requests: ReadonlyArray<ExportRequest>) =>
  Effect.gen(function* () {
    const { sources, exports, outputs, cache } = yield* planRun(options, requests)
    const jobs = yield* makeJobs(cache, false, yield* temporaryCache)
    const catalog = yield* readRows(jobs, sources, { check: options.checkMedia ?? "structure", stash: null, outputs })
    const steps = jobs.counts.map(
      ({ bytes, ...count }): PlannedStep => ({ out: null, ...count, readBytes: bytes, writeBytes: 0 }),
    )
    const failures = new Set<string>()
    const read = new Set<string>()
    for (const planned of exports.toSorted((a, b) => Number(storesByHash(b.plan)) - Number(storesByHash(a.plan)))) {
      const output = yield* attempt(() => Output.inspect(planned.storage))
      const surveyed = yield* surveyExport(jobs, catalog, options, planned, output, read)
      steps.push(...surveyed.steps)
      for (const failure of surveyed.failures) failures.add(failure)
    }
    return { ok: failures.size === 0, failures: [...failures], steps }
  }).pipe(Effect.scoped)
