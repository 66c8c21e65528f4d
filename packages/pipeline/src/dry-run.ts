import { temporaryCache } from "@trajmill/engine/caches"
import { sumOf } from "@trajmill/engine/collections"
import type { AnswerCount, StepCount } from "@trajmill/engine/counts"
import { attempt } from "@trajmill/engine/errors"
import { makeRunner, NOT_DONE, Runner } from "@trajmill/engine/runner"
import { cacheKey } from "@trajmill/engine/task"
import { Output } from "@trajmill/store/output"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { exportRows } from "./flow.ts"
import { gateFailures } from "./gates.ts"
import type { ExportRequest } from "./options/export-plan.ts"
import type { IngestOptions } from "./options/options.ts"
import { type Admitted, admit } from "./plan/admit.ts"
import { inTurn, planRun, readCatalog } from "./run-plan.ts"
import { sinkOf } from "./sinks/sinks.ts"
import { isUsersCode } from "./steps/step.ts"
import { cutShards } from "./write/split.ts"

export interface PlannedStep extends Omit<StepCount, "bytes"> {
  /** Null for the reading that all exports share. */
  readonly out: string | null
  readonly readBytes: number
  /** At most: before deduplication and compression. */
  readonly writeBytes: number
}

/** What an export does to its rows between reading and writing them. The names in one entry share a pass. */
export interface PlannedOrder {
  readonly out: string
  readonly operations: ReadonlyArray<string>
}

/** How many rows a step that waits would be asked about. */
export interface PlannedQuestions {
  readonly out: string
  readonly step: string
  /** Null if that depends on a script or on answers that are still to come. */
  readonly rows: number | null
  /** More may follow, to fill a sample or to check a holdout. */
  readonly isLeast: boolean
  /** The rows that need no new answer. */
  readonly cached: number
  /** The rows that enter the export's first step. */
  readonly candidates: number
}

/** These read no media file, and without them nothing is known. */
const READING_STEPS = ["rows", "measure"]
/** No later step needs the outputs of these. */
const WRITING_STEPS = ["write", "copy", "pack"]

/** Reads rows, and only counts other work. It fails with `NOT_DONE` where the flow cannot go on without that work. */
function counting(runner: typeof Runner.Service): typeof Runner.Service {
  const counted = new Set<string>()
  return {
    ...runner,
    unasked: new Set(),
    run(step, works, detail) {
      if (READING_STEPS.includes(step)) return runner.run(step, works, detail)
      if (WRITING_STEPS.includes(step)) return runner.recall(step, works)
      // What an earlier export would have done is not done again.
      const due = works.filter(({ task, input }) => !counted.has(cacheKey(task, input)))
      return Stream.unwrap(
        Effect.flatMap(Stream.runCollect(runner.recall(step, due)), (done) => {
          if (done.length === works.length) return Effect.succeed(Stream.fromChunk(done))
          for (const { task, input } of due) counted.add(cacheKey(task, input))
          return NOT_DONE
        }),
      )
    },
  }
}

/** Also does trajmill's own work before writing, since that decides which rows reach a step that waits. */
const working = (runner: typeof Runner.Service, counter: typeof Runner.Service): typeof Runner.Service => ({
  ...counter,
  run(step, works, detail) {
    const isOwnWork = !WRITING_STEPS.includes(step) && !works.some(({ runsUsersCode }) => runsUsersCode)
    return (isOwnWork ? runner : counter).run(step, works, detail)
  },
})

const questionsOf = (out: string, run: Admitted, counts: ReadonlyArray<AnswerCount>): PlannedQuestions[] =>
  run.steps
    .filter(({ waiting }) => waiting)
    .map(({ label: step }, at) => {
      const count = counts[at]
      const candidates = run.quota.firstBatch.length
      const followsOthers =
        run.plan.selection.sides.length > 0 &&
        run.steps.some(isUsersCode) &&
        run.quota.candidates.length < run.catalog.rows.length
      const isLeast = run.quota.hasReserve || followsOthers
      return {
        out,
        step,
        isLeast,
        rows: count ? count.rows - count.cached : null,
        cached: count?.cached ?? 0,
        candidates,
      }
    })

/** Which shards stay shows only once the media's hashes, and the steps' results, are known. */
function guessWriting(run: Admitted): StepCount {
  const shards = cutShards(
    run,
    run.quota.firstBatch.filter((row) => !("filtered" in run.plan.exporter.place(row, run.plan.settings))),
  )
  return { step: "write", units: shards.length, cached: 0, bytes: sumOf(shards, ({ bytes }) => bytes) }
}

const planned =
  (out: string | null, storesMedia: boolean) =>
  ({ bytes, ...count }: StepCount): PlannedStep => ({
    out,
    ...count,
    readBytes: count.step === "write" ? 0 : bytes,
    writeBytes: WRITING_STEPS.includes(count.step) || (count.step === "media" && storesMedia) ? bytes : 0,
  })

/** What a run would do. It changes no output or cache, and reads media only to count the rows of a step that waits. */
export const dryRun = (options: IngestOptions, requests: ReadonlyArray<ExportRequest>) =>
  Effect.gen(function* () {
    const { sources, outputs, cache, ...located } = yield* planRun(options, requests)
    const exports = yield* Effect.forEach(located.exports, (one) =>
      attempt(async () => ({ ...one, output: await Output.inspect(one.storage) })),
    )
    const worker = yield* makeRunner(cache, yield* temporaryCache)
    const runner = counting(worker)
    const reading = { check: options.checkMedia, outputs }
    const catalog = yield* Effect.provideService(readCatalog(options, { sources, exports }, reading), Runner, runner)
    const steps = runner.counts.map(planned(null, false))
    const failures = new Set<string>()
    const order: PlannedOrder[] = []
    const questions: PlannedQuestions[] = []
    for (const one of inTurn(exports)) {
      const before = runner.counts.length
      const { output } = one
      const siblings = exports.filter((other) => other !== one).map((other) => other.steps)
      const run = yield* Effect.provideService(admit({ ...one, catalog, reading }, siblings), Runner, runner)
      for (const failure of gateFailures(options, run)) failures.add(failure)
      const { admit: first, eachBatch, together } = run.operations
      order.push({ out: output.name, operations: [...first, ...eachBatch, ...together].map(({ name }) => name) })
      const guessed = yield* exportRows(run, { output }).pipe(
        Effect.as([]),
        Effect.catchIf(
          (error) => error === NOT_DONE,
          () => attempt(() => [guessWriting(run)]),
        ),
        Effect.provideService(Runner, one.steps.some(({ waiting }) => waiting) ? working(worker, runner) : runner),
      )
      questions.push(...questionsOf(output.name, run, runner.answerCounts.splice(0)))
      const { embeds, withLocations } = sinkOf(one.plan)
      steps.push(...[...runner.counts.slice(before), ...guessed].map(planned(output.name, !embeds && !withLocations)))
    }
    return {
      ok: failures.size === 0,
      failures: [...failures],
      steps,
      order,
      ...(questions.length > 0 && { questions }),
    }
  }).pipe(Effect.scoped)
