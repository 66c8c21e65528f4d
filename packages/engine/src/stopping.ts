import { Storages } from "@trajmill/io/open/storages"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import { StorageAccess } from "./services.ts"

/** Gives a run storages of its own. An interrupt ends their network waits, and then waits for the run to clean up. */
export const withStorages = <A, E, R>(run: Effect.Effect<A, E, R>): Effect.Effect<A, E, Exclude<R, StorageAccess>> =>
  Effect.suspend(() => {
    const storages = new Storages()
    // The run cannot cancel from within: it learns of an interrupt only when the wait in hand has ended.
    return Effect.acquireUseRelease(
      Effect.forkDaemon(Effect.interruptible(Effect.provideService(run, StorageAccess, storages))),
      Fiber.join,
      (fiber) =>
        Fiber.interruptFork(fiber).pipe(
          Effect.zipRight(Effect.sync(() => storages.cancellation.cancel())),
          Effect.zipRight(Fiber.await(fiber)),
        ),
    )
  })
