import { attempt } from "@trajmill/engine/errors"
import { leasesIn, livingOwner, makeLease } from "@trajmill/engine/lease"
import { fileError } from "@trajmill/io/errors"
import { displayUri } from "@trajmill/io/open/storages"
import type { Storage } from "@trajmill/io/storage/storage"
import * as Effect from "effect/Effect"
import * as Random from "effect/Random"
import { LOCKS } from "./layout.ts"

const TRIES = 3

/** Holds the output for the scope. Gives the lock's path, which is gone if another run took this one for dead. */
export const lockOutput = (storage: Storage) =>
  Effect.gen(function* () {
    const lease = yield* makeLease(storage, LOCKS)
    for (let tries = 1; ; tries++) {
      yield* lease.take
      const others = (yield* attempt(() => leasesIn(storage, LOCKS))).filter((path) => path !== lease.path)
      const rival = (yield* Effect.forEach(others, (path) => livingOwner(storage, path))).find((owner) => owner)
      if (!rival) {
        yield* attempt(() => storage.remove(others))
        return lease.path
      }
      yield* lease.release
      if (tries === TRIES) {
        const problem = `is locked: another run is writing it (process ${rival.pid} on ${rival.host}).`
        return yield* fileError(displayUri(storage.uri), `${problem} Wait for that run, or choose another --out.`)
      }
      // Two runs that start together see each other, and one must come back first.
      yield* Effect.sleep(yield* Random.nextIntBetween(20, 200))
    }
  })
