import { Lookup } from "@trajmill/io/storage/overlap"
import { ARCHIVE_BYTES, ARCHIVE_ENTRIES, ARCHIVE_OVERHEAD, archivedSize } from "@trajmill/io/zip/write"
import * as Effect from "effect/Effect"
import { groupBy, sumOf } from "../collections.ts"
import { cutByContent, rankOfText } from "../cut.ts"
import { type IndexedMedia, indexedMedia } from "../dataset/indexes.ts"
import type { StoredFile } from "../dataset/manifest.ts"
import { keyOf } from "../digest.ts"
import { attempt, type RunError, unlessUnreadable } from "../errors.ts"
import type { Job } from "../execution/jobs.ts"
import type { Row } from "../ingest/catalog.ts"
import { LEFT_OUT, type MediaTable } from "../ingest/media-table.ts"
import { ITEM_BYTES, MEDIA_UNIT_BYTES } from "../ingest/read-media.ts"
import type { Product } from "../output/commit.ts"
import { contentNamed, STAGED } from "../output/layout.ts"
import { type CopyUnit, type PackUnit, type Results, STAGE_VERSIONS } from "../units/unit.ts"
import type { NamedItem } from "./named-media.ts"
import { isAtHand, type Writing } from "./writing.ts"

/** The media of an export, once it is stored or staged. */
export interface StoredMedia {
  readonly index: Iterable<IndexedMedia>
  readonly archives?: ReadonlyArray<Product>
  /** Files under their original paths: all of them, and those that have yet to be moved there. */
  readonly loose?: {
    readonly all: ReadonlyArray<StoredFile>
    readonly arrivals: ReadonlyArray<Product>
  }
}

/** For each content that the rows use, the first slot that has it. */
export function distinctSlots(media: MediaTable, rows: ReadonlyArray<Row>): number[] {
  const seen = new Uint8Array(media.contents.count)
  const first: number[] = []
  // In the order of the rows, which does not depend on how a source was archived.
  for (const row of rows) {
    for (const slot of row.slots) {
      if (slot === LEFT_OUT || seen[media.contentOf(slot)]) continue
      seen[media.contentOf(slot)] = 1
      first.push(slot)
    }
  }
  return first
}

function describe({ contents }: MediaTable, content: number): IndexedMedia {
  return { sha256: contents.hashOf(content), mime: contents.mimeOf(content), bytes: contents.bytesOf(content) }
}

function* listed(media: MediaTable, slots: ReadonlyArray<number>): Generator<IndexedMedia> {
  for (const slot of slots) yield describe(media, media.contentOf(slot))
}

function copyJobs(
  { media, output, holdings }: Writing,
  slots: ReadonlyArray<number>,
  pathOf: (slot: number, index: number) => string,
) {
  const { uri } = output.storage
  const indices = slots.map((_, index) => index)
  const sizeOf = (index: number) => media.sizeOf(slots[index] as number)
  return cutByContent(
    indices,
    (index) => sizeOf(index) + ITEM_BYTES,
    (index) => rankOfText(`${index}`),
    MEDIA_UNIT_BYTES,
  ).map(({ items }): Job<CopyUnit> => {
    const paths = () => items.map((index) => pathOf(slots[index] as number, index))
    return {
      key: keyOf("copy", uri, paths()),
      bytes: sumOf(items, sizeOf),
      // These files were found absent a moment ago, whatever a receipt says.
      holds: async () => false,
      async unit() {
        const held = await holdings()
        return {
          type: "copy",
          to: uri,
          items: paths().map((path, at) => held.wanted(slots[items[at] as number] as number, path)),
        }
      },
      wrote: () => paths().map((file) => ({ uri, file })),
      use() {},
    }
  })
}

/** The media pass stores what it reads. This adds what it had no need to read, and what has gone since. */
const storeFiles = (writing: Writing, slots: ReadonlyArray<number>) =>
  Effect.gen(function* () {
    const { media, output, jobs } = writing
    const stored = yield* attempt(writing.found)
    const absent = slots.filter((slot) => !stored[media.contentOf(slot)]).sort(media.compare)
    const pathOf = (slot: number) => media.contents.pathOf(media.contentOf(slot))
    let doubted: Promise<void> | undefined
    const copies = copyJobs(writing, absent, pathOf).map((job) => ({
      ...job,
      async unit() {
        // A power cut can leave a name without its bytes, and no receipt would tell.
        doubted ??= output.doubt(absent.map(pathOf))
        await doubted
        return job.unit()
      },
    }))
    yield* jobs.run("copy", copies)
    return { index: listed(media, slots) }
  })

