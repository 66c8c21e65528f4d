import * as Effect from "effect/Effect"
import { namedCache, temporaryCache } from "./caches.ts"
import { attempt } from "./errors.ts"
import { StorageAccess } from "./execution/executor.ts"
import { makeJobs } from "./execution/jobs.ts"
import { mediaTotals } from "./export/describe.ts"
import { admitRows, chooseRows, readMedia } from "./export/prepare.ts"
import { changesIn, renderRows } from "./export/render.ts"
import { readRows } from "./ingest/read-rows.ts"
import type { ValidateOptions } from "./options/options.ts"
import { planExport } from "./options/settings.ts"
import { inputFilesOf, requireUnchanged } from "./plan/inputs.ts"
import { planSources } from "./plan/plan.ts"
import type { ValidateReport } from "./report.ts"
import { findSelectionFiles } from "./select/selection-files.ts"

/** Finds all that `convert` would, and writes no dataset. A failed gate is a result here, not an error. */
export const validate = (options: ValidateOptions) =>
  Effect.gen(function* () {
    const storages = yield* StorageAccess
    const given = yield* attempt(() => planExport(options))
    const plans = yield* attempt(() => planSources(storages, options))
    const files = yield* attempt(() => findSelectionFiles(storages, given.selection))
    // Receipts of a run that stores no media are not left where `convert` would trust them.
    const scratch = yield* temporaryCache
    const jobs = yield* makeJobs(
      options.cacheDir === undefined ? scratch : yield* namedCache(options.cacheDir),
      false,
      scratch,
    )
    const reading = { jobs, stores: [], check: options.checkMedia ?? "structure", stash: null }
    const catalog = yield* readRows(jobs, plans, reading)
    const admitted = yield* admitRows(catalog, given, files)
    const { ledger } = admitted
    yield* readMedia(jobs, catalog, admitted, reading)
    const { rows: chosen, plan, outcome } = yield* chooseRows(reading, catalog, given, admitted)
    const { media } = catalog
    const { target, settings } = plan
    const { shards, rows } = options.to
      ? yield* renderRows({ plan, jobs, media }, chosen, ledger)
      : { shards: [], rows: chosen }
    yield* attempt(() => requireUnchanged(storages, inputFilesOf(plans)))
    ledger.close(rows)
    const { report: selection, lists } = outcome(rows)
    const failures = ledger.failures(options)
    return {
      ok: failures.length === 0,
      failures,
      target: target.name,
      rows: ledger.totals,
      sources: catalog.sources.map((source) => ({
        name: source.name,
        dialect: source.dialect,
        rows: ledger.accountOf(source),
      })),
      findings: ledger.findings,
      filtered: ledger.filtered.toRecord(),
      changes: ledger.changes.toRecord(),
      selection,
      ...lists,
      media: { mode: settings.media, ...mediaTotals(media, rows) },
      unused: catalog.rows.flatMap((row) => {
        const placed = target.place(row, settings)
        return "filtered" in placed ? [{ id: row.id, code: placed.filtered }] : []
      }),
      changed: changesIn(shards, "changes"),
      unconverted: changesIn(shards, "unconverted"),
    } satisfies ValidateReport
  }).pipe(Effect.scoped)
