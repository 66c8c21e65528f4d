import { join } from "node:path"
import { setTimeout } from "node:timers/promises"
import { UnflushedBytes } from "@trajmill/engine/flusher"
import { Executor, StorageAccess } from "@trajmill/engine/services"
import { threads } from "@trajmill/engine/threads"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import { expect, it } from "vitest"
import { convert } from "../src/convert.ts"
import { asLines, chat, embedded, fresh, put } from "./inputs-support.ts"
import { hashesOf, watchedStorages } from "./watched-storage.ts"

const WORKER = new URL("../../../dist/worker.js", import.meta.url)
const FILES = 200

/** A unit and an image for each file. */
function manyFiles() {
  const source = fresh()
  for (let number = 0; number < FILES; number++)
    put(join(source, `${number}.jsonl`), asLines([chat({ images: [embedded(number)] })]))
  return source
}

/** Converts on two real threads. `units` counts those that have begun, and those that have yet to end. */
function onThreads(options, watch, units, ending = Effect.void) {
  const counting = (pool) => ({
    lanes: pool.lanes,
    run: (...words) =>
      Effect.acquireUseRelease(
        Effect.sync(() => Object.assign(units, { begun: units.begun + 1, running: units.running + 1 })),
        () => pool.run(...words),
        () => Effect.map(ending, () => units.running--),
      ),
  })
  return convert(options).pipe(
    Effect.updateService(Executor, counting),
    Effect.provide(threads(WORKER, 2)),
    Effect.provideService(StorageAccess, watchedStorages(watch)),
  )
}

it("stops its threads' writes while the disk does not flush them", async () => {
  const [options, units] = [
    { sources: [manyFiles()], out: fresh("out") },
    { begun: 0, running: 0 },
  ]
  let flush
  const flushed = new Promise((resolve) => (flush = resolve))
  const running = onThreads(options, { onWrite: (step) => step === "flush" && flushed }, units).pipe(
    // Each unit then takes a 64th of it.
    Effect.provideService(UnflushedBytes, 64 * 100),
    Effect.runPromise,
  )
  // A pause that is too short on a busy machine ends the wait early, which cannot fail the test.
  for (let seen; units.begun === 0 || units.running > 0 || seen !== units.begun; await setTimeout(300))
    seen = units.begun
  const stored = Object.keys(hashesOf(options.out)).length
  flush()
  expect((await running).media.distinct).toBe(FILES)
  expect(stored).toBeGreaterThan(0)
  expect(stored).toBeLessThanOrEqual(64)
})

it("frees its lock only once every unit has ended, after an interrupt", async () => {
  const units = { begun: 0, running: 0 }
  const atRelease = []
  const onWrite = (step, paths) =>
    step === "remove" && String(paths).includes("/locks/") && atRelease.push(units.running)
  const fiber = Effect.runFork(
    onThreads({ sources: [manyFiles()], out: fresh("out") }, { onWrite }, units, Effect.sleep(50)),
  )
  while (units.begun < 10) await setTimeout(1)
  await Effect.runPromise(Fiber.interrupt(fiber))
  expect(units.begun).toBeLessThan(FILES)
  expect(atRelease).toEqual([0])
})
