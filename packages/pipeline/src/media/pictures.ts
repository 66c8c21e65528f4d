import { sumOf } from "@trajmill/engine/collections"
import { cutByContent, rankOfText } from "@trajmill/engine/cut"
import { fingerprint, sha256 } from "@trajmill/engine/digest"
import { runUnits, type Work } from "@trajmill/engine/runner"
import { defineTask } from "@trajmill/engine/task"
import { type Look, lookOf } from "@trajmill/io/media/look"
import { ITEM_BYTES } from "@trajmill/media/inspect"
import { mapFetched, WantedMedia } from "@trajmill/media/origins"
import type { MediaTable } from "@trajmill/media/table"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { ExistingCopies } from "../media/existing-copies.ts"
import { queryContentsOf, queryMediaIds, type ShowsMedia } from "../table/media-roles.ts"
import { DisjointSets } from "./disjoint-sets.ts"
import { NearIndex } from "./near-index.ts"
import type { Reading } from "./reading.ts"

const UNIT_BYTES = 8 << 20
const FLAT = -1
const UNHASHED = -2

// One colour compresses to less than this, with its headers. Larger files need no decoding to tell that they are not flat.
const FLAT_PNG = { bytes: 128, perPixel: 0.02 }
const FLAT_OTHER = { bytes: 700, perPixel: 0.04 }

export const picturesTask = defineTask({
  name: "pictures",
  version: 1,
  input: Schema.Struct({ content: Schema.String }),
  places: Schema.Struct({ items: Schema.Array(WantedMedia) }),
  output: Schema.Array(Schema.NullOr(Schema.String)),
  run: ({ items }, storages) => mapFetched(storages, items, lookOf),
})

/** What decoding has shown of a run's images. */
export class Pictures {
  /** Each distinct perceptual hash. */
  readonly hashes: Uint8Array[] = []
  private readonly places = new Map<number, number>()
  /** By content: a place in `hashes`, `FLAT` or `UNHASHED`. */
  private readonly looks = new Map<number, number>()

  private groupsOfSources: DisjointSets | undefined

  constructor(private readonly media: MediaTable) {}

  isFlat(content: number): boolean {
    return this.looks.get(content) === FLAT
  }

  hashOf(content: number): Uint8Array | undefined {
    return this.hashes[this.looks.get(content) ?? UNHASHED]
  }

  private mayBeFlat(content: number) {
    const { contents } = this.media
    const { bytes, perPixel } = contents.mimeOf(content) === "image/png" ? FLAT_PNG : FLAT_OTHER
    return contents.bytesOf(content) <= bytes + perPixel * contents.pixelsOf(content)
  }

  private record(content: number, look: Look) {
    if (look === null || look === "flat") return void this.looks.set(content, look === null ? UNHASHED : FLAT)
    const name = Number.parseInt(sha256(look).slice(0, 13), 16)
    if (!this.places.has(name)) this.places.set(name, this.hashes.push(Buffer.from(look, "base64")) - 1)
    this.looks.set(content, this.places.get(name) as number)
  }

  /** Decodes the rows' query images that have been read: all of them, or only those that may be flat. */
  look(reading: Reading, rows: Iterable<ShowsMedia>, all: boolean) {
    return Effect.suspend(() => {
      const { media } = this
      const seen = new Uint8Array(media.contents.count)
      const mediaIds: number[] = []
      for (const row of rows) {
        for (const mediaId of queryMediaIds(row)) {
          const content = media.contentOf(mediaId)
          if (content < 0 || seen[content]) continue
          seen[content] = 1
          const isImage = media.contents.mimeOf(content).startsWith("image/")
          if (isImage && (all || this.mayBeFlat(content)) && !this.looks.has(content)) mediaIds.push(mediaId)
        }
      }
      const copies = ExistingCopies.lazily(media, reading)
      const hashOf = (mediaId: number) => media.contents.hashOf(media.contentOf(mediaId))
      const weightOf = (mediaId: number) => media.sizeOf(mediaId) + ITEM_BYTES
      const cuts = cutByContent(
        mediaIds.sort(media.compare),
        weightOf,
        (mediaId) => rankOfText(hashOf(mediaId)),
        UNIT_BYTES,
      )
      const works = cuts.map(
        ({ items }): Work<typeof picturesTask, typeof items> => ({
          task: picturesTask,
          input: { content: fingerprint(items, hashOf) },
          about: items,
          places: () => copies().then((found) => ({ items: items.map((mediaId) => found.wanted(mediaId)) })),
          bytes: sumOf(items, (mediaId) => media.sizeOf(mediaId)),
        }),
      )
      return Stream.runForEach(runUnits("look", works), ({ about, output }) =>
        Effect.sync(() => {
          for (const [at, mediaId] of about.entries()) this.record(media.contentOf(mediaId), output[at] as Look)
        }),
      )
    })
  }

  /** `nearGroups` of all that the sources' rows ask about, which must have been looked at. It is worked out once. */
  nearGroupsOfSources(rows: Iterable<ShowsMedia>): DisjointSets {
    this.groupsOfSources ??= this.nearGroups(Array.from(rows, (row) => queryContentsOf(this.media, row)).flat())
    return new DisjointSets(this.media.contents.count, this.groupsOfSources)
  }

  /** Joins those of `contents` that look alike, and so on through any chain of them. */
  nearGroups(contents: Iterable<number>): DisjointSets {
    const groups = new DisjointSets(this.media.contents.count)
    const firsts = new Map<Uint8Array, number>()
    for (const content of contents) {
      const hash = this.hashOf(content)
      if (hash && firsts.has(hash)) groups.join(firsts.get(hash) as number, content)
      else if (hash) firsts.set(hash, content)
    }
    const hashes = [...firsts.keys()]
    const owners = [...firsts.values()]
    const index = new NearIndex(hashes)
    for (const [at, hash] of hashes.entries()) {
      const root = groups.rootOf(owners[at] as number)
      const isApart = (other: number) => other < at && groups.rootOf(owners[other] as number) !== root
      for (const other of index.near(hash, isApart)) groups.join(root, owners[other] as number)
    }
    return groups
  }
}
