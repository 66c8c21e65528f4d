import type { Storage } from "@trajmill/io/storage/storage"
import { writeMeasured } from "@trajmill/io/storage/writing"
import { counted, isError } from "@trajmill/model/finding"
import * as Effect from "effect/Effect"
import { asLines, sumOf } from "./collections.ts"
import { attempt, GateFailed } from "./errors.ts"
import type { Cache } from "./execution/cache.ts"
import { alwaysAlone, shareCache } from "./execution/cache-sharing.ts"
import { Notice, StorageAccess } from "./execution/executor.ts"
import { type Jobs, makeJobs } from "./execution/jobs.ts"
import { leastBytesOf } from "./export/estimate.ts"
import { partitionsOf } from "./export/partitions.ts"
import { type Admitted, admitRows, chooseRows, readMedia } from "./export/prepare.ts"
import { preparePublication } from "./export/publication.ts"
import { renderRows } from "./export/render.ts"
import { stageRowIndexes, writeTexts } from "./export/staging.ts"
import { storeMedia } from "./export/store-media.ts"
import { writingOf } from "./export/writing.ts"
import type { Catalog } from "./ingest/catalog.ts"
import type { Ledger } from "./ingest/ledger.ts"
import { readRows } from "./ingest/read-rows.ts"
import type { IngestOptions } from "./options/options.ts"
import type { ExportPlan } from "./options/settings.ts"
import { commit, planCommit, straysInData } from "./output/commit.ts"
import { REJECTS, WORK } from "./output/layout.ts"
import { claimOutput, type Output } from "./output/output.ts"
import { discardNewMedia } from "./output/ownership.ts"
import { requireRoom } from "./output/room.ts"
import { rememberSourceFiles } from "./output/source-files.ts"
import { inputFilesOf, requireUnchanged } from "./plan/inputs.ts"
import { type ExportRequest, planRun } from "./plan/run-plan.ts"
import type { SourcePlan } from "./plan/source-plan.ts"
import type { ConvertReport } from "./report.ts"
import type { SelectionFiles } from "./select/selection-files.ts"

interface Destination {
  readonly plan: ExportPlan
  readonly files: SelectionFiles
  readonly output: Output
  requireLock(): Promise<void>
}

interface Run {
  readonly options: IngestOptions
  readonly jobs: Jobs
  readonly catalog: Catalog
  /** Where earlier work may have left media. */
  readonly stores: ReadonlyArray<Storage>
  readonly outputs: ReadonlyArray<Storage>
}

/** Only then is media stored as it is read. */
export const storesByHash = ({ settings, target }: ExportPlan): boolean => settings.media === "files" && !target.layout

const passGate = (options: IngestOptions, { storage, name }: Output, ledger: Ledger) =>
  attempt(async () => {
    const failures = ledger.failures(options)
    if (failures.length === 0) return
    const errors = ledger.findings.filter(isError)
    await writeMeasured(storage, `${WORK}/${REJECTS}`, (sink) => writeTexts(sink, asLines(errors)))
    const listed = errors.length > 0 ? ` The rejects are in ${name}/${WORK}/${REJECTS}.` : ""
    throw new GateFailed({ message: [...failures, `No dataset was written.${listed}`].join("\n") })
  })

const writeExport = ({ options, jobs, catalog, stores, outputs }: Run, destination: Destination, admitted: Admitted) =>
  Effect.gen(function* () {
    const storages = yield* StorageAccess
    const { output } = destination
    const { ledger } = admitted
    const { media } = catalog
    const stash = storesByHash(destination.plan) ? output.storage.uri : null
    const spare = destination.plan.settings.media === "reference" ? undefined : jobs.cache.storage.uri
    const reading = { jobs, stores, outputs, check: options.checkMedia ?? "structure", stash, spare }
    yield* readMedia(jobs, catalog, admitted, reading)
    const { rows: chosen, named, plan, outcome } = yield* chooseRows(reading, catalog, destination.plan, admitted)
    yield* passGate(options, output, ledger)

    const writing = writingOf({ plan, jobs, media, output }, stores)
    // While shards are written, this thread indexes the rows. It does so again if the target refuses some.
    const meanwhile = attempt(() =>
      writing.found().then(() => stageRowIndexes(writing, chosen, partitionsOf(chosen, plan))),
    )
    const [{ shards, rows }, early] = yield* Effect.all([renderRows(writing, chosen, ledger), meanwhile], {
      concurrency: "unbounded",
    })
    yield* passGate(options, output, ledger)
    const indexes = rows.length === chosen.length ? early : yield* attempt(() => stageRowIndexes(writing, rows, shards))
    const stored = yield* storeMedia(writing, rows, named)
    ledger.close(rows)
    const written = { sources: catalog.sources, rows, ledger, shards, stored, indexes, outcome: outcome(rows) }
    const publication = yield* attempt(() => preparePublication(storages, writing, written))
    yield* jobs.settle
    if (rows.length === 0) (yield* Notice)(`${output.name} is empty: every row was rejected or filtered.`)
    return { publication, selection: written.outcome.report }
  })

