import { attempt } from "@trajmill/engine/errors"
import { requireUnchanged } from "@trajmill/engine/input-files"
import { Runner } from "@trajmill/engine/runner"
import { StorageAccess } from "@trajmill/engine/services"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { chooseRows, exportRows } from "./flow.ts"
import { gateFailures } from "./gates.ts"
import type { Reading } from "./media/reading.ts"
import { eachMend } from "./mending/changes.ts"
import type { ValidateOptions } from "./options/options.ts"
import { admit } from "./plan/admit.ts"
import { adviceOn } from "./read/advice.ts"
import type { ValidateReport } from "./report.ts"
import { prepareExport, readCatalog, scratchRunner } from "./run-plan.ts"
import { planSources } from "./sources/plan.ts"
import { inputFilesOf } from "./sources/source-plan.ts"
import { countChanges, eachChange, listChanges } from "./write/changes.ts"
import { mediaTotals } from "./write/indexes.ts"

/** Finds all that `convert` would, and writes no dataset. A failed gate is a result here, not an error. */
export const validate = (options: ValidateOptions) =>
  Effect.gen(function* () {
    const storages = yield* StorageAccess
    const prepared = yield* prepareExport(options)
    const sources = yield* attempt(() => planSources(storages, options))
    const reading: Reading = { check: options.checkMedia }
    const catalog = yield* readCatalog(options, { sources, exports: [prepared] }, reading)
    const run = yield* admit({ ...prepared, catalog, reading })
    const { rows, shards } = options.to ? yield* exportRows(run) : { rows: yield* chooseRows(run), shards: [] }
    yield* attempt(() => requireUnchanged(storages, inputFilesOf(sources)))

    const { exporter, settings } = run.plan
    const { accounts } = run.execution
    const { selection, lists, unused } = run.execution.close(rows)
    const { answerCounts } = yield* Runner
    const failures = gateFailures(options, run)
    return {
      ok: failures.length === 0,
      failures,
      advice: yield* attempt(() => adviceOn(storages, catalog)),
      target: exporter.name,
      rows: accounts.totals,
      sources: catalog.sources.map((source) => ({
        name: source.name,
        dialect: source.dialect,
        rows: accounts.accountOf(source),
        takenKeys: catalog.counts.get(source)?.takenKeys,
      })),
      findings: accounts.findings,
      filtered: accounts.filtered.toRecord(),
      ...countChanges(options.to ? rows : rows.empty, shards),
      steps: run.steps.length > 0 ? accounts.stepTotals : undefined,
      answers: answerCounts.length > 0 ? answerCounts : undefined,
      selection,
      ...lists,
      media: { mode: settings.media, ...mediaTotals(catalog.media, rows) },
      unused: unused(),
      changed: listChanges(eachChange(shards, "changes"), eachMend(rows)),
      unconverted: listChanges(eachChange(shards, "unconverted")),
    } satisfies ValidateReport
  }).pipe(Effect.provide(Layer.scoped(Runner, scratchRunner(options.cacheDir))))
