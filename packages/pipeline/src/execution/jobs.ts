import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Stream from "effect/Stream"
import { groupBy, sumOf } from "../collections.ts"
import { attempt, type RunError } from "../errors.ts"
import type { StepCount } from "../report.ts"
import type { Address, ResultOf, Unit } from "../units/unit.ts"
import { Cache } from "./cache.ts"
import { MOST_WORKERS } from "./capacity.ts"
import { Executor, Notice, Progress } from "./executor.ts"
import { type Flusher, makeFlusher } from "./flusher.ts"
import { describeRequests, type Requests } from "./requests.ts"

/** A unit, with what the cache needs to know about it. */
export interface Job<U extends Unit = Unit> {
  readonly key: string
  /** About how many it reads. */
  readonly bytes: number
  readonly requests?: Requests
  /** It needs so much memory that another such unit must not run beside it. */
  readonly oversized?: boolean
  /** It is long and cannot be divided, so it starts ahead of its turn. */
  readonly startsFirst?: boolean
  /** Called only if the unit has to run. */
  unit(): U | Promise<U>
  /** A receipt counts only while what it names exists. */
  holds?(result: ResultOf<U>): Promise<boolean>
  /** What else this particular result depends on. A receipt counts only while it stays the same. */
  seal?(result: ResultOf<U>): string
  /** The files to flush before the receipt is written. */
  wrote(result: ResultOf<U>): Iterable<Address>
  /** Takes the result. Jobs are given theirs in order, however they finish. */
  use(result: ResultOf<U>): void | Promise<void>
}

export interface Jobs extends Pick<Flusher, "settle"> {
  /** Where receipts are looked up. */
  readonly cache: Cache
  /** Where new work is kept: the cache, except in a dry run. */
  readonly workspace: Cache
  readonly counts: ReadonlyArray<StepCount>
  run(step: string, jobs: ReadonlyArray<Job>): Effect.Effect<void, RunError>
  /** Uses the results that are cached, and only counts the other jobs. Says whether all were cached. */
  survey(step: string, jobs: ReadonlyArray<Job>): Effect.Effect<boolean, RunError>
  /** Caches a small piece of planning that would otherwise read a source again. */
  memo<A>(key: string, compute: () => Promise<A>): Promise<A>
}

// How far the other lanes may get ahead of one slow unit, whose result must be used first.
const LOOKAHEAD_PER_LANE = 8
// A cluster has hundreds of lanes, and checking a receipt can hold a file open.
const RECALLS_AT_ONCE = 32

/** Runs jobs through the cache and the executor. */
export const makeJobs = (cache: Cache, durable: boolean, workspace = cache) =>
  Effect.gen(function* () {
    const executor = yield* Executor
    const report = yield* Progress
    const flusher = yield* makeFlusher(workspace, durable, executor.lanes)
    // One more than the lanes, so that the next unit is ready when a lane comes free.
    const lanes = yield* Effect.makeSemaphore(executor.lanes + 1)
    const recalls = yield* Effect.makeSemaphore(RECALLS_AT_ONCE)
    const notice = yield* Notice
    // More lanes than one machine has by default are a cluster.
    const largeLanes = yield* Effect.makeSemaphore(Math.ceil(executor.lanes / MOST_WORKERS))
    const counts: StepCount[] = []

    const recall = async (job: Job) => {
      const receipt = await cache.recall<{ result: ResultOf<Unit>; seal?: string }>(job.key)
      const counting = receipt && (receipt.seal ?? "") === (job.seal?.(receipt.result) ?? "")
      return counting && ((await job.holds?.(receipt.result)) ?? true) ? receipt : undefined
    }

    const announceRequests = async (jobs: ReadonlyArray<Job>) => {
      const due: Requests[] = []
      for (const { key, requests } of jobs) if (requests && !(await cache.has(key))) due.push(requests)
      for (const [uri, some] of groupBy(due, ({ uri }) => uri))
        notice(describeRequests({ uri, count: sumOf(some, ({ count }) => count) }))
      return sumOf(due, ({ count }) => count)
    }

    const execute = (job: Job) =>
      Effect.gen(function* () {
        yield* flusher.reserve(job.bytes)
        const result = yield* executor.run(yield* attempt(() => job.unit()), job.key, workspace)
        const receipt = Cache.receiptOf({ result, seal: job.seal?.(result) })
        yield* flusher.submit({ key: job.key, bytes: job.bytes, receipt, wrote: job.wrote(result) })
        return { result }
      }).pipe(lanes.withPermits(1), largeLanes.withPermits(job.oversized ? 1 : 0))

    const pass = (step: string, jobs: ReadonlyArray<Job>, uncached: typeof execute | undefined) =>
      Effect.gen(function* () {
        const progress = { step, done: 0, total: sumOf(jobs, (job) => job.bytes) }
        const requests = yield* attempt(() => announceRequests(jobs))
        const count = { step, units: jobs.length, cached: 0, bytes: 0, ...(requests > 0 && { requests }) }
        if (jobs.length === 0) return true
        counts.push(count)
        report({ ...progress })
        const outcomeOf = (job: Job) =>
          Effect.gen(function* () {
            const recalled = yield* recalls.withPermits(1)(attempt(() => recall(job)))
            const outcome = recalled ?? (uncached && (yield* uncached(job)))
            if (recalled) count.cached++
            else count.bytes += job.bytes
            progress.done += job.bytes
            report({ ...progress })
            return { job, outcome }
          })
        const begun = new Map<Job, ReturnType<typeof outcomeOf>>()
        for (const job of jobs.filter((job) => job.startsFirst).slice(0, executor.lanes))
          begun.set(job, Fiber.join(yield* Effect.forkScoped(outcomeOf(job))))
        const inTurn = (job: Job) => {
          const outcome = begun.get(job) ?? outcomeOf(job)
          begun.delete(job)
          return outcome
        }
        yield* Stream.fromIterable(jobs).pipe(
          Stream.mapEffect(inTurn, { concurrency: executor.lanes * LOOKAHEAD_PER_LANE }),
          Stream.runForEach(({ job, outcome }) => attempt(() => outcome && job.use(outcome.result))),
          flusher.watch,
        )
        return count.cached === count.units
      }).pipe(Effect.scoped)

    return {
      cache,
      workspace,
      counts,
      settle: flusher.settle,
      run: (step, jobs) => Effect.asVoid(pass(step, jobs, execute)),
      survey: (step, jobs) => pass(step, jobs, undefined),
      async memo<A>(key: string, compute: () => Promise<A>) {
        const known = await cache.recall<A>(key)
        if (known !== undefined) return known
        const computed = await compute()
        await workspace.remember(key, Cache.receiptOf(computed))
        return computed
      },
    } satisfies Jobs
  })
