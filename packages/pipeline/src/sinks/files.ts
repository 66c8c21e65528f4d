import { sumOf } from "@trajmill/engine/collections"
import { cutByContent, rankOfText } from "@trajmill/engine/cut"
import { fingerprint } from "@trajmill/engine/digest"
import { attempt } from "@trajmill/engine/errors"
import { openContents } from "@trajmill/engine/resources"
import { runUnits, type Work } from "@trajmill/engine/runner"
import { defineTask } from "@trajmill/engine/task"
import { ITEM_BYTES, MEDIA_UNIT_BYTES } from "@trajmill/media/inspect"
import { mapFetched } from "@trajmill/media/origins"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { distinctMediaIds, indexLines, type MediaSink, NamedMedia, type Writing } from "./sink.ts"

export const copyTask = defineTask({
  name: "copy",
  version: 1,
  input: Schema.Struct({ to: Schema.String, paths: Schema.String }),
  places: Schema.Struct({ items: Schema.Array(NamedMedia) }),
  output: Schema.Null,
  run: ({ to, items }, storages) =>
    Effect.gen(function* () {
      const contents = yield* openContents(storages, to)
      yield* mapFetched(storages, items, (bytes, { path }) => contents.put(path, bytes))
      yield* attempt(() => contents.finish())
      return null
    }),
  files: ({ to, items }) => items.map(({ path }) => ({ uri: to, file: path })),
})

/** Copies media into the output. `beforeFirst` runs only if there is something to copy. */
export function copyFiles<Item>(
  { catalog: { media }, output, copies }: Writing,
  all: ReadonlyArray<Item>,
  mediaIdOf: (item: Item) => number,
  pathOf: (item: Item) => string,
  beforeFirst?: () => Promise<void>,
) {
  const sizeOf = (item: Item) => media.sizeOf(mediaIdOf(item))
  let prepared: Promise<void> | undefined
  const cuts = cutByContent(
    all,
    (item) => sizeOf(item) + ITEM_BYTES,
    (item) => rankOfText(pathOf(item)),
    MEDIA_UNIT_BYTES,
  )
  const works = cuts.map(
    ({ items }): Work<typeof copyTask> => ({
      task: copyTask,
      input: { to: output.storage.uri, paths: fingerprint(items, pathOf) },
      about: undefined,
      async places() {
        prepared ??= beforeFirst?.()
        await prepared
        const found = await copies()
        return { items: items.map((item) => ({ path: pathOf(item), ...found.wanted(mediaIdOf(item)) })) }
      },
      bytes: sumOf(items, sizeOf),
      // These files were found absent a moment ago, whatever a receipt says.
      holds: () => false,
    }),
  )
  return Stream.runDrain(runUnits("copy", works))
}

/** Media is stored as it is read. This adds what there was no need to read, what a step made, and what has gone since. */
export const files: MediaSink = {
  storesByHash: true,
  store: (writing, rows) =>
    Effect.gen(function* () {
      const { media } = writing.catalog
      const [mediaIds, found] = [distinctMediaIds(media, rows), yield* attempt(writing.found)]
      const absent = mediaIds.filter((mediaId) => !found[media.contentOf(mediaId)]).sort(media.compare)
      const pathOf = (mediaId: number) => media.contents.pathOf(media.contentOf(mediaId))
      // A power cut can leave a name without its bytes, and no receipt would tell.
      yield* copyFiles(
        writing,
        absent,
        (mediaId) => mediaId,
        pathOf,
        () => writing.output.distrust(absent.map(pathOf)),
      )
      return { index: indexLines(media, mediaIds) }
    }),
}
