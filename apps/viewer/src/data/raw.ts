import { sumOf } from "@trajmill/engine/collections"
import type { RunError } from "@trajmill/engine/errors"
import { attempt } from "@trajmill/engine/errors"
import { Runner } from "@trajmill/engine/runner"
import type { Executor, StorageAccess } from "@trajmill/engine/services"
import { reportTokens } from "@trajmill/pipeline/choose/length"
import { chooseRows, exportRows } from "@trajmill/pipeline/flow"
import { mediaIdsOf } from "@trajmill/pipeline/media/deduplicate"
import { needsOf } from "@trajmill/pipeline/needs/needs"
import type { Running } from "@trajmill/pipeline/operations/operation"
import { planExport } from "@trajmill/pipeline/options/export-plan"
import type { ExportOptions, IngestOptions } from "@trajmill/pipeline/options/options"
import { admit } from "@trajmill/pipeline/plan/admit"
import { prepareExport, readCatalog, scratchRunner } from "@trajmill/pipeline/run-plan"
import { type SourcePlan, sourceFilesOf } from "@trajmill/pipeline/sources/source-plan"
import type { Row } from "@trajmill/pipeline/table/row"
import type { Table } from "@trajmill/pipeline/table/table"
import { summarise } from "@trajmill/pipeline/write/summariser"
import * as Effect from "effect/Effect"
import type * as Layer from "effect/Layer"
import type { Part } from "./dataset.ts"
import { type Sample, sampled } from "./sample.ts"
import { StepPasses } from "./step-passes.ts"

/** Its threads are started only for raw sources, and only for as long as those are read. */
export type Runtime = Layer.Layer<Executor, RunError, StorageAccess>

export interface RawPart extends Part {
  readonly table: Table
  readonly rows: ReadonlyArray<Row>
}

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
    const passes = new StepPasses(yield* withRunner(admit({ ...prepared, plan, catalog, reading })))
    const { run } = passes
    const { media } = catalog

    /** Without findings, and on whichever runner is at hand. */
    const summarised = (table: Table, mediaRead: boolean): Running<RawPart> =>
      Effect.map(summarise(run, table, { vision: plan.selection.vision, textOnly: !mediaRead }), (summary) => ({
        table,
        rows: [...table],
        summary,
        mediaRead,
        findings: [],
        rejected: new Map(),
      }))
    const partOf = (table: Table, mediaRead: boolean) =>
      Effect.map(withRunner(summarised(table, mediaRead)), (part): RawPart => {
        const { accounts } = run.execution
        const rejected = Array.from(accounts.sources, (one) => [one.name, accounts.accountOf(one).rejected] as const)
        return { ...part, findings: accounts.findings, rejected: new Map(rejected) }
      })
    const unread = mediaIdsOf(media, catalog.rows).filter((mediaId) => !media.isRead(mediaId))
    const withMedia = Effect.flatMap(withRunner(chooseRows(run)), (rows) => partOf(rows, true))
    // A target refuses some rows only when it renders them.
    const rendered = withRunner(exportRows(run))
    return {
      run,
      passes,
      summarised,
      isSample: plan !== prepared.plan,
      sourceFiles: sourceFilesOf(catalog.plans),
      unreadBytes: sumOf(unread, (mediaId) => media.sizeOf(mediaId)),
      needsOf: (rows: Table, mediaRead: boolean) => withRunner(needsOf(run, rows, mediaRead)),
      tokensOf: (rows: Table) => {
        const { vision } = plan.selection
        return vision && reportTokens({ vision, tokenizerSha256: prepared.files.tokenizer?.sha256 }, rows)
      },
      partOf,
      withoutMedia: Effect.suspend(() => partOf(catalog.rows, false)),
      withMedia,
      asExported: wanted.to ? Effect.flatMap(rendered, ({ rows }) => partOf(rows, true)) : withMedia,
    }
  })

export type Raw = Effect.Effect.Success<ReturnType<typeof readRaw>>
