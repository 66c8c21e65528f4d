import { Worker } from "node:worker_threads"
import { fileError, reasonOf } from "@trajmill/io/errors"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Queue from "effect/Queue"
import type { RunError } from "./errors.ts"
import { fromReply, type Reply } from "./replies.ts"
import { Executor } from "./services.ts"
import type { Unit } from "./task.ts"

/** Runs one unit at a time. A thread that died, or whose unit was interrupted, is replaced for the next. */
class Lane {
  private thread: Worker | undefined
  private listener: ((outcome: Effect.Effect<Reply, RunError>) => void) | undefined

  constructor(private readonly script: URL) {
    this.start()
  }

  private start() {
    // The parent's own flags, such as --input-type or a loader, are not for this program.
    const thread = new Worker(this.script, { execArgv: [] })
    const stopped = (reason: string) => {
      if (this.thread !== thread) return
      this.thread = undefined
      this.listener?.(Effect.fail(fileError("A worker thread", `stopped (${reason}).`)))
    }
    thread.on(
      "message",
      (reply: string) => this.thread === thread && this.listener?.(Effect.succeed(JSON.parse(reply))),
    )
    thread.on("error", (cause) => stopped(reasonOf(cause)))
    thread.on("exit", (status) => stopped(`status ${status}`))
    this.thread = thread
    return thread
  }

  run(unit: Unit): Effect.Effect<Reply, RunError> {
    return Effect.async<Reply, RunError>((resume) => {
      this.listener = resume
      // JSON is several times faster than a structured clone of many small objects.
      ;(this.thread ?? this.start()).postMessage(JSON.stringify(unit))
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
          ).pipe(turns.withPermits(1), Effect.flatMap(fromReply)),
      }
    }),
  )
