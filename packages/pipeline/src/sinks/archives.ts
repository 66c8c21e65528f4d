import { sumOf } from "@trajmill/engine/collections"
import { cutByContent, rankOfText } from "@trajmill/engine/cut"
import { fingerprint } from "@trajmill/engine/digest"
import { attempt } from "@trajmill/engine/errors"
import { Address, FileDigest } from "@trajmill/engine/files"
import { openSink } from "@trajmill/engine/resources"
import { runUnits, type Work } from "@trajmill/engine/runner"
import { defineTask } from "@trajmill/engine/task"
import { ARCHIVE_BYTES, ARCHIVE_ENTRIES, ARCHIVE_OVERHEAD, archivedSize, ZipWriter } from "@trajmill/io/zip/write"
import { mapFetched } from "@trajmill/media/origins"
import type { Product } from "@trajmill/store/commit"
import { contentNamed, STAGED } from "@trajmill/store/layout"
import { isAtHand } from "@trajmill/store/staging"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { distinctMediaIds, indexLine, type MediaSink, NamedMedia, type StoredMedia, type Writing } from "./sink.ts"

export const packTask = defineTask({
  name: "pack",
  isDiskBound: true,
  version: 1,
  input: Schema.Struct({ path: Schema.String, entries: Schema.String }),
  places: Schema.Struct({ staged: Address, items: Schema.Array(NamedMedia) }),
  output: Schema.Struct({ ...FileDigest.fields, offsets: Schema.Array(Schema.Number) }),
  run: ({ staged, items }, storages) =>
    Effect.gen(function* () {
      const sink = yield* openSink(storages, staged)
      const archive = new ZipWriter(sink)
      const offsets = yield* mapFetched(storages, items, (bytes, { path }) => archive.add(path, bytes))
      yield* attempt(() => archive.end().then(() => sink.finish()))
      return { ...sink.measure(), offsets }
    }),
  files: ({ staged }) => [staged],
})

export interface ArchiveSeries {
  readonly mediaIds: ReadonlyArray<number>
  /** Without it, entries are named by hash. */
  readonly paths?: ReadonlyArray<string>
  pathOf(cut: string, number: number, sha256: string): string
}

function planArchives(
  { catalog: { media }, output, plan, copies }: Writing,
  { mediaIds, paths, pathOf }: ArchiveSeries,
) {
  const limit = Math.min(plan.shardSize, ARCHIVE_BYTES) - ARCHIVE_OVERHEAD
  const idAt = (at: number) => mediaIds[at] as number
  const nameAt = (at: number) => paths?.[at] ?? media.contents.pathOf(media.contentOf(idAt(at)))
  const sizeAt = (at: number) => archivedSize(nameAt(at), media.contents.bytesOf(media.contentOf(idAt(at))))
  const weightAt = (at: number) => Math.max(sizeAt(at), limit / ARCHIVE_ENTRIES)
  return cutByContent([...mediaIds.keys()], weightAt, (at) => rankOfText(nameAt(at)), limit).map(
    ({ key: cut, items }, number) => {
      const productOf = ({ bytes, sha256 }: FileDigest, key: string): Product => ({
        path: pathOf(cut, number, sha256),
        bytes,
        sha256,
        staged: `${STAGED}/${key}`,
      })
      const linesOf = (archive: string, offsets: ReadonlyArray<number>) =>
        items.map((at, entry) => ({
          ...indexLine(media, idAt(at)),
          path: paths?.[at],
          archive,
          offset: offsets[entry],
        }))
      const about = { productOf, linesOf }
      const work: Work<typeof packTask, typeof about> = {
        task: packTask,
        input: {
          path: pathOf(cut, number, ""),
          entries: fingerprint(items, (at) => [nameAt(at), media.contents.hashOf(media.contentOf(idAt(at)))]),
        },
        about,
        async places(key) {
          const found = await copies()
          const staged = { uri: output.storage.uri, file: `${STAGED}/${key}` }
          return { staged, items: items.map((at) => ({ path: nameAt(at), ...found.wanted(idAt(at)) })) }
        },
        bytes: sumOf(items, sizeAt),
        holds: (archive, key) => isAtHand(output, productOf(archive, key)),
      }
      return work
    },
  )
}

export const storeArchives = (writing: Writing, series: ReadonlyArray<ArchiveSeries>) =>
  Effect.map(
    Stream.runCollect(
      runUnits(
        "pack",
        series.flatMap((one) => planArchives(writing, one)),
      ),
    ),
    (done): StoredMedia => {
      const packed = [...done].map(({ about, output, key }) => ({
        ...about,
        ...output,
        product: about.productOf(output, key),
      }))
      function* index() {
        for (const { linesOf, product, offsets } of packed) yield* linesOf(product.path, offsets)
      }
      return { index: index(), archives: packed.map(({ product }) => product) }
    },
  )

export const pack: MediaSink = {
  store(writing, rows) {
    const pathOf = (cut: string, _: number, sha256: string) => contentNamed(`packs/${cut}`, sha256, "zip")
    return storeArchives(writing, [{ mediaIds: distinctMediaIds(writing.catalog.media, rows), pathOf }])
  },
}
