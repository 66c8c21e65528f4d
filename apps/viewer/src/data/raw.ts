import { sumOf } from "@trajmill/engine/collections"
import type { RunError } from "@trajmill/engine/errors"
import { attempt } from "@trajmill/engine/errors"
import { Runner } from "@trajmill/engine/runner"
import { type Executor, StorageAccess } from "@trajmill/engine/services"
import { chooseRows, only, readSources } from "@trajmill/pipeline/flow"
import { mediaIdsOf } from "@trajmill/pipeline/media/deduplicate"
import { needsOf } from "@trajmill/pipeline/needs/needs"
import type { ExportOptions, IngestOptions } from "@trajmill/pipeline/options/options"
import type { Entries } from "@trajmill/pipeline/rows/entry"
import { readPreviews } from "@trajmill/pipeline/rows/previews"
import { prepareExport, scratchRunner } from "@trajmill/pipeline/run-plan"
import { admit } from "@trajmill/pipeline/select/select"
import { tokenReportOf } from "@trajmill/pipeline/select/token-report"
import { Summariser } from "@trajmill/pipeline/shards/summariser"
import { type SourcePlan, sourceFilesOf } from "@trajmill/pipeline/sources/source-plan"
import * as Effect from "effect/Effect"
import type * as Layer from "effect/Layer"

/** Its threads are started only for raw sources, and only for as long as those are read. */
export type Runtime = Layer.Layer<Executor, RunError, StorageAccess>

/** Reads the rows. It gives the sources as they are known by then, and the rest of the flow for whoever wants more. */
export const readRaw = (
  plans: ReadonlyArray<SourcePlan>,
  options: IngestOptions & Pick<ExportOptions, "transform">,
  chosen?: ExportOptions,
) =>
  Effect.gen(function* () {
    const prepared = yield* prepareExport({ ...chosen, transform: options.transform })
    const withRunner = Effect.provideService(Runner, yield* scratchRunner(options.cacheDir))
    const reading = { check: options.checkMedia }
    const catalog = yield* withRunner(readSources(plans, reading))
    const run = yield* withRunner(admit({ ...prepared, catalog, reading }))
    const { media } = catalog

    const storages = yield* StorageAccess
    const partOf = (rows: Entries, mediaRead: boolean) =>
      attempt(async () => ({
        rows,
        summary: new Summariser(media, { vision: run.plan.selection.vision, textOnly: !mediaRead }).add(
          rows,
          await readPreviews(storages, rows),
        ),
        findings: run.ledger.findings,
        rejected: run.ledger.totals.rejected,
        mediaRead,
      }))
    const unread = mediaIdsOf(media, catalog.rows).filter((mediaId) => !media.isRead(mediaId))
    return {
      media,
      sourceFiles: sourceFilesOf(catalog.plans),
      unreadBytes: sumOf(unread, (mediaId) => media.sizeOf(mediaId)),
      needsOf: (rows: Entries, mediaRead: boolean) => withRunner(needsOf(run, rows, mediaRead)),
      tokensOf: (rows: Entries) => tokenReportOf(run, rows),
      withoutMedia: partOf(catalog.rows, false),
      withMedia: Effect.flatMap(withRunner(only(chooseRows(run))), (rows) => partOf(rows, true)),
    }
  })