/** Reads the sources once, and stages each export. Nothing is at work any more when it returns. */
const stageExports = (
  options: IngestOptions,
  { sources, cache, outputs }: { sources: ReadonlyArray<SourcePlan>; cache: Cache; outputs: ReadonlyArray<Storage> },
  destinations: ReadonlyArray<Destination>,
) =>
  Effect.gen(function* () {
    const storages = yield* StorageAccess
    const jobs = yield* makeJobs(cache, true)
    // Those that store media as it is read go first, and the others take it from them.
    const inTurn = destinations.toSorted((a, b) => Number(storesByHash(b.plan)) - Number(storesByHash(a.plan)))
    const [first] = inTurn as [Destination]
    const needsBytes = destinations.some(({ plan }) => plan.settings.media !== "reference")
    const stash = storesByHash(first.plan) ? first.output.storage.uri : needsBytes ? cache.storage.uri : null
    const catalog = yield* readRows(jobs, sources, { check: options.checkMedia ?? "structure", stash, outputs })

    const admissions = yield* Effect.forEach(inTurn, ({ plan, files, output }) =>
      Effect.gen(function* () {
        const admitted = yield* admitRows(catalog, plan, files)
        yield* passGate(options, output, admitted.ledger)
        yield* attempt(() => requireRoom(output, leastBytesOf(catalog.media, admitted.rows, plan)))
        return admitted
      }),
    )
    const others = yield* attempt(async () =>
      Promise.all((await cache.otherOutputs()).map((uri) => storages.open(uri))),
    )
    const run = { options, jobs, catalog, outputs, stores: [...outputs, ...others] }
    return yield* Effect.forEach(inTurn, (destination, at) =>
      Effect.gen(function* () {
        const before = at === 0 ? 0 : jobs.counts.length
        const exported = yield* writeExport(run, destination, admissions[at] as Admitted)
        return { destination, ...exported, work: jobs.counts.slice(before) }
      }),
    )
  }).pipe(Effect.scoped)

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
    const run = yield* planRun(options, requests)
    const { sources, cache } = run
    const destinations = yield* Effect.forEach(run.exports, ({ storage, ...planned }) =>
      Effect.map(claimOutput(storage), (claim) => ({ ...planned, ...claim })),
    )
    const isShared = options.cacheDir !== undefined
    const whenAlone = isShared ? yield* shareCache(cache) : alwaysAlone
    yield* attempt(run.keepMemos)

    // A run that was stopped goes on from its media. One that was refused is not simply repeated, and leaves none.
    const discardMedia = attempt(async () => {
      for (const { output, requireLock } of destinations)
        await requireLock().then(() => discardNewMedia(output.storage, output.previous))
    }).pipe(Effect.zipRight(whenAlone(() => discardNewMedia(cache.storage))))
    const staged = yield* stageExports(options, run, destinations).pipe(
      Effect.tapError((error) => (error._tag === "FileError" ? Effect.void : discardMedia)),
    )

    // Nothing is published until every export is ready, so a failure leaves all the previous datasets.
    const ready = yield* Effect.forEach(staged, (one) =>
      attempt(async () => ({ ...one, steps: await planCommit(one.destination.output, one.publication) })),
    )
    yield* attempt(() => requireUnchanged(storages, inputFilesOf(sources)))
    const reports = new Map<Destination, ConvertReport>()
    for (const { destination, steps, selection, work } of ready) {
      const { output } = destination
      yield* attempt(() => destination.requireLock().then(() => commit(output, steps)))
      yield* attempt(() => rememberSourceFiles(output.storage, sources))
      yield* warnOfStrays(output, steps.files)
      const { target, format, rows, findings, filtered, changes, media, shards } = steps.manifest
      reports.set(destination, {
        ...{ out: output.name, target, format, rows, findings, filtered, changes, selection, media },
        sources: steps.manifest.sources.map(({ name, dialect, rows }) => ({ name, dialect, rows })),
        shards: shards.length,
        shardBytes: sumOf(shards, (shard) => shard.bytes),
        work,
      })
    }
    yield* attempt(() => cache.recordUse())
    yield* whenAlone(() => cache.prune(isShared))
    return destinations.map((destination) => reports.get(destination) as ConvertReport)
  }).pipe(Effect.scoped)

export const convert = (options: IngestOptions & ExportRequest) =>
  Effect.map(convertAll(options, [options]), ([report]) => report as ConvertReport)
