import { getOrAdd } from "@trajmill/engine/collections"
import { unlessUnreadable } from "@trajmill/engine/errors"
import type { InputFile } from "@trajmill/engine/input-files"
import { childUri, displayUri, type Storages } from "@trajmill/io/open/storages"
import { Lookup } from "@trajmill/io/storage/overlap"
import * as Effect from "effect/Effect"

const LOCAL_PAUSE_MS = 500
/** Each look at a remote store is a request. */
const REMOTE_PAUSE_MS = 30_000
/** So a source of many files takes no more of the machine than one of few. */
const PAUSE_PER_FILE_MS = 5

/** Waits until it is time for another look at the files in these places. */
export const pauseBetweenLooks = (uris: ReadonlyArray<string>): Effect.Effect<void> =>
  Effect.sleep(
    (uris.every((uri) => uri.startsWith("file:")) ? LOCAL_PAUSE_MS : REMOTE_PAUSE_MS) + uris.length * PAUSE_PER_FILE_MS,
  )

async function findChanged(storages: Storages, inputs: ReadonlyArray<InputFile>): Promise<string | undefined> {
  const lookups = new Map<string, Lookup>()
  for (const { uri, file } of inputs) {
    const storage = await storages.open(uri)
    const now = await getOrAdd(lookups, uri, () => new Lookup(storage)).stat(file.path)
    if (now?.version !== file.version || now.size !== file.size) return displayUri(childUri(uri, file.path))
  }
  return undefined
}

/** Gives the name of the first of these files that changes or is removed. */
export function untilChanged(storages: Storages, inputs: ReadonlyArray<InputFile>): Effect.Effect<string> {
  // A file that is known by its content's hash lies in a fixed revision.
  const changeable = inputs.filter(({ file }) => !file.version.startsWith("content:"))
  if (changeable.length === 0) return Effect.never
  return Effect.gen(function* () {
    for (;;) {
      yield* pauseBetweenLooks(changeable.map(({ uri }) => uri))
      // A store that does not answer is asked again next time.
      const changed = yield* Effect.promise(() => unlessUnreadable(() => findChanged(storages, changeable)))
      if (changed !== undefined) return changed
    }
  })
}
