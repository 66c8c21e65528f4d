import { displayUri } from "@trajmill/io/open/storages"
import type { Storage } from "@trajmill/io/storage/storage"
import * as Effect from "effect/Effect"
import { cacheOf } from "../caches.ts"
import { attempt, usageError } from "../errors.ts"
import { Notice, StorageAccess } from "../execution/executor.ts"
import type { ExportOptions, IngestOptions } from "../options/options.ts"
import { planExport } from "../options/settings.ts"
import { locateOutput, requireOwnFolder } from "../output/output.ts"
import { requireSelectionFilesOutside, requireSourcesOutside } from "../output/separation.ts"
import { holdoutsDiffer } from "../select/plan.ts"
import { findSelectionFiles } from "../select/selection-files.ts"
import { deferredMemos } from "./memos.ts"
import { planSources } from "./plan.ts"

export type ExportRequest = ExportOptions & { readonly out: string }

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
      Effect.all({ plan: attempt(() => planExport(request)), storage: locateOutput(request.out) }),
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
    const memos = deferredMemos(cache)
    const outputs = [...folders, cache.storage]
    return yield* attempt(async () => {
      const sources = await planSources(storages, options, memos.memo, folders)
      await requireSourcesOutside(outputs, sources)
      const exports = []
      for (const { plan, storage } of located) {
        const files = await findSelectionFiles(storages, plan.selection)
        await requireSelectionFilesOutside(outputs, files)
        await requireOwnFolder(storage)
        exports.push({ plan, storage, files })
      }
      return { sources, exports, outputs, cache, keepMemos: memos.keep }
    })
  })
