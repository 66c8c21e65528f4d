import type { Storages } from "@trajmill/io/open/storages"
import { ContentWriter } from "@trajmill/io/storage/content-writer"
import { MeasuredSink } from "@trajmill/io/storage/writing"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { attempt, failWith, type RunError, waitFor } from "./errors.ts"
import type { Address, ContentStore } from "./files.ts"

/** Something that is closed with the scope. */
export const closing = <A extends { close(): Promise<void> }>(open: () => A | Promise<A>) =>
  Effect.acquireRelease(attempt(open), (resource) => Effect.ignore(attempt(() => resource.close())))

export const openSource = (storages: Storages, { uri, file }: Address) =>
  closing(async () => (await storages.open(uri)).open(file))

/** A file that is dropped with the scope, unless it was finished. */
export const openSink = (storages: Storages, { uri, file }: Address) =>
  Effect.acquireRelease(
    attempt(async () => new MeasuredSink(await (await storages.open(uri)).create(file))),
    (sink) => Effect.ignore(attempt(() => sink.abort())),
  )

/** Nothing is still being written when the scope has closed. */
export const openContents = (storages: Storages, { uri, link }: ContentStore) =>
  closing(async () => new ContentWriter(await storages.open(uri), link))

/** Pulls one element at a time, so whatever is downstream sets the pace of the reads. */
export const pulled = <A>(iterable: AsyncIterable<A>): Stream.Stream<A, RunError> =>
  Stream.fromAsyncIterable(iterable, (cause) => cause).pipe(Stream.catchAll(failWith))

/**
 * Works on up to `lanes` elements at once, and pulls the next when any one ends. An unordered `Stream.mapEffect` does
 * the same, but spends time on every lane for each element.
 */
export function forEachAtOnce<A>(
  elements: AsyncGenerator<A>,
  lanes: number,
  use: (element: A) => Effect.Effect<void, RunError>,
): Effect.Effect<void, RunError> {
  const lane = Effect.gen(function* () {
    while (true) {
      const next = yield* waitFor(() => elements.next())
      if (next.done) return
      yield* use(next.value)
    }
  })
  return Effect.all(Array<typeof lane>(lanes).fill(lane), { concurrency: lanes, discard: true })
}