const storeLoose = (writing: Writing, items: ReadonlyArray<NamedItem>) =>
  Effect.gen(function* () {
    const { media, output, jobs } = writing
    const index = items.map(({ slot, path }) => ({ ...describe(media, media.contentOf(slot)), path }))
    const inPlace = new Set<string>()
    const lookup = new Lookup(output.storage)
    const survey = async () => {
      for await (const { path, sha256, bytes, archive } of output.previous
        ? indexedMedia(output.storage, output.previous)
        : []) {
        const trusted = path && !archive && !output.doubts.has(path)
        if (trusted && (await lookup.stat(path))?.size === bytes) inPlace.add(`${sha256}${path}`)
      }
    }
    yield* attempt(() => unlessUnreadable(survey))
    const due = index.flatMap(({ path, bytes, sha256 }, at) =>
      inPlace.has(`${sha256}${path}`)
        ? []
        : [{ path, bytes, sha256, staged: `${STAGED}/${keyOf(path, sha256)}`, slot: items[at]?.slot as number }],
    )
    yield* jobs.run(
      "copy",
      copyJobs(
        writing,
        due.map(({ slot }) => slot),
        (_, at) => due[at]?.staged as string,
      ),
    )
    return { index, loose: { all: index, arrivals: due } }
  })

interface ArchiveSeries {
  readonly slots: ReadonlyArray<number>
  /** Without it, entries are named by hash. */
  readonly paths?: ReadonlyArray<string>
  pathOf(cut: string, number: number, sha256: string): string
}

const storeArchives = (writing: Writing, series: ReadonlyArray<ArchiveSeries>) =>
  Effect.gen(function* () {
    const { media, output, jobs, plan, holdings } = writing
    const limit = Math.min(plan.shardSize, ARCHIVE_BYTES) - ARCHIVE_OVERHEAD
    const packed: { product: Product; entries: () => Iterable<IndexedMedia> }[] = []
    const packJobs = series.flatMap(({ slots, paths, pathOf }) => {
      const contentAt = (at: number) => media.contentOf(slots[at] as number)
      const nameAt = (at: number) => paths?.[at] ?? media.contents.pathOf(contentAt(at))
      const sizeAt = (at: number) => archivedSize(nameAt(at), media.contents.bytesOf(contentAt(at)))
      const weightAt = (at: number) => Math.max(sizeAt(at), limit / ARCHIVE_ENTRIES)
      const cuts = cutByContent([...slots.keys()], weightAt, (at) => rankOfText(nameAt(at)), limit)
      return cuts.map(({ key: cut, items }, number): Job<PackUnit> => {
        const key = keyOf(
          "pack",
          STAGE_VERSIONS.pack,
          pathOf(cut, number, ""),
          items.map((at) => nameAt(at) + media.contents.hashOf(contentAt(at))),
        )
        const staged = { uri: output.storage.uri, file: `${STAGED}/${key}` }
        const productOf = ({ bytes, sha256 }: Results["pack"]) => ({
          path: pathOf(cut, number, sha256),
          bytes,
          sha256,
          staged: staged.file,
        })
        return {
          key,
          bytes: sumOf(items, sizeAt),
          async unit() {
            const held = await holdings()
            return { type: "pack", staged, items: items.map((at) => held.wanted(slots[at] as number, nameAt(at))) }
          },
          holds: (result) => isAtHand(output, productOf(result)),
          wrote: () => [staged],
          use(result) {
            const product = productOf(result)
            const entries = () =>
              items.map((at, entry) => ({
                ...describe(media, contentAt(at)),
                path: paths?.[at],
                archive: product.path,
                offset: result.offsets[entry],
              }))
            packed.push({ product, entries })
          },
        }
      })
    })
    yield* jobs.run("pack", packJobs)
    function* index() {
      for (const { entries } of packed) yield* entries()
    }
    return { index: index(), archives: packed.map(({ product }) => product) }
  })

/** Puts the media of the written rows where the export's mode or layout wants it. */
export function storeMedia(
  writing: Writing,
  rows: ReadonlyArray<Row>,
  named: ReadonlyMap<Row, ReadonlyArray<NamedItem>> | undefined,
): Effect.Effect<StoredMedia, RunError> {
  const { media, plan } = writing
  if (named) {
    const seen = new Set<string>()
    const itemsOf = (some: ReadonlyArray<Row>) =>
      some.flatMap((row) => named.get(row) ?? []).filter(({ path }) => seen.size < seen.add(path).size)
    const archiveOf = plan.target.layout?.archiveOf
    if (!archiveOf) return storeLoose(writing, itemsOf(rows))
    const series = Array.from(groupBy(rows, archiveOf), ([stem, some]): ArchiveSeries => {
      const items = itemsOf(some)
      const pathOf = (_: string, number: number) => `${stem}-${String(number).padStart(5, "0")}.zip`
      return { slots: items.map(({ slot }) => slot), paths: items.map(({ path }) => path), pathOf }
    })
    return storeArchives(writing, series)
  }
  const slots = distinctSlots(media, rows)
  if (plan.settings.media === "files") return storeFiles(writing, slots)
  if (plan.settings.media !== "pack") return Effect.succeed({ index: listed(media, slots) })
  return storeArchives(writing, [{ slots, pathOf: (cut, _, sha256) => contentNamed(`packs/${cut}`, sha256, "zip") }])
}
