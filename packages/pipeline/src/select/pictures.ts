import type { Look } from "@trajmill/io/media/look"
import * as Effect from "effect/Effect"
import { sumOf } from "../collections.ts"
import { cutByContent, rankOfText } from "../cut.ts"
import { keyOf, sha256 } from "../digest.ts"
import type { Job } from "../execution/jobs.ts"
import { Holdings } from "../export/holdings.ts"
import type { MediaTable } from "../ingest/media-table.ts"
import { ITEM_BYTES } from "../ingest/read-media.ts"
import { type PicturesUnit, STAGE_VERSIONS } from "../units/unit.ts"
import { ContentGroups } from "./content-groups.ts"
import { NearIndex } from "./near-index.ts"
import { type Query, querySlotsOf } from "./query-media.ts"
import type { Reading } from "./selecting.ts"

const UNIT_BYTES = 8 << 20
const [FLAT, UNHASHED] = [-1, -2]

// One colour compresses to less than this, with its headers. Larger files need no decoding to tell that they are not flat.
const FLAT_PNG = { bytes: 128, perPixel: 0.02 }
const FLAT_OTHER = { bytes: 700, perPixel: 0.04 }

const tables = new WeakMap<MediaTable, Pictures>()

/** What decoding has shown of a run's images. */
export class Pictures {
  /** Each distinct perceptual hash. */
  readonly hashes: Uint8Array[] = []
  private readonly places = new Map<number, number>()
  /** By content: a place in `hashes`, `FLAT` or `UNHASHED`. */
  private readonly looks = new Map<number, number>()

  private constructor(private readonly media: MediaTable) {}

  /** The exports of one run share what is known. */
  static of(media: MediaTable): Pictures {
    if (!tables.has(media)) tables.set(media, new Pictures(media))
    return tables.get(media) as Pictures
  }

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
  look({ jobs, stores }: Reading, rows: Iterable<Query>, all: boolean) {
    return Effect.suspend(() => {
      const { media } = this
      const seen = new Uint8Array(media.contents.count)
      const slots: number[] = []
      for (const row of rows) {
        for (const slot of querySlotsOf(row)) {
          const content = media.contentOf(slot)
          if (content < 0 || seen[content]) continue
          seen[content] = 1
          const isImage = media.contents.mimeOf(content).startsWith("image/")
          if (isImage && (all || this.mayBeFlat(content)) && !this.looks.has(content)) slots.push(slot)
        }
      }
      let holdings: Promise<Holdings> | undefined
      const hashOf = (slot: number) => media.contents.hashOf(media.contentOf(slot))
      const weightOf = (slot: number) => media.sizeOf(slot) + ITEM_BYTES
      const cuts = cutByContent(slots.sort(media.compare), weightOf, (slot) => rankOfText(hashOf(slot)), UNIT_BYTES)
      const planned = cuts.map(
        ({ items }): Job<PicturesUnit> => ({
          key: keyOf("pictures", STAGE_VERSIONS.pictures, items.map(hashOf)),
          bytes: sumOf(items, (slot) => media.sizeOf(slot)),
          async unit() {
            holdings ??= Holdings.of(media, stores)
            const held = await holdings
            return {
              type: "pictures",
              items: items.map((slot) => ({ sha256: hashOf(slot), origins: held.originsOf(slot) })),
            }
          },
          wrote: () => [],
          use: (looks) => {
            for (const [at, slot] of items.entries()) this.record(media.contentOf(slot), looks[at] as Look)
          },
        }),
      )
      return jobs.run("look", planned)
    })
  }

  /** Joins those of `contents` that look alike, and so on through any chain of them. */
  nearGroups(contents: Iterable<number>): ContentGroups {
    const groups = new ContentGroups(this.media.contents.count)
    const firsts = new Map<Uint8Array, number>()
    for (const content of contents) {
      const hash = this.hashOf(content)
      if (hash && firsts.has(hash)) groups.join(firsts.get(hash) as number, content)
      else if (hash) firsts.set(hash, content)
    }
    const [hashes, owners] = [[...firsts.keys()], [...firsts.values()]]
    const index = new NearIndex(hashes)
    for (const [at, hash] of hashes.entries()) {
      const root = groups.rootOf(owners[at] as number)
      const isApart = (other: number) => other < at && groups.rootOf(owners[other] as number) !== root
      for (const other of index.near(hash, isApart)) groups.join(root, owners[other] as number)
    }
    return groups
  }
}
