import { Worker } from "node:worker_threads"
import { fileError, reasonOf } from "@trajmill/io/errors"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { DISK_LANES } from "./capacity.ts"
import type { RunError } from "./errors.ts"
import { fromParcel, toParcel } from "./parcel.ts"
import { fromReply } from "./replies.ts"
import { Executor } from "./services.ts"
import type { Unit } from "./task.ts"

// Half of V8's own. Little outlives a batch of rows, so collecting more often costs almost nothing.
const YOUNG_MEGABYTES = 24

/** These load their program while the run is being planned. */
const STARTED_AT_ONCE = 8

/** Runs one unit at a time. A thread that died, or whose unit was interrupted, is replaced for the next. */
class Lane {
  private thread: Worker | undefined
  private listener: ((reply: Effect.Effect<Uint8Array, RunError>) => void) | undefined

  constructor(private readonly script: URL) {}

  start(): Worker {
    // The parent's own flags, such as --input-type or a loader, are not for this program.
    const thread = new Worker(this.script, {
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_MEGABYTES },
    })
    const stopped = (reason: string) => {
      if (this.thread !== thread) return
      this.thread = undefined
      this.listener?.(Effect.fail(fileError("A worker thread", `stopped (${reason}).`)))
    }
    thread.on("message", (reply: Uint8Array) => this.thread === thread && this.listener?.(Effect.succeed(reply)))
    thread.on("error", (cause) => stopped(reasonOf(cause)))
    thread.on("exit", (status) => stopped(`status ${status}`))
    this.thread = thread
    return thread
  }

  /** Gives the parcel of the reply. */
  run(unit: Unit): Effect.Effect<Uint8Array, RunError> {
    return Effect.async<Uint8Array, RunError>((resume) => {
      this.listener = resume
      const parcel = toParcel(unit)
      ;(this.thread ?? this.start()).postMessage(parcel, [parcel.buffer])
      return this.stop
    })
  }

  /** Work in hand is dropped, not awaited: whatever it leaves, the next run can take up. */
  readonly stop = Effect.promise(async () => {
    const { thread } = this
    this.thread = undefined
    await thread?.terminate()
  })
}

const opened = (receipt: Uint8Array) => Effect.map(fromReply(fromParcel(receipt)), (output) => ({ output, receipt }))

/** A pool of threads that each run `script`, the bundle of worker.ts. */
export const threads = (script: URL, count: number): Layer.Layer<Executor> =>
  Layer.scoped(
    Executor,
    Effect.gen(function* () {
      const lane = Effect.acquireRelease(
        Effect.sync(() => new Lane(script)),
        ({ stop }) => stop,
      )
      // The last is taken first, so a small run on a large machine keeps to a few threads, and never starts the others.
      const idle = yield* Effect.replicateEffect(lane, count)
      for (const first of idle.slice(-STARTED_AT_ONCE)) first.start()
      const turns = yield* Effect.makeSemaphore(count)
      const diskTurns = yield* Effect.makeSemaphore(DISK_LANES)
      return {
        lanes: count,
        run: (task, unit) =>
          Effect.acquireUseRelease(
            Effect.sync(() => idle.pop() as Lane),
            (free) => free.run(unit),
            (free) => Effect.sync(() => idle.push(free)),
          ).pipe(turns.withPermits(1), diskTurns.withPermits(task.isDiskBound ? 1 : 0), Effect.flatMap(opened)),
      }
    }),
  )
