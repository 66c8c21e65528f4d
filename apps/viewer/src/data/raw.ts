import { namedCache, temporaryCache } from "@trajmill/pipeline/caches"
import { sumOf } from "@trajmill/pipeline/collections"
import { Summariser } from "@trajmill/pipeline/dataset/summary"
import type { RunError } from "@trajmill/pipeline/errors"
import type { Executor, StorageAccess } from "@trajmill/pipeline/execution/executor"
import { makeJobs } from "@trajmill/pipeline/execution/jobs"
import type { Row } from "@trajmill/pipeline/ingest/catalog"
import { Ledger } from "@trajmill/pipeline/ingest/ledger"
import { mediaJobs, slotsOf, withSoundMedia } from "@trajmill/pipeline/ingest/read-media"
import { readRows } from "@trajmill/pipeline/ingest/read-rows"
import type { IngestOptions } from "@trajmill/pipeline/options/options"
import type { SourcePlan } from "@trajmill/pipeline/plan/source-plan"
import * as Effect from "effect/Effect"
import type * as Layer from "effect/Layer"

/** Its threads are started only for raw sources, and only for as long as those are read. */
export type Runtime = Layer.Layer<Executor, RunError, StorageAccess>

/** Runs the row pass. It gives the sources as they are known by then, and the media pass for whoever wants more. */
export const readRaw = (plans: ReadonlyArray<SourcePlan>, { cacheDir, checkMedia }: IngestOptions) =>
  Effect.gen(function* () {
    const scratch = yield* temporaryCache
    const jobs = yield* makeJobs(cacheDir === undefined ? scratch : yield* namedCache(cacheDir), false, scratch)
    const settings = { check: checkMedia ?? "structure", stash: null }
    const catalog = yield* readRows(jobs, plans, settings)
    const { media } = catalog
    const ledger = new Ledger(catalog)

    const partOf = (rows: ReadonlyArray<Row>, mediaRead: boolean) => ({
      rows,
      summary: new Summariser(media).add(rows),
      findings: ledger.findings,
      rejected: ledger.totals.rejected,
      mediaRead,
    })
    const unread = slotsOf(media, catalog.rows).filter((slot) => !media.isSettled(slot))
    return {
      media,
      unreadBytes: sumOf(unread, (slot) => media.sizeOf(slot)),
      withoutMedia: Effect.sync(() => partOf(catalog.rows, false)),
      withMedia: Effect.suspend(() => jobs.run("media", mediaJobs(media, catalog.rows, settings))).pipe(
        Effect.map(() => partOf(withSoundMedia(media, catalog.rows, ledger), true)),
      ),
    }
  })
