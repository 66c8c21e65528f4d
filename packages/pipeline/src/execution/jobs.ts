import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { sumOf } from "../collections.ts"
import { attempt, type RunError } from "../errors.ts"
import type { Address, ResultOf, Unit } from "../units/unit.ts"
import { Cache } from "./cache.ts"
import { Executor, Progress } from "./executor.ts"
import { type Flusher, makeFlusher } from "./flusher.ts"

/** A unit, with what the cache needs to know about it. */
export interface Job<U extends Unit = Unit> {
  readonly key: string
  /** About how many it reads. */
  readonly bytes: number
  /** Called only if the unit has to run. */
  unit(): U | Promise<U>
  /** A receipt counts only while what it names exists. */
  holds?(result: ResultOf<U>): Promise<boolean>
  /** The files to flush before the receipt is written. */
  wrote(result: ResultOf<U>): Iterable<Address>
  /** Takes the result. Jobs are given theirs in order, however they finish. */
  use(result: ResultOf<U>): void
}

export interface StepCount {
  readonly step: string
  readonly units: number
  readonly cached: number
  /** Of the units that were not cached. */
  readonly bytes: number
}

export interface Jobs extends Pick<Flusher, "settle"> {
  readonly cache: Cache
  readonly counts: ReadonlyArray<StepCount>
  run(step: string, jobs: ReadonlyArray<Job>): Effect.Effect<void, RunError>
}

// How far the other lanes may get ahead of one slow unit, whose result must be used first.
const LOOKAHEAD_PER_LANE = 8

/** Runs jobs through the cache and the executor. */
export const makeJobs = (cache: Cache, durable: boolean) =>
  Effect.gen(function* () {
    const executor = yield* Executor
    const report = yield* Progress
    const flusher = yield* makeFlusher(cache, durable)
    // One more than the lanes, so that the next unit is ready when a lane comes free.
    const lanes = yield* Effect.makeSemaphore(executor.lanes + 1)
    const counts: StepCount[] = []

    const recall = async (job: Job) => {
      const result = await cache.recall<ResultOf<Unit>>(job.key)
      return result !== undefined && ((await job.holds?.(result)) ?? true) ? result : undefined
    }

    const execute = (job: Job) =>
      Effect.gen(function* () {
        yield* flusher.reserve(job.bytes)
        const result = yield* executor.run(yield* attempt(() => job.unit()), job.key)
        yield* flusher.submit({
          key: job.key,
          bytes: job.bytes,
          receipt: Cache.receiptOf(result),
          wrote: job.wrote(result),
        })
        return result
      }).pipe(lanes.withPermits(1))

    const run = (step: string, jobs: ReadonlyArray<Job>) =>
      Effect.gen(function* () {
        const progress = { step, done: 0, total: sumOf(jobs, (job) => job.bytes) }
        const count = { step, units: jobs.length, cached: 0, bytes: 0 }
        if (jobs.length === 0) return
        counts.push(count)
        report({ ...progress })
        const resultOf = (job: Job) =>
          Effect.gen(function* () {
            const recalled = yield* attempt(() => recall(job))
            const result = recalled === undefined ? yield* execute(job) : recalled
            if (recalled === undefined) count.bytes += job.bytes
            else count.cached++
            progress.done += job.bytes
            report({ ...progress })
            return { job, result }
          })
        yield* Stream.fromIterable(jobs).pipe(
          Stream.mapEffect(resultOf, { concurrency: executor.lanes * LOOKAHEAD_PER_LANE }),
          Stream.runForEach(({ job, result }) => attempt(() => job.use(result))),
          flusher.watch,
        )
      })

    return { cache, counts, run, settle: flusher.settle } satisfies Jobs
  })
