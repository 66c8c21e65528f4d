import { Worker } from "node:worker_threads"
import { PlatformWorker } from "@effect/platform/Worker"
import * as NodeWorker from "@effect/platform-node/NodeWorker"
import { fileError, reasonOf } from "@trajmill/io/errors"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Mailbox from "effect/Mailbox"
import * as Pool from "effect/Pool"
import type { RunError } from "../errors.ts"
import type { ResultOf, Unit } from "../units/unit.ts"
import { Executor } from "./executor.ts"
import { fromReply, type Reply } from "./replies.ts"

const startThread = (script: URL) =>
  Effect.gen(function* () {
    // The parent's own flags, such as --input-type or a loader, are not for this program.
    const thread = new Worker(script, { execArgv: [] })
    const replies = yield* Mailbox.make<Reply, RunError>()
    const spawned = Effect.flatMap(PlatformWorker, (platform) => platform.spawn<Unit, Reply>(thread.threadId))
    const port = yield* Effect.orDie(
      Effect.provide(
        spawned,
        NodeWorker.layerPlatform(() => thread),
      ),
    )
    yield* port
      .run((message) => (message[0] === 1 ? replies.offer(message[1]) : Effect.void))
      .pipe(
        Effect.catchAll(({ cause }) => replies.fail(fileError("A worker thread", `stopped (${reasonOf(cause)}).`))),
        Effect.interruptible,
        Effect.forkScoped,
      )
    // Work in hand is dropped, not awaited: whatever it leaves, the next run can take up.
    yield* Effect.addFinalizer(() => Effect.promise(() => thread.terminate()))
    return <U extends Unit>(unit: U) =>
      Effect.orDie(port.send(unit)).pipe(
        Effect.zipRight(Effect.catchTag(replies.take, "NoSuchElementException", Effect.die)),
        Effect.flatMap(fromReply<ResultOf<U>>),
      )
  })

/** A pool of threads that each run `script`, the bundle of worker.ts. */
export const threads = (script: URL, count: number): Layer.Layer<Executor> =>
  Layer.scoped(
    Executor,
    Effect.gen(function* () {
      const pool = yield* Pool.make({ acquire: startThread(script), size: count })
      // The pool starts its threads in the background, and never stops one that starts as it closes.
      yield* Effect.scoped(Effect.replicateEffect(pool.get, count))
      return {
        lanes: count,
        run: (unit) =>
          Effect.scoped(
            // A thread whose unit was interrupted would give that unit's reply to the next, and one that failed may be dead.
            Effect.flatMap(pool.get, (run) => Effect.onError(run(unit), () => pool.invalidate(run))),
          ),
      }
    }),
  )
