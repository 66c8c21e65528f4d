import { alwaysAlone, shareCache } from "@trajmill/engine/cache-sharing"
import { asLines, sumOf } from "@trajmill/engine/collections"
import { attempt, GateFailed } from "@trajmill/engine/errors"
import { requireUnchanged } from "@trajmill/engine/input-files"
import { makeRunner, Runner } from "@trajmill/engine/runner"
import { Notice, StorageAccess } from "@trajmill/engine/services"
import type { Storages } from "@trajmill/io/open/storages"
import { writeMeasured } from "@trajmill/io/storage/writing"
import { counted } from "@trajmill/model/finding"
import { commit, planCommit, straysInData } from "@trajmill/store/commit"
import { FILTERED, REJECTS, WORK } from "@trajmill/store/layout"
import { claimOutput, type Output } from "@trajmill/store/output"
import { discardNewMedia } from "@trajmill/store/ownership"
import { rememberSourceFiles } from "@trajmill/store/source-files"
import { writeTexts } from "@trajmill/store/staging"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { preparePublication } from "./commit/publication.ts"
import { exportRows } from "./flow.ts"
import { gateFailures, sourceFailures } from "./gates.ts"
import type { ExportRequest } from "./options/export-plan.ts"
import type { IngestOptions } from "./options/options.ts"
import { type Admitted, admit } from "./plan/admit.ts"
import { adviceOn } from "./read/advice.ts"
import type { ConvertReport } from "./report.ts"
import { inTurn, planRun, readCatalog } from "./run-plan.ts"
import { requireRoomFor } from "./sinks/room.ts"
import { sinkOf } from "./sinks/sinks.ts"
import { inputFilesOf, sourceFilesOf } from "./sources/source-plan.ts"
import { stageRowIndexes } from "./write/indexes.ts"

type Planned = Effect.Effect.Success<ReturnType<typeof planRun>>
type Claimed = Planned["exports"][number] & Effect.Effect.Success<ReturnType<typeof claimOutput>>

const passGate = (storages: Storages, { storage, name }: Output, run: Admitted, findFailures: () => string[]) =>
  attempt(async () => {
    const failures = findFailures()
    if (failures.length === 0) return
    const { accounts } = run.execution
    const errors = accounts.eachFinding("error")
    await writeMeasured(storage, `${WORK}/${REJECTS}`, (sink) => writeTexts(sink, asLines(errors)))
    await writeMeasured(storage, `${WORK}/${FILTERED}`, (sink) => writeTexts(sink, asLines(accounts.filteredRows())))
    const { rejected, filtered } = accounts.totals
    const outcome = [
      "No dataset was written.",
      ...(rejected > 0 ? [`The rejects are in ${name}/${WORK}/${REJECTS}.`] : []),
      ...(filtered > 0 ? [`The filtered rows are in ${name}/${WORK}/${FILTERED}.`] : []),
    ]
    throw new GateFailed({
      message: [...failures, outcome.join(" "), ...(await adviceOn(storages, run.catalog))].join("\n"),
    })
  })

const stageExport = (options: IngestOptions, run: Admitted, output: Output) =>
  Effect.gen(function* () {
    const [storages, { memo, flushAll, answerCounts }] = yield* Effect.all([StorageAccess, Runner])
    const { accounts } = run.execution
    const written = yield* exportRows(run, {
      output,
      passGate: passGate(storages, output, run, () => gateFailures(options, run)),
    })
    const report = run.execution.close(written.rows)
    const indexes = yield* stageRowIndexes(output, written)
    const publication = yield* attempt(() =>
      preparePublication({ storages, memo, output }, written, { indexes, accounts, report }),
    )
    yield* flushAll
    if (written.rows.length === 0) (yield* Notice)(`${output.name} is empty: every row was rejected or filtered.`)
    const answers = answerCounts.length > 0 ? answerCounts.splice(0) : undefined
    return { publication, answers, selection: report.selection, withheld: accounts.firstWithheld }
  })

