import { factsOf } from "@trajmill/media/inspect"
import { LEFT_OUT, type MediaTable } from "@trajmill/media/table"
import { ITEM_DIGEST_LENGTH, type Items } from "@trajmill/store/summary"
import type { Row } from "../table/row.ts"

const UNREAD = "-".repeat(ITEM_DIGEST_LENGTH)

/** Numbers media in the order in which rows first use it, which does not depend on how it was read. */
export class ItemNumbers {
  private readonly numbers: Int32Array
  private count = 0
  private news = { bytes: [] as number[], sides: [] as number[], digests: "" }

  constructor(private readonly media: MediaTable) {
    this.numbers = new Int32Array(media.contents.count + media.count).fill(-1)
  }

  numbersOf({ mediaIds }: Row): number[] {
    return mediaIds.filter((mediaId) => mediaId !== LEFT_OUT).map((mediaId) => this.numberOf(mediaId))
  }

  private numberOf(mediaId: number): number {
    const { media, numbers, news } = this
    const content = media.contentOf(mediaId)
    const key = content < 0 ? media.contents.count + mediaId : content
    if (numbers[key] !== -1) return numbers[key] as number
    const facts = content < 0 ? undefined : factsOf(media.contents.probedOf(content))
    news.bytes.push(facts?.bytes ?? media.sizeOf(mediaId))
    news.sides.push(facts?.mime.startsWith("image/") ? Math.max(facts.width ?? 0, facts.height ?? 0) : 0)
    news.digests += facts?.sha256.slice(0, ITEM_DIGEST_LENGTH) ?? UNREAD
    numbers[key] = this.count
    return this.count++
  }

  /** The items that have got their numbers since the last call. */
  takeNew(): Items {
    const { news } = this
    this.news = { bytes: [], sides: [], digests: "" }
    return news
  }
}
