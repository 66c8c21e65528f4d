import { conventionRecord, conventionRecordsOf, isConventionRecord } from "@trajmill/model/geometry/records"
import { isPartMask, partMask, partMasksOf } from "@trajmill/model/masks"
import { isPairEntry } from "@trajmill/model/pairs"
import type { MediaReference, Message, Part, Trajectory } from "@trajmill/model/trajectory"
import { callsOf } from "@trajmill/model/views"
import { countTags } from "./slots.ts"

/** What a row says and shows. */
export interface Said<Item extends MediaReference = MediaReference> extends Pick<Trajectory, "messages" | "spelling"> {
  readonly media: ReadonlyArray<Item>
}

/** The indexes of the media items that a part shows. A video's frames follow its first item. */
export function itemsShownBy(part: Part, media: ReadonlyArray<MediaReference>): number[] {
  if ("text" in part || part.media === null) return []
  const first = part.media
  let count = part.type === "tool_call" ? countTags(part.arguments, "<image>") : 1
  while (part.type === "video" && media[first + count]?.video === first) count++
  return Array.from({ length: count }, (_, at) => first + at)
}

const isPlaced = (entry: string): boolean => isPartMask(entry) || isConventionRecord(entry) || isPairEntry(entry)

/** Makes a conversation of runs of other rows' messages, with only the media that those show. */
export class Excerpt<Item extends MediaReference> {
  readonly messages: Message[] = []
  private readonly media: (Item & { readonly kept: number })[] = []
  private readonly entries: string[] = []
  private calls = 0

  /** The run must not start on a result. `edit` may change a message, but not the number of its parts. */
  add(row: Said<Item>, start: number, end: number, edit?: (message: Message, at: number) => Message): this {
    const masks = partMasksOf(row)
    const records = conventionRecordsOf(row)
    const shift = this.calls - callsOf(row.messages.slice(0, start)).length
    for (let at = start; at < end; at++) {
      const given = row.messages[at] as Message
      const { role, parts, calls, loss, spelling } = edit?.(given, at) ?? given
      const own = this.messages.length
      for (const place of masks.size + records.size > 0 ? parts.keys() : []) {
        if (loss !== false && masks.has(partMask(at, place))) this.entries.push(partMask(own, place))
        const record = records.get(`${at}.${place}`)
        if (record) this.entries.push(conventionRecord(own, place, JSON.parse(record)))
      }
      const moved = parts.map((part) => this.withOwnMedia(part, row.media))
      this.messages.push({ role, parts: moved, calls: calls?.map((call) => call + shift) ?? null, loss, spelling })
    }
    return this
  }

  private withOwnMedia(part: Part, media: ReadonlyArray<Item>): Part {
    if (part.type === "tool_call") this.calls++
    if ("text" in part || part.media === null) return part
    const first = this.media.length
    for (const kept of itemsShownBy(part, media)) {
      const item = media[kept] as Item
      this.media.push({ ...item, video: item.video === null ? null : first, kept })
    }
    return { ...part, media: first }
  }

  /** `row` with this conversation. Each media item's `kept` is the index that it had. */
  inPlaceOf<Row extends Said<Item>>(row: Row, ...entries: ReadonlyArray<string>): Row {
    const spelling = [...(row.spelling ?? []).filter((entry) => !isPlaced(entry)), ...this.entries, ...entries]
    return { ...row, messages: this.messages, media: this.media, spelling: spelling.length > 0 ? spelling : null }
  }
}