/** Reads the sources once, and stages each export. Nothing is at work any more when it returns. */
const stageExports = (options: IngestOptions, { sources, cache, outputs }: Planned, claimed: ReadonlyArray<Claimed>) =>
  Effect.gen(function* () {
    const [storages, { counts }] = yield* Effect.all([StorageAccess, Runner])
    const others = yield* attempt(async () =>
      Promise.all((await cache.otherOutputs()).map((uri) => storages.open(uri))),
    )
    const shared = { check: options.checkMedia, outputs, stores: [...outputs, ...others] }
    const exports = inTurn(claimed).map((one) => {
      const { storesByHash, withLocations } = sinkOf(one.plan)
      const mediaDestination = storesByHash ? { uri: one.storage.uri, link: one.plan.link } : undefined
      return {
        ...one,
        reading: { ...shared, mediaDestination, quotaSpill: withLocations ? undefined : { uri: cache.storage.uri } },
      }
    })
    // Embedded media is in hand while its row is decoded, so it is kept then if any export will want it.
    const mediaDestination =
      exports[0]?.reading.mediaDestination ?? exports.find(({ reading }) => reading.quotaSpill)?.reading.quotaSpill
    const catalog = yield* readCatalog(options, { sources, exports }, { ...shared, mediaDestination })

    // Each export makes its cheap checks before any of them reads media.
    const admitted = yield* Effect.forEach(exports, (one, at) =>
      Effect.gen(function* () {
        const run = yield* admit(
          { ...one, catalog },
          exports.toSpliced(at, 1).map(({ steps }) => steps),
        )
        // --min-rows waits for the selection, whose own checks say better why nothing is left.
        yield* passGate(storages, one.output, run, () => sourceFailures(options, run.execution.accounts))
        // Steps may leave out any row, or shrink its images.
        if (run.steps.length === 0)
          yield* attempt(() => requireRoomFor(run, run.quota.firstBatch, one.output, at > 0 || others.length > 0))
        return { ...one, run }
      }),
    )
    const staged = yield* Effect.forEach(admitted, ({ run, output, requireLock }, at) =>
      Effect.gen(function* () {
        const before = at === 0 ? 0 : counts.length
        return { output, requireLock, ...(yield* stageExport(options, run, output)), work: counts.slice(before) }
      }),
    )
    return { staged, sourceFiles: sourceFilesOf(catalog.plans) }
  }).pipe(Effect.provide(Layer.scoped(Runner, makeRunner(cache))))

const warnOfStrays = ({ storage, name }: Output, named: ReadonlyArray<{ readonly path: string }>) =>
  Effect.gen(function* () {
    const strays = yield* attempt(() =>
      straysInData(
        storage,
        named.map(({ path }) => path),
      ),
    )
    if (strays.length === 0) return
    const found = `${name} has ${counted(strays.length, "file")} in data/ that the dataset does not name, such as ${strays[0]}.`
    ;(yield* Notice)(`warning: ${found} Whoever lists that folder would read them too.`)
  })

/** Reads the sources once, and writes a dataset for each request. */
export const convertAll = (options: IngestOptions, requests: ReadonlyArray<ExportRequest>) =>
  Effect.gen(function* () {
    const storages = yield* StorageAccess
    const planned = yield* planRun(options, requests)
    const { sources, cache } = planned
    const claimed = yield* Effect.forEach(planned.exports, (one) =>
      Effect.map(claimOutput(one.storage), (claim) => ({ ...one, ...claim })),
    )
    const isShared = options.cacheDir !== undefined
    const whenAlone = isShared ? yield* shareCache(cache) : alwaysAlone

    // A run that was stopped goes on from its media. One that was refused is not simply repeated, and leaves none.
    const discardMedia = attempt(async () => {
      for (const { output, requireLock } of claimed)
        await requireLock().then(() => discardNewMedia(output.storage, output.previous))
    }).pipe(Effect.zipRight(whenAlone(() => discardNewMedia(cache.storage))))
    const { staged, sourceFiles } = yield* stageExports(options, planned, claimed).pipe(
      Effect.tapError((error) => (error._tag === "FileError" ? Effect.void : discardMedia)),
    )

    // Nothing is published until every export is ready, so a failure leaves all the previous datasets.
    const ready = yield* Effect.forEach(staged, (one) =>
      attempt(async () => ({ ...one, plan: await planCommit(one.output, one.publication) })),
    )
    yield* attempt(() => requireUnchanged(storages, inputFilesOf(sources)))
    const reports = new Map<Output, ConvertReport>()
    for (const { output, requireLock, plan, answers, selection, withheld, work } of ready) {
      yield* attempt(() => requireLock().then(() => commit(output, plan)))
      yield* attempt(() => rememberSourceFiles(output.storage, sourceFiles))
      yield* warnOfStrays(output, plan.files)
      const { target, format, rows, findings, filtered, changes, changedKeys, steps, media, shards } = plan.manifest
      reports.set(output, {
        out: output.name,
        target,
        format,
        rows,
        findings,
        filtered,
        changes,
        changedKeys,
        steps,
        answers,
        selection,
        media,
        sources: plan.manifest.sources.map(({ name, dialect, rows, takenKeys }) => ({
          name,
          dialect,
          rows,
          takenKeys,
        })),
        records: plan.manifest.options.perStep ? sumOf(shards, (shard) => shard.rows) : undefined,
        shards: shards.length,
        shardBytes: sumOf(shards, (shard) => shard.bytes),
        work,
        withheld,
      })
    }
    yield* attempt(() => cache.recordUse())
    // Media that rows embed waits in the cache only until it is written. Whoever still wants it reads the source.
    yield* whenAlone(() => discardNewMedia(cache.storage).then(() => cache.prune(isShared)))
    return claimed.map(({ output }) => reports.get(output) as ConvertReport)
  }).pipe(Effect.scoped)

export const convert = (options: IngestOptions & ExportRequest) =>
  Effect.map(convertAll(options, [options]), ([report]) => report as ConvertReport)
