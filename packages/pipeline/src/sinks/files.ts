import { sumOf } from "@trajmill/engine/collections"
import { cutByContent, rankOfText } from "@trajmill/engine/cut"
import { fingerprint } from "@trajmill/engine/digest"
import { attempt } from "@trajmill/engine/errors"
import { ContentStore } from "@trajmill/engine/files"
import { openContents } from "@trajmill/engine/resources"
import { runUnits, type Work } from "@trajmill/engine/runner"
import { defineTask } from "@trajmill/engine/task"
import type { Original } from "@trajmill/io/storage/storage"
import { ITEM_BYTES, MEDIA_UNIT_BYTES } from "@trajmill/media/inspect"
import { isLoose, mapFetched } from "@trajmill/media/origins"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { noteUnlinked } from "../media/unlinked.ts"
import { distinctMediaIds, indexLines, type MediaSink, NamedMedia, type Writing } from "./sink.ts"

// A link costs the same whatever the file's size. Size still counts a little, since a link may turn out to be a copy.
const LINKED_DISCOUNT = 16

export const copyTask = defineTask({
  name: "copy",
  isDiskBound: true,
  version: 1,
  input: Schema.Struct({ to: Schema.String, paths: Schema.String }),
  places: Schema.Struct({
    link: ContentStore.fields.link,
    /** With `size`, a whole file of that size counts as the item, and a hard link to it needs no reading. */
    items: Schema.Array(Schema.Struct({ ...NamedMedia.fields, size: Schema.optional(Schema.Number) })),
  }),
  output: Schema.Struct({ unlinked: Schema.Number }),
  run: ({ to, link, items }, storages) =>
    Effect.gen(function* () {
      const contents = yield* openContents(storages, { uri: to, link })
      const originals = new Map<string, Original>()
      for (const { path, size, origins } of items) {
        const whole = origins.find(isLoose)
        if (whole && size !== undefined) originals.set(path, { size, ...whole })
      }
      const linked = yield* attempt(() => contents.linkUnread(originals))
      const left = items.filter(({ path }) => !linked.has(path))
      yield* mapFetched(storages, left, (bytes, { path }, original) => contents.put(path, bytes, original))
      yield* attempt(() => contents.finish())
      return { unlinked: contents.unlinked }
    }),
  files: ({ to, items }) => items.map(({ path }) => ({ uri: to, file: path })),
})

/** Copies media into the output. `beforeFirst` runs only if there is something to copy. */
export function copyFiles<Item>(
  { catalog: { media }, plan: { link }, reading, output, copies }: Writing,
  all: ReadonlyArray<Item>,
  mediaIdOf: (item: Item) => number,
  pathOf: (item: Item) => string,
  beforeFirst?: () => Promise<void>,
) {
  const sizeOf = (item: Item) => media.sizeOf(mediaIdOf(item))
  // After a repair or a killed run, nothing is linked before it has been checked.
  const linksUnread = link === "hard" && output.untrustedFiles.size === 0
  let prepared: Promise<void> | undefined
  const cuts = cutByContent(
    all,
    (item) => sizeOf(item) / (linksUnread ? LINKED_DISCOUNT : 1) + ITEM_BYTES,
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
        const named = (item: Item) => {
          const { sha256, origins } = found.wanted(mediaIdOf(item))
          return { path: pathOf(item), sha256, origins, size: linksUnread ? sizeOf(item) : undefined }
        }
        return { link, items: items.map(named) }
      },
      bytes: sumOf(items, sizeOf),
      // These files were found absent a moment ago, whatever a receipt says.
      holds: () => false,
    }),
  )
  return Stream.runForEach(runUnits("copy", works), (done) => noteUnlinked(reading, done))
}

/** Media is stored as it is read. This adds what there was no need to read, what a step made, and what has gone since. */
export const files: MediaSink = {
  storesByHash: true,
  store: (writing, rows) =>
    Effect.gen(function* () {
      const { media } = writing.catalog
      const mediaIds = distinctMediaIds(media, rows)
      const found = yield* attempt(writing.found)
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
