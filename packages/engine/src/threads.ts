import { Worker } from "node:worker_threads"
import { fileError, reasonOf } from "@trajmill/io/errors"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Queue from "effect/Queue"
import type { RunError } from "./errors.ts"
import { fromParcel, toParcel } from "./parcel.ts"
import { fromReply } from "./replies.ts"
import { Executor } from "./services.ts"
import type { Unit } from "./task.ts"

// Half of V8's own. Little outlives a batch of rows, so collecting more often costs almost nothing.
const YOUNG_MEGABYTES = 24

/** Runs one unit at a time. A thread that died, or whose unit was interrupted, is replaced for the next. */
class Lane {
  private thread: Worker | undefined
  private listener: ((reply: Effect.Effect<Uint8Array, RunError>) => void) | undefined

  constructor(private readonly script: URL) {
    this.start()
  }

  private start() {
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
      const idle = yield* Queue.unbounded<Lane>()
      const turns = yield* Effect.makeSemaphore(count)
      const lane = Effect.acquireRelease(
        Effect.sync(() => new Lane(script)),
        ({ stop }) => stop,
      )
      yield* Queue.offerAll(idle, yield* Effect.replicateEffect(lane, count))
      return {
        lanes: count,
        run: (_, unit) =>
          Effect.acquireUseRelease(
            Queue.take(idle),
            (free) => free.run(unit),
            (free) => Queue.offer(idle, free),
          ).pipe(turns.withPermits(1), Effect.flatMap(opened)),
      }
    }),
  )
