import { Storages } from "@trajmill/io/open/storages"
import { Effect, Schema, Stream } from "effect"
import { expect, it } from "vitest"
import { temporaryCache } from "../src/caches.ts"
import { inline } from "../src/inline.ts"
import { makeRunner } from "../src/runner.ts"
import { defineTask } from "../src/task.ts"

const numbers = (count) => [...Array(count).keys()]

const taskThat = (run, more = {}) =>
  defineTask({
    name: "test",
    version: 1,
    input: Schema.Struct({ number: Schema.Number }),
    places: Schema.Struct({ folder: Schema.String }),
    output: Schema.Number,
    run,
    ...more,
  })

const workOn = (task, number, more = {}) => ({
  ...{ task, input: { number }, about: number, bytes: 1 },
  places: () => ({ folder: "here" }),
  ...more,
})

const withRunner = (use, lanes = 4) =>
  temporaryCache.pipe(
    Effect.flatMap((cache) => makeRunner(cache)),
    Effect.flatMap(use),
    Effect.scoped,
    Effect.provide(inline(new Storages(), lanes)),
    Effect.runPromise,
  )

const finish = (runner, works) =>
  Stream.runCollect(runner.run("test", works)).pipe(
    Effect.zipLeft(runner.flushAll),
    Effect.map((done) => [...done]),
  )

it("runs oversized units one at a time and others beside them, and gives outputs in order", async () => {
  const running = [0, 0]
  const most = [0, 0]
  const task = taskThat(({ number }) =>
    Effect.gen(function* () {
      most[number % 2] = Math.max(most[number % 2], ++running[number % 2])
      yield* Effect.sleep(30 - 2 * number)
      running[number % 2]--
      return number
    }),
  )
  const works = numbers(12).map((number) => workOn(task, number, { oversized: number % 2 === 0 }))
  const done = await withRunner((runner) => finish(runner, works))
  expect(most[0]).toBe(1)
  expect(most[1]).toBeGreaterThan(1)
  expect(done.map(({ output }) => output)).toEqual(numbers(12))
})

it("caches by a task's input, version and output schema, and not by its places", async () => {
  const run = ({ number }) => Effect.succeed(number)
  const task = taskThat(run)
  const later = [
    workOn(task, 1, { places: () => ({ folder: "moved" }) }),
    workOn(task, 2),
    workOn(taskThat(run, { version: 2 }), 1),
    workOn(taskThat(run, { output: Schema.NullOr(Schema.Number) }), 1),
    workOn(task, 1, { holds: () => false }),
  ]
  const done = await withRunner((runner) => Effect.zipRight(finish(runner, [workOn(task, 1)]), finish(runner, later)))
  expect(done.map(({ wasCached }) => wasCached)).toEqual([true, false, false, false, false])
})

it("runs only a little ahead of whoever takes the outputs", async () => {
  let begun = 0
  const task = taskThat(() => Effect.sync(() => ++begun))
  const works = numbers(500).map((number) => workOn(task, number))
  await withRunner(
    (runner) => Stream.runForEachWhile(runner.run("test", works), () => Effect.as(Effect.sleep(200), false)),
    1,
  )
  expect(begun).toBeGreaterThan(0)
  expect(begun).toBeLessThan(20)
})

it("holds an inline unit to its schema", async () => {
  const task = taskThat(() => Effect.succeed("seven"))
  await expect(withRunner((runner) => finish(runner, [workOn(task, 1)]))).rejects.toThrow(/Expected number/)
})
