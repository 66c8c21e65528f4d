import { type Storage, writeAll } from "@trajmill/io/storage/storage"
import { isError } from "@trajmill/model/finding"
import * as Effect from "effect/Effect"
import { cacheOf } from "./caches.ts"
import { sumOf } from "./collections.ts"
import { keyOf } from "./digest.ts"
import { attempt, GateFailed, usageError } from "./errors.ts"
import { Notice, StorageAccess } from "./execution/executor.ts"
import { type Jobs, makeJobs } from "./execution/jobs.ts"
import { leastBytesOf } from "./export/estimate.ts"
import { partitionsOf } from "./export/partitions.ts"
import { type Admitted, admitRows, chooseRows, readMedia } from "./export/prepare.ts"
import { asLines, preparePublication } from "./export/publication.ts"
import { renderRows } from "./export/render.ts"
import { stageRowIndexes } from "./export/staging.ts"
import { storeMedia } from "./export/store-media.ts"
import { writingOf } from "./export/writing.ts"
import type { Catalog } from "./ingest/catalog.ts"
import type { Ledger } from "./ingest/ledger.ts"
import { readRows } from "./ingest/read-rows.ts"
import type { ExportOptions, IngestOptions } from "./options/options.ts"
import { type ExportPlan, planExport } from "./options/settings.ts"
import { commit } from "./output/commit.ts"
import { REJECTS, WORK } from "./output/layout.ts"
import { claimOutput, locateOutput, type Output } from "./output/output.ts"
import { requireRoom } from "./output/room.ts"
import { rememberSourceFiles } from "./output/source-files.ts"
import { deferredMemos } from "./plan/memos.ts"
import { planSources } from "./plan/plan.ts"
import type { ConvertReport } from "./report.ts"
import { holdoutsDiffer } from "./select/plan.ts"

export type ExportRequest = ExportOptions & { readonly out: string }

interface Destination {
  readonly plan: ExportPlan
  readonly output: Output
  requireLock(): Promise<void>
}

interface Run {
  readonly options: IngestOptions
  readonly jobs: Jobs
  readonly catalog: Catalog
  /** Where earlier work may have left media. */
  readonly stores: ReadonlyArray<Storage>
}

/** Only then is media stored as it is read. */
export const storesByHash = ({ settings, target }: ExportPlan): boolean => settings.media === "files" && !target.layout

const passGate = (options: IngestOptions, { storage, name }: Output, ledger: Ledger) =>
  attempt(async () => {
    const failures = ledger.failures(options)
    if (failures.length === 0) return
    const errors = ledger.findings.filter(isError)
    await writeAll(storage, `${WORK}/${REJECTS}`, asLines(errors))
    const listed = errors.length > 0 ? ` The rejects are in ${name}/${WORK}/${REJECTS}.` : ""
    throw new GateFailed({ message: [...failures, `No dataset was written.${listed}`].join("\n") })
  })

