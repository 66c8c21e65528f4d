import { Storages } from "@trajmill/io/open/storages"
import { Effect } from "effect"
import { expect, it } from "vitest"
import { temporaryCache } from "../src/caches.ts"
import { keyOf } from "../src/digest.ts"
import { Executor, StorageAccess } from "../src/execution/executor.ts"
import { makeJobs } from "../src/execution/jobs.ts"

it("runs oversized units one at a time and others beside them, and uses results in order", async () => {
  const running = { true: 0, false: 0 }
  const most = { ...running }
  const run = ({ number, oversized }) =>
    Effect.gen(function* () {
      most[oversized] = Math.max(most[oversized], ++running[oversized])
      yield* Effect.sleep(30 - 2 * number)
      running[oversized]--
      return number
    })
  const used = []
  const jobs = Array.from({ length: 12 }, (_, number) => {
    const oversized = number % 2 === 0
    return {
      key: keyOf(number),
      bytes: 1,
      oversized,
      unit: () => ({ number, oversized }),
      wrote: () => [],
      use: (result) => used.push(result),
    }
  })
  await temporaryCache.pipe(
    Effect.flatMap((cache) => makeJobs(cache, false)),
    Effect.flatMap((runner) => runner.run("test", jobs)),
    Effect.scoped,
    Effect.provideService(Executor, { lanes: 4, run }),
    Effect.provideService(StorageAccess, new Storages()),
    Effect.runPromise,
  )
  expect(most.true).toBe(1)
  expect(most.false).toBeGreaterThan(1)
  expect(used).toEqual([...jobs.keys()])
})
