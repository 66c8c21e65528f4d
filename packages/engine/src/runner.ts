import { randomUUID } from "node:crypto"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as FiberSet from "effect/FiberSet"
import * as Stream from "effect/Stream"
import { AnswerStore } from "./answer-store.ts"
import type { Cache, Memo } from "./cache.ts"
import { DISK_LANES } from "./capacity.ts"
import { groupBy, sumOf } from "./collections.ts"
import type { AnswerCount, StepCount } from "./counts.ts"
import { attempt, type RunError, usageError } from "./errors.ts"
import { makeFlusher } from "./flusher.ts"
import type { InputFile } from "./input-files.ts"
import { type Notes, notesIn } from "./notes.ts"
import { toParcel } from "./parcel.ts"
import { describeRequests, type Requests } from "./requests.ts"
import type { Ran } from "./services.ts"
import { Executor, Notice, Progress, StorageAccess } from "./services.ts"
import { type AnyTask, cacheKey, type OutputOf, runUnit } from "./task.ts"

/** A unit that a stage asks for. `about` is what the stage wants back beside the output. */
export interface Work<T extends AnyTask = AnyTask, About = unknown> {
  readonly task: T
  readonly input: T["input"]["Type"]
  readonly about: About
  /**
   * Units that run side by side before this one, and only if it has to run. It puts their results together, so they are
   * not cached, and their files are not flushed.
   */
  readonly parts?: ReadonlyArray<Work>
  /** Called only if the unit has to run. Files that it keeps belong in `workspace`, under `key`. */
  places(
    key: string,
    workspace: Cache,
    partOutputs?: ReadonlyArray<unknown>,
  ): T["places"]["Type"] | Promise<T["places"]["Type"]>
  /** About how many it reads. */
  readonly bytes: number
  readonly inputFiles?: ReadonlyArray<InputFile>
  readonly requests?: Requests
  /** It needs so much memory that another such unit must not run beside it. */
  readonly oversized?: boolean
  /** It is long and cannot be divided, so it starts ahead of its turn. */
  readonly startsFirst?: boolean
  /** Its places hold what cannot go to another thread, and may have state. Such units run strictly one after another. */
  readonly onThisThread?: boolean
  /** It runs what the user wrote, which a dry run must not. */
  readonly runsUsersCode?: boolean
  /** Asked when its turn comes. If the answer is no, the unit does not run and gives no output. */
  isWanted?(): boolean
  /** A cached output counts only while this is true, as while the files that it names exist. */
  holds?(output: OutputOf<T>, key: string, cache: Cache): boolean | Promise<boolean>
}

export type Done<W extends Work> =
  W extends Work<infer T, infer About>
    ? {
        readonly about: About
        readonly output: OutputOf<T>
        readonly key: string
        /** Where the unit's own files are. */
        readonly cache: Cache
        readonly wasCached: boolean
      }
    : never

type Pass = <W extends Work>(step: string, works: ReadonlyArray<W>, detail?: string) => Stream.Stream<Done<W>, RunError>

/** Runs units through the cache and the executor. */
export class Runner extends Context.Tag("trajmill/Runner")<
  Runner,
  {
    /** Outputs come in order however units finish, and units run only a little ahead of whoever takes them. */
    readonly run: Pass
    /** Gives the outputs that are cached, and only counts the other units. */
    readonly recall: Pass
    /** Whether `run` would find all of them cached. It counts nothing. */
    areCached(works: ReadonlyArray<Work>): Effect.Effect<boolean, RunError>
    /** Random, so that a thread which outlives the run can tell it from the next. */
    readonly id: string
    readonly notes: Notes
    readonly memo: Memo
    readonly counts: ReadonlyArray<StepCount>
    readonly answers: AnswerStore
    /** The steps that wait for answers add their own. */
    readonly answerCounts: AnswerCount[]
    /** Set in a dry run, which asks nothing: the keys of the questions that a real run would ask. */
    readonly unasked?: Set<string>
    readonly flushAll: Effect.Effect<void, RunError>
  }
>() {}

/** A dry run fails with this where the flow cannot go on without work that it only counts. */
export const NOT_DONE = usageError("A dry run does no work.")

/** `step` names the work in the report, and with `detail` in the progress bar. */
export const runUnits = <W extends Work>(step: string, works: ReadonlyArray<W>, detail?: string) =>
  Stream.unwrap(Effect.map(Runner, ({ run }) => run(step, works, detail)))

const unitsIn = ({ parts = [] }: Work): number => 1 + parts.length

// How far the other lanes may get ahead of one slow unit, whose output must be taken first.
const LOOKAHEAD_PER_LANE = 8
// A cluster has hundreds of lanes, and checking a receipt can hold a file open.
const RECALLS_AT_ONCE = 32