const writeExport = ({ options, jobs, catalog, stores }: Run, destination: Destination, admitted: Admitted) =>
  Effect.gen(function* () {
    const storages = yield* StorageAccess
    const { output } = destination
    const { ledger } = admitted
    const { media } = catalog
    const stash = storesByHash(destination.plan) ? output.storage.uri : null
    const spare = destination.plan.settings.media === "reference" ? undefined : jobs.cache.storage.uri
    const reading = { jobs, stores, check: options.checkMedia ?? "structure", stash, spare }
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

/** Checks each request's options, and finds its folder. */
export const planRequests = (requests: ReadonlyArray<ExportRequest>) =>
  Effect.gen(function* () {
    const wanted = yield* Effect.forEach(requests, (request) =>
      Effect.all({ plan: attempt(() => planExport(request)), storage: locateOutput(request.out) }),
    )
    const folders = wanted.map(({ storage }) => `${storage.uri}/`)
    if (folders.some((folder, at) => folders.some((other, index) => index !== at && other.startsWith(folder)))) {
      return yield* usageError("Two exports have the same folder, or one lies in the other. Give each its own.")
    }
    if (holdoutsDiffer(wanted.map(({ plan }) => plan.selection))) {
      const remedy = "Give each the same holdout, holdout-seed and near-duplicates."
      ;(yield* Notice)(
        `warning: the exports hold out differently, so one may train on another's test images. ${remedy}`,
      )
    }
    return wanted as [(typeof wanted)[0], ...typeof wanted]
  })

/** Reads the sources once, and writes a dataset for each request. */
export const convertAll = (options: IngestOptions, requests: ReadonlyArray<ExportRequest>) =>
  Effect.gen(function* () {
    const storages = yield* StorageAccess
    const wanted = yield* planRequests(requests)
    const outputs = wanted.map(({ storage }) => storage)
    const cache = yield* cacheOf(options.cacheDir, outputs[0] as Storage)
    const memos = deferredMemos(cache)
    const plans = yield* attempt(() => planSources(storages, options, memos.memo))
    const destinations = yield* Effect.forEach(wanted, ({ plan, storage }) =>
      Effect.map(claimOutput(storage, plans), (claim) => ({ plan, ...claim })),
    )
    yield* attempt(memos.keep)
    const user = keyOf(outputs.map(({ uri }) => uri))
    const jobs = yield* makeJobs(cache, true)

    // Those that store media as it is read go first, and the others take it from them.
    const inTurn = destinations.toSorted((a, b) => Number(storesByHash(b.plan)) - Number(storesByHash(a.plan)))
    const [first] = inTurn as [Destination]
    const needsBytes = destinations.some(({ plan }) => plan.settings.media !== "reference")
    const stash = storesByHash(first.plan) ? first.output.storage.uri : needsBytes ? cache.storage.uri : null
    const catalog = yield* readRows(jobs, plans, { check: options.checkMedia ?? "structure", stash })

    const admissions = yield* Effect.forEach(inTurn, ({ plan, output }) =>
      Effect.gen(function* () {
        const admitted = yield* admitRows(catalog, plan)
        yield* passGate(options, output, admitted.ledger)
        yield* attempt(() => requireRoom(output, leastBytesOf(catalog.media, admitted.rows, plan)))
        return admitted
      }),
    )
    const others = yield* attempt(() => cache.otherOutputs(user))
    const stores = [
      ...outputs,
      cache.storage,
      ...(yield* attempt(() => Promise.all(others.map((uri) => storages.open(uri))))),
    ]
    const run = { options, jobs, catalog, stores }

    // Nothing is published until every export is ready, so a failure leaves all the previous datasets.
    const ready = yield* Effect.forEach(inTurn, (destination, at) =>
      Effect.gen(function* () {
        const before = at === 0 ? 0 : jobs.counts.length
        const exported = yield* writeExport(run, destination, admissions[at] as Admitted)
        return { destination, ...exported, work: jobs.counts.slice(before) }
      }),
    )
    const reports = new Map<Destination, ConvertReport>()
    for (const { destination, publication, selection, work } of ready) {
      yield* attempt(() => destination.requireLock().then(() => commit(destination.output, publication)))
      yield* attempt(() => rememberSourceFiles(destination.output.storage, plans))
      const { target, format, rows, findings, filtered, changes, media, shards, sources } = publication.manifest
      reports.set(destination, {
        ...{ out: destination.output.name, target, format, rows, findings, filtered, changes, selection, media },
        sources: sources.map(({ name, dialect, rows }) => ({ name, dialect, rows })),
        shards: shards.length,
        shardBytes: sumOf(shards, (shard) => shard.bytes),
        work,
      })
    }
    yield* attempt(() =>
      cache.prune(
        user,
        outputs.map(({ uri }) => uri),
        options.cacheDir !== undefined,
      ),
    )
    return destinations.map((destination) => reports.get(destination) as ConvertReport)
  }).pipe(Effect.scoped)

export const convert = (options: IngestOptions & ExportRequest) =>
  Effect.map(convertAll(options, [options]), ([report]) => report as ConvertReport)
