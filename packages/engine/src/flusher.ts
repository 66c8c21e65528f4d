import { journalFiles } from "@trajmill/io/storage/journal"
import { mapAtOnce } from "@trajmill/io/storage/overlap"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Queue from "effect/Queue"
import type { Cache } from "./cache.ts"
import { sumOf } from "./collections.ts"
import { attempt, type RunError } from "./errors.ts"
import type { Address } from "./files.ts"
import { StorageAccess } from "./services.ts"

/** Units wait when this much has been written and not flushed, so the work that a crash can lose is bounded. */
export class UnflushedBytes extends Context.Reference<UnflushedBytes>()("trajmill/UnflushedBytes", {
  defaultValue: () => 32 * 2 ** 30,
}) {}

// A flush has a fixed cost, so a trickle of small units waits for company.
const WORTH_FLUSHING_BYTES = 64 << 20
const PATIENCE = "500 millis"
// A file system stalls its writers while it is flushed: with one flush after another, it wrote half as fast.
const PAUSE_PER_FLUSH_TIME = 8
const LONGEST_PAUSE_MILLIS = 20_000

export interface Finished {
  readonly key: string
  readonly bytes: number
  readonly receipt: Uint8Array | undefined
  /** All in one storage. Past the first, they are read only for a storage that needs flushing. */
  readonly wrote: Iterable<Address>
}

export interface Flusher {
  reserve(bytes: number): Effect.Effect<void>
  submit(finished: Finished): Effect.Effect<void>
  /** Ends any pause, and does not wait for the flush. */
  readonly hurry: Effect.Effect<void>
  /** Flushes all that has been submitted, and writes its receipts. */
  readonly flushAll: Effect.Effect<void, RunError>
  /** Fails as soon as a flush does, and never ends otherwise. */
  readonly failure: Effect.Effect<never, RunError>
}

function* filesFrom(first: IteratorResult<Address>, rest: Iterator<Address>) {
  for (let next = first; !next.done; next = rest.next()) yield next.value.file
}

/** Keeps the order of content, flush and receipt, in the background and by batch. */
export const makeFlusher = (cache: Cache, durable: boolean, lanes: number) =>
  Effect.gen(function* () {
    const storages = yield* StorageAccess
    const limit = yield* UnflushedBytes
    const budget = yield* Effect.makeSemaphore(limit)
    const oneAtATime = yield* Effect.makeSemaphore(1)
    const wanted = yield* Queue.sliding<void>(1)
    const urgent = yield* Queue.sliding<void>(1)
    // A unit larger than the budget must still get its turn, and beside others.
    const share = (bytes: number) => Math.min(bytes, Math.floor(limit / Math.max(64, 2 * lanes)))
    const pending: Finished[] = []
    let pauseMillis = 0

    const flush = async (batch: ReadonlyArray<Finished>) => {
      const files = new Map<string, Iterable<string>[]>()
      for (const { wrote } of durable ? batch : []) {
        const addresses = wrote[Symbol.iterator]()
        const first = addresses.next()
        if (!first.done)
          files.set(first.value.uri, [...(files.get(first.value.uri) ?? []), filesFrom(first, addresses)])
      }
      const start = performance.now()
      await Promise.all(
        Array.from(files, async ([uri, paths]) => {
          const storage = await storages.open(uri)
          await storage.flush(async () => [...(await journalFiles(storage)), ...paths.flatMap((some) => [...some])])
        }),
      )
      pauseMillis = Math.min(LONGEST_PAUSE_MILLIS, PAUSE_PER_FLUSH_TIME * (performance.now() - start))
      await mapAtOnce(cache.storage, batch, async ({ key, receipt }) => receipt && cache.remember(key, receipt))
      await cache.saveMemos()
    }

    // After one failure nothing later counts as flushed either.
    let flushed = Promise.resolve()
    const flushPending = Effect.gen(function* () {
      const batch = pending.splice(0)
      yield* attempt(() => (flushed = flushed.then(() => flush(batch))))
      yield* budget.release(sumOf(batch, ({ bytes }) => share(bytes)))
    }).pipe(oneAtATime.withPermits(1))

    // A run that fails or is interrupted keeps what it finished.
    yield* Effect.addFinalizer(() => Effect.ignore(flushPending))
    const background = yield* Queue.take(wanted).pipe(
      Effect.timeoutOption(PATIENCE),
      Effect.zipRight(flushPending),
      Effect.zipRight(Effect.suspend(() => Effect.timeoutOption(Queue.take(urgent), pauseMillis))),
      Effect.forever,
      Effect.forkScoped,
    )

    const failure = Fiber.join(background)

    const hurry = Effect.asVoid(Effect.zipRight(Queue.offer(urgent, undefined), Queue.offer(wanted, undefined)))

    return {
      reserve: (bytes) => Effect.asVoid(budget.take(share(bytes))),
      submit: (finished) =>
        Effect.suspend(() => {
          pending.push(finished)
          if (sumOf(pending, ({ bytes }) => share(bytes)) >= limit / 2) return hurry
          return sumOf(pending, ({ bytes }) => bytes) < WORTH_FLUSHING_BYTES
            ? Effect.void
            : Queue.offer(wanted, undefined)
        }),
      hurry,
      flushAll: flushPending,
      failure,
    } satisfies Flusher
  })
