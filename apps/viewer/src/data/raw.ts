import { sumOf } from "@trajmill/engine/collections"
import type { RunError } from "@trajmill/engine/errors"
import { attempt } from "@trajmill/engine/errors"
import { Runner } from "@trajmill/engine/runner"
import { type Executor, StorageAccess } from "@trajmill/engine/services"
import { chooseRows, exportRows, only } from "@trajmill/pipeline/flow"
import { mediaIdsOf } from "@trajmill/pipeline/media/deduplicate"
import { needsOf } from "@trajmill/pipeline/needs/needs"
import { planExport } from "@trajmill/pipeline/options/export-plan"
import type { ExportOptions, IngestOptions } from "@trajmill/pipeline/options/options"
import type { Entries } from "@trajmill/pipeline/rows/entry"
import { readPreviews } from "@trajmill/pipeline/rows/previews"
import { prepareExport, readCatalog, scratchRunner } from "@trajmill/pipeline/run-plan"
import { admit } from "@trajmill/pipeline/select/select"
import { tokenReportOf } from "@trajmill/pipeline/select/token-report"
import { Summariser } from "@trajmill/pipeline/shards/summariser"
import { type SourcePlan, sourceFilesOf } from "@trajmill/pipeline/sources/source-plan"
import * as Effect from "effect/Effect"
import type * as Layer from "effect/Layer"
import { type Sample, sampled } from "./sample.ts"

/** Its threads are started only for raw sources, and only for as long as those are read. */
export type Runtime = Layer.Layer<Executor, RunError, StorageAccess>

/**
 * Reads the rows. It gives the sources as they are known by then, and the rest of the flow for whoever wants more.
 * `sample` is the most of the export that is wanted.
 */
export const readRaw = (
  plans: ReadonlyArray<SourcePlan>,
  options: IngestOptions,
  wanted: ExportOptions,
  sample?: Sample,
) =>
  Effect.gen(function* () {
    const storages = yield* StorageAccess
    const prepared = yield* prepareExport(wanted)
    const withRunner = Effect.provideService(Runner, yield* scratchRunner(options.cacheDir))
    const reading = { check: options.checkMedia }
    const planFor = (rows: number) => {
      const smaller = sample && sampled(wanted, sample, rows)
      return attempt(() => (smaller ? planExport(smaller) : prepared.plan))
    }
    const exports = [{ ...prepared, plan: yield* planFor(Number.POSITIVE_INFINITY) }]
    const catalog = yield* withRunner(readCatalog(options, { sources: plans, exports }, reading))
    const plan = yield* planFor(catalog.rows.length)
    const run = yield* withRunner(admit({ ...prepared, plan, catalog, reading }))
    const { media } = catalog

    const partOf = (rows: Entries, mediaRead: boolean) =>
      attempt(async () => {
        const summariser = new Summariser(media, { vision: plan.selection.vision, textOnly: !mediaRead })
        const summary = summariser.add(rows, await readPreviews(storages, rows))
        return { rows, summary, findings: run.ledger.findings, rejected: run.ledger.totals.rejected, mediaRead }
      })
    const unread = mediaIdsOf(media, catalog.rows).filter((mediaId) => !media.isRead(mediaId))
    const withMedia = Effect.flatMap(withRunner(only(chooseRows(run))), (rows) => partOf(rows, true))
    // A target refuses some rows only when it renders them.
    const rendered = withRunner(exportRows(run, { index: async () => {} }))
    return {
      run,
      isSample: plan !== prepared.plan,
      sourceFiles: sourceFilesOf(catalog.plans),
      unreadBytes: sumOf(unread, (mediaId) => media.sizeOf(mediaId)),
      needsOf: (rows: Entries, mediaRead: boolean) => withRunner(needsOf(run, rows, mediaRead)),
      tokensOf: (rows: Entries) => tokenReportOf(run, rows),
      partOf,
      withoutMedia: partOf(catalog.rows, false),
      withMedia,
      asExported: wanted.to ? Effect.flatMap(rendered, ({ rows }) => partOf(rows, true)) : withMedia,
    }
  })

export type Raw = Effect.Effect.Success<ReturnType<typeof readRaw>>
export type RawPart = Effect.Effect.Success<Raw["withMedia"]>
