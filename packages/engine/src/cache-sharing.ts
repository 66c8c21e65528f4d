import * as Effect from "effect/Effect"
import type { Cache } from "./cache.ts"
import { attempt, type RunError } from "./errors.ts"
import { leasesIn, livingOwner, makeLease, possibleOwner } from "./lease.ts"

// A run may need any file of a cache, so one that others can use is pruned only while none of them is at work.

const AT_WORK = "runs"
const PRUNING = "pruning"

/** Runs `tidy` now, unless another run is at work in the cache. The last one to end then does its own. */
export type WhenAlone = (tidy: () => Promise<void>) => Effect.Effect<void, RunError>

/** For a cache that an output's lock protects. */
export const alwaysAlone: WhenAlone = attempt

/** Joins the runs that use a cache, for the scope or until `WhenAlone` is called. */
export const shareCache = ({ storage }: Cache) =>
  Effect.gen(function* () {
    const atWork = yield* makeLease(storage, AT_WORK)
    yield* atWork.take
    for (const path of yield* attempt(() => leasesIn(storage, PRUNING))) {
      while (yield* livingOwner(storage, path)) yield* Effect.sleep("100 millis")
      yield* attempt(() => storage.remove([path]))
    }
    const whenAlone: WhenAlone = (tidy) =>
      Effect.gen(function* () {
        yield* atWork.release
        yield* (yield* makeLease(storage, PRUNING)).take
        yield* attempt(async () => {
          const others = await leasesIn(storage, AT_WORK)
          for (const path of others) if (await possibleOwner(storage, path)) return
          await storage.remove(others)
          await tidy()
        })
      }).pipe(Effect.scoped)
    return whenAlone
  })
