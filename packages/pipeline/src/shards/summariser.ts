import { LEFT_OUT, type MediaTable } from "@trajmill/media/table"
import type { VisionRules } from "@trajmill/model/vision"
import { ITEM_DIGEST_LENGTH, type RowSummary, type Summary } from "@trajmill/store/summary"
import type { Entries } from "../rows/entry.ts"
import { imageCountOf } from "../rows/media-roles.ts"
import { tokensOfRow } from "../rows/tokens.ts"

const UNREAD = "-".repeat(ITEM_DIGEST_LENGTH)

/** Numbers media in the order in which rows first use it, which does not depend on how it was read. */
export class Summariser {
  private readonly numbers: Int32Array
  private count = 0

  /** `textOnly` is for rows whose media may be unread. What they embed is read with them, and must not count alone. */
  constructor(
    private readonly media: MediaTable,
    private readonly counting: { readonly vision?: VisionRules; readonly textOnly?: boolean } = {},
  ) {
    this.numbers = new Int32Array(media.contents.count + media.count).fill(-1)
  }

  /** The next rows, with the items that no earlier row had. */
  add(rows: Entries, previews: ReadonlyArray<string>): Summary {
    const { media, numbers } = this
    const items = { bytes: [] as number[], sides: [] as number[], digests: [] as string[] }
    const numberOf = (mediaId: number) => {
      const content = media.contentOf(mediaId)
      const key = content < 0 ? media.contents.count + mediaId : content
      if (numbers[key] !== -1) return numbers[key] as number
      const [hash = UNREAD, , bytes = media.sizeOf(mediaId), width, height] =
        content < 0 ? [] : media.contents.probedOf(content)
      const isImage = content >= 0 && media.contents.mimeOf(content).startsWith("image/")
      items.bytes.push(bytes)
      items.sides.push(isImage ? Math.max(width ?? 0, height ?? 0) : 0)
      items.digests.push(hash.slice(0, ITEM_DIGEST_LENGTH))
      numbers[key] = this.count
      return this.count++
    }
    const summaries = rows.map((row, at): RowSummary => {
      const { id, domain, modality, kind, split, turns, calls, mediaIds: all } = row
      const mediaIds = all.filter((mediaId) => mediaId !== LEFT_OUT)
      const roles = row.mediaRoles.filter((_, index) => all[index] !== LEFT_OUT)
      const isRead = !this.counting.textOnly && mediaIds.every((mediaId) => media.contentOf(mediaId) >= 0)
      const cover = roles.findIndex(({ kind }) => kind !== "video-file")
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
        tokens: row.textTokens + (isRead ? tokensOfRow(row, media, this.counting.vision).vision : 0),
        preview: previews[at] as string,
        cover: cover === -1 ? null : cover,
        items: mediaIds.map(numberOf),
      }
    })
    return { rows: summaries, items: { ...items, digests: items.digests.join("") } }
  }
}
