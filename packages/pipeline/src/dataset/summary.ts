import type { Trajectory } from "@trajmill/model/trajectory"
import type { Row } from "../ingest/catalog.ts"
import { LEFT_OUT, type MediaTable } from "../ingest/media-table.ts"
import { imageCountOf, tokensOfRow } from "../select/tokens.ts"

// A summary is all that `stats` and the viewer's list need. A dataset stores its own, so that they read no shard.

export interface RowSummary extends Pick<Trajectory, "id" | "source" | "domain" | "modality" | "kind"> {
  readonly split: string | null
  readonly turns: number
  readonly calls: ReadonlyArray<string>
  /** Without the frames of videos. */
  readonly images: number
  readonly tokens: number
  readonly preview: string
  /** The place of the first image or frame among `items`. */
  readonly cover: number | null
  /** For each of the row's media, its number in the summary's `Items`. */
  readonly items: ReadonlyArray<number>
}

export const ITEM_DIGEST_LENGTH = 16

/** Distinct media contents. Until it is read, each file or entry counts as a content of its own. */
export interface Items {
  readonly bytes: ReadonlyArray<number>
  /** The longer side in pixels. Zero for a video, and for what is unread. */
  readonly sides: ReadonlyArray<number>
  /** The start of each SHA-256, joined. It finds what two datasets share. */
  readonly digests: string
}

export interface Summary {
  readonly rows: ReadonlyArray<RowSummary>
  readonly items: Items
}

const UNREAD = "-".repeat(ITEM_DIGEST_LENGTH)

/** Numbers media in the order in which rows first use it, which does not depend on how it was read. */
export class Summariser {
  private readonly numbers: Int32Array
  private count = 0

  constructor(private readonly media: MediaTable) {
    this.numbers = new Int32Array(media.contents.count + media.count).fill(-1)
  }

  /** The next rows, with the items that no earlier row had. */
  add(rows: ReadonlyArray<Row>): Summary {
    const { media, numbers } = this
    const items = { bytes: [] as number[], sides: [] as number[], digests: [] as string[] }
    const numberOf = (slot: number) => {
      const content = media.contentOf(slot)
      const key = content < 0 ? media.contents.count + slot : content
      if (numbers[key] !== -1) return numbers[key] as number
      const [hash = UNREAD, , bytes = media.sizeOf(slot), width, height] =
        content < 0 ? [] : media.contents.probedOf(content)
      const isImage = content >= 0 && media.contents.mimeOf(content).startsWith("image/")
      items.bytes.push(bytes)
      items.sides.push(isImage ? Math.max(width ?? 0, height ?? 0) : 0)
      items.digests.push(hash.slice(0, ITEM_DIGEST_LENGTH))
      numbers[key] = this.count
      return this.count++
    }
    const summaries = rows.map((row): RowSummary => {
      const { id, domain, modality, kind, split, turns, calls, preview } = row
      const slots = row.slots.filter((slot) => slot !== LEFT_OUT)
      const kinds = [...row.kinds].filter((_, index) => row.slots[index] !== LEFT_OUT)
      const isRead = slots.every((slot) => media.contentOf(slot) >= 0)
      const cover = kinds.findIndex((letter) => letter !== "v")
      return {
        id,
        source: row.source.name,
        domain,
        modality,
        kind,
        split,
        turns,
        calls,
        images: imageCountOf(row),
        tokens: row.textTokens + (isRead ? tokensOfRow(row, media).vision : 0),
        preview,
        cover: cover === -1 ? null : cover,
        items: slots.map(numberOf),
      }
    })
    return { rows: summaries, items: { ...items, digests: items.digests.join("") } }
  }
}