/** Outputs are looked up in `cache`. New ones go to `scratch` if there is one, and are then not flushed. */
export const makeRunner = (cache: Cache, scratch?: Cache) =>
  Effect.gen(function* () {
    const [executor, storages, report, notice] = yield* Effect.all([Executor, StorageAccess, Progress, Notice])
    const workspace = scratch ?? cache
    const flusher = yield* makeFlusher(workspace, scratch === undefined, executor.lanes)
    // One more than the lanes, so that the next unit is ready when a lane comes free.
    const lanes = yield* Effect.makeSemaphore(executor.lanes + 1)
    const recalls = yield* Effect.makeSemaphore(RECALLS_AT_ONCE)
    // That many lanes stand for one machine's memory.
    const largeLanes = yield* Effect.makeSemaphore(Math.ceil(executor.lanes / DISK_LANES))
    const counts: StepCount[] = []

    const recall = async (work: Work, key: string) => {
      const receipt = work.task.neverCached ? undefined : await cache.recall<{ output: unknown }>(key)
      const holds = receipt && ((await work.holds?.(receipt.output, key, cache)) ?? true)
      return holds ? { output: receipt.output, cache, wasCached: true } : undefined
    }

    const executeOne = (work: Work, key: string, { isPart = false, partOutputs = [] as ReadonlyArray<unknown> }) =>
      Effect.gen(function* () {
        const { task, bytes, inputFiles = [] } = work
        if (work.isWanted?.() === false) return undefined
        if (!isPart) yield* flusher.reserve(bytes)
        const given = { ...work.input, ...(yield* attempt(() => work.places(key, workspace, partOutputs))) }
        const unit = { task: task.name, key, given, inputFiles }
        const ran: Ran = yield* work.onThisThread
          ? Effect.map(runUnit(task, unit, storages), (output) => ({ output }))
          : executor.run(task, unit, workspace)
        const { output } = ran
        if (!isPart) {
          const receipt = task.neverCached ? undefined : (ran.receipt ?? toParcel({ output }))
          yield* flusher.submit({ key, bytes, receipt, wrote: task.files?.(given, output) ?? [] })
        }
        return { output, cache: workspace, wasCached: false }
      }).pipe(lanes.withPermits(1), largeLanes.withPermits(work.oversized ? 1 : 0))

    /** `advance` hears of the bytes of each part as that ends. */
    const execute = (work: Work, key: string, advance: (bytes: number) => void) =>
      Effect.gen(function* () {
        const executePart = (part: Work) =>
          Effect.map(executeOne(part, cacheKey(part.task, part.input), { isPart: true }), (done) => {
            advance(part.bytes)
            return done?.output
          })
        const partOutputs =
          work.parts && (yield* Effect.forEach(work.parts, executePart, { concurrency: executor.lanes + 1 }))
        return yield* executeOne(work, key, { partOutputs })
      })

    const areCached = (works: ReadonlyArray<Work>) =>
      attempt(async () => {
        for (const work of works) if (!(await recall(work, cacheKey(work.task, work.input)))) return false
        return true
      })

    const announceRequests = async (works: ReadonlyArray<Work>) => {
      const due: Requests[] = []
      for (const { task, input, requests } of works)
        if (requests && !(await cache.has(cacheKey(task, input)))) due.push(requests)
      for (const [uri, some] of groupBy(due, ({ uri }) => uri))
        notice(describeRequests({ uri, count: sumOf(some, ({ count }) => count) }))
      return sumOf(due, ({ count }) => count)
    }

    const pass =
      (uncached?: typeof execute): Pass =>
      <W extends Work>(step: string, works: ReadonlyArray<W>, detail?: string) =>
        Effect.gen(function* () {
          if (works.length === 0) return Stream.empty
          const progress = { step, detail, done: 0, total: sumOf(works, (work) => work.bytes) }
          const requests = yield* attempt(() => announceRequests(works))
          const count = { step, units: sumOf(works, unitsIn), cached: 0, bytes: 0, ...(requests > 0 && { requests }) }
          counts.push(count)
          report({ ...progress })

          const finish = (work: W) =>
            Effect.gen(function* () {
              const key = cacheKey(work.task, work.input)
              const recalled = yield* recalls.withPermits(1)(attempt(() => recall(work, key)))
              let left = work.bytes
              const advance = (bytes: number): void => {
                progress.done += Math.min(bytes, left)
                left -= Math.min(bytes, left)
                report({ ...progress })
              }
              const done = recalled ?? (uncached && (yield* uncached(work, key, advance)))
              if (recalled) count.cached += unitsIn(work)
              else count.bytes += work.bytes
              advance(left)
              return done && ({ ...done, key, about: work.about } as Done<W>)
            })
          // The set waits for its units when the stream ends, however it ends, so that none outlives the run's lock.
          const units = yield* FiberSet.make()
          const begin = (work: W) => FiberSet.run(units, Effect.interruptible(finish(work)))
          const begun = new Map<W, Effect.Effect.Success<ReturnType<typeof begin>>>()
          const isSerial = works.some((work) => work.onThisThread)
          for (const work of works.filter((work) => work.startsFirst && !isSerial).slice(0, executor.lanes))
            begun.set(work, yield* begin(work))
          const inTurn = (work: W) =>
            Effect.gen(function* () {
              const unit = begun.get(work) ?? (yield* begin(work))
              begun.delete(work)
              return yield* Effect.raceFirst(Fiber.join(unit), flusher.failure)
            })
          return Stream.fromIterable(works).pipe(
            Stream.mapEffect(inTurn, { concurrency: isSerial ? 1 : executor.lanes * LOOKAHEAD_PER_LANE }),
            Stream.filter((done) => done !== undefined),
            // The disk then works while the next pass begins.
            Stream.onEnd(flusher.hurry),
          )
        }).pipe(Stream.unwrapScoped)

    return Runner.of({
      run: pass(execute),
      recall: pass(),
      areCached,
      id: randomUUID(),
      notes: notesIn(cache, workspace),
      memo: cache.memo,
      counts,
      answers: new AnswerStore(storages, cache.answers),
      answerCounts: [],
      flushAll: flusher.flushAll,
    })
  })
