import { cacheOf, namedCache, temporaryCache } from "@trajmill/engine/caches"
import { attempt, usageError } from "@trajmill/engine/errors"
import { makeRunner } from "@trajmill/engine/runner"
import { Notice, StorageAccess } from "@trajmill/engine/services"
import { displayUri } from "@trajmill/io/open/storages"
import type { Storage } from "@trajmill/io/storage/storage"
import type { Output } from "@trajmill/store/output"
import { locateOutput, requireOwnFolder, requireUnedited } from "@trajmill/store/output"
import * as Effect from "effect/Effect"
import { readSources } from "./flow.ts"
import type { Reading } from "./media/reading.ts"
import { type ExportPlan, type ExportRequest, planExport } from "./options/export-plan.ts"
import type { ExportOptions, IngestOptions } from "./options/options.ts"
import { holdoutsDiffer } from "./options/selection-plan.ts"
import { findSelectionFiles, requireSelectionFilesOutside } from "./prepare/selection-files.ts"
import { sinkOf } from "./sinks/sinks.ts"
import { planSources } from "./sources/plan.ts"
import { requireSourcesOutside } from "./sources/separation.ts"
import { requireSourceNames, type SourcePlan } from "./sources/source-plan.ts"
import { loadSteps } from "./steps/load.ts"
import type { Step } from "./steps/step.ts"

/** An export's options, with the files that they name found and read. */
export const prepareExport = (options: ExportOptions) =>
  Effect.gen(function* () {
    const storages = yield* StorageAccess
    const plan = yield* attempt(() => planExport(options))
    const steps = yield* loadSteps(options.transform, {
      vision: plan.profile.vision,
      tables: Object.keys(options.join ?? {}),
      seed: plan.selection.seed,
    })
    return { plan, steps, files: yield* attempt(() => findSelectionFiles(storages, plan, steps)) }
  })

/** For a run that writes no dataset. It uses what `cacheDir` has, and leaves no receipts that `convert` would trust. */
export const scratchRunner = (cacheDir: string | undefined) =>
  Effect.gen(function* () {
    const scratch = yield* temporaryCache
    return yield* makeRunner(cacheDir === undefined ? scratch : yield* namedCache(cacheDir), scratch)
  })

// Up to this many rows, reading their embedded media a second time costs less than inspecting that of all rows.
const FEW_ROWS = 1000

const wantsFewRows = ({ plan: { selection } }: { readonly plan: ExportPlan }) =>
  [selection.limit, selection.sample?.rows].some((rows) => rows !== undefined && rows <= FEW_ROWS)

/** An export as it is known before any row is read. `output` is absent if it will not be written. */
interface Intended {
  readonly plan: ExportPlan
  readonly steps: ReadonlyArray<Step>
  readonly output?: Output
}

/** The work on media that these exports have no use for. */
const sparing = ({ checkMedia }: IngestOptions, exports: ReadonlyArray<Intended>): Reading => ({
  defersEmbedded: exports.every(wantsFewRows),
  // A step may give a row other labels.
  filters: exports.map(({ plan, steps }) => (steps.length > 0 ? [] : plan.selection.filters)),
  // Damage to a link is damage to its original, so a repair reads everything.
  trustsRecords:
    checkMedia !== "decode" &&
    exports.every(({ plan, output }) => plan.link === "hard" && output?.untrustedFiles.size === 0),
})

/** Reads the sources for these exports, and checks the options that name them. */
export const readCatalog = (
  options: IngestOptions,
  { sources, exports }: { sources: ReadonlyArray<SourcePlan>; exports: ReadonlyArray<Intended> },
  reading: Reading,
) =>
  Effect.tap(readSources(sources, { ...reading, ...sparing(options, exports) }), (catalog) =>
    attempt(() =>
      requireSourceNames(
        "--expect-rows",
        options.expectRows,
        catalog.sources.map(({ name }) => name),
      ),
    ),
  )

/** Those that store media as it is read go first, and the others take it from them. */
export const inTurn = <A extends { readonly plan: ExportPlan }>(exports: ReadonlyArray<A>): A[] =>
  exports.toSorted((a, b) => Number(!sinkOf(a.plan).storesByHash) - Number(!sinkOf(b.plan).storesByHash))

async function requireOwnPlaces(outputs: ReadonlyArray<Storage>, cache: Storage) {
  for (const [at, output] of outputs.entries()) {
    for (const other of outputs.toSpliced(at, 1)) {
      if (await other.holds(output.uri))
        throw usageError("Two exports have the same folder, or one lies in the other. Give each its own.")
    }
    if (await cache.holds(output.uri))
      throw usageError(`${displayUri(output.uri)} lies in the cache, which is pruned. Choose another --out.`)
  }
}

/** Finds what a run reads and where it writes, and refuses it if those overlap. It writes nothing. */
export const planRun = (options: IngestOptions, requests: ReadonlyArray<ExportRequest>) =>
  Effect.gen(function* () {
    const storages = yield* StorageAccess
    const located = yield* Effect.forEach(requests, (request) =>
      Effect.zipWith(prepareExport(request), locateOutput(request.out), (prepared, storage) => ({
        ...prepared,
        storage,
      })),
    )
    const folders = located.map(({ storage }) => storage)
    const cache = yield* cacheOf(options.cacheDir, folders)
    yield* attempt(() => requireOwnPlaces(folders, cache.storage))
    if (holdoutsDiffer(located.map(({ plan }) => plan.selection))) {
      const remedy = "Give each the same holdout, holdout-seed and near-duplicates."
      ;(yield* Notice)(
        `warning: the exports hold out differently, so one may train on another's test images. ${remedy}`,
      )
    }

    const outputs = [...folders, cache.storage]
    return yield* attempt(async () => {
      const sources = await planSources(storages, options, cache.memo, folders)
      await requireSourcesOutside(outputs, sources)
      for (const { files, storage } of located) {
        await requireSelectionFilesOutside(outputs, files)
        await requireOwnFolder(storage)
        await requireUnedited(storage)
      }
      return { sources, exports: located, outputs, cache }
    })
  })
