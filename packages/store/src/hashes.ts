import { cacheOf } from "@trajmill/engine/caches"
import { sumOf } from "@trajmill/engine/collections"
import { cutByContent, rankOfText } from "@trajmill/engine/cut"
import { attempt, unlessUnreadable } from "@trajmill/engine/errors"
import { makeRunner, Runner, runUnits, type Work } from "@trajmill/engine/runner"
import { defineTask } from "@trajmill/engine/task"
import { mapAtOnce } from "@trajmill/io/storage/overlap"
import type { Storage } from "@trajmill/io/storage/storage"
import { ITEM_BYTES, MEDIA_UNIT_BYTES } from "@trajmill/media/inspect"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { hashOfFile } from "./indexes.ts"
import type { StoredFile } from "./manifest.ts"

export const hashTask = defineTask({
  name: "hash",
  isDiskBound: true,
  version: 1,
  neverCached: true,
  input: Schema.Struct({ uri: Schema.String, files: Schema.Array(Schema.String) }),
  places: Schema.Struct({}),
  /** Null for a file that cannot be read. */
  output: Schema.Array(Schema.NullOr(Schema.String)),
  run: ({ uri, files }, storages) =>
    attempt(async () => {
      const storage = await storages.open(uri)
      return mapAtOnce(
        storage,
        files,
        async (file) => (await unlessUnreadable(() => hashOfFile(storage, file))) ?? null,
      )
    }),
})

/** The files whose bytes are not what their checksums say, each with its problem. */
export function mismatches(storage: Storage, files: ReadonlyArray<StoredFile>) {
  const { uri } = storage
  const weigh = (file: StoredFile) => file.bytes + ITEM_BYTES
  const works = cutByContent(files, weigh, (file) => rankOfText(file.path), MEDIA_UNIT_BYTES).map(
    ({ items }): Work<typeof hashTask, typeof items> => ({
      task: hashTask,
      input: { uri, files: items.map(({ path }) => path) },
      about: items,
      places: () => ({}),
      bytes: sumOf(items, (file) => file.bytes),
    }),
  )
  return runUnits("hash", works).pipe(
    Stream.mapConcat(({ about, output: hashes }) =>
      about.flatMap(({ path, sha256 }, at) =>
        hashes[at] === sha256 ? [] : [{ path, problem: hashes[at] ? "does not match its checksum" : "cannot be read" }],
      ),
    ),
    Stream.provideSomeLayer(Layer.scoped(Runner, Effect.flatMap(cacheOf(undefined, [storage]), makeRunner))),
  )
}
