import { partMask, partMasksOf } from "@trajmill/model/masks"
import type { Message, Part } from "@trajmill/model/trajectory"
import { countTags } from "../conversation/slots.ts"
import type { Draft, DraftMedia } from "../dialect.ts"

// Finds the messages that say the same in a row and in its revision.

type Shown = Pick<Draft, "messages" | "media" | "spelling">

/** A row or its revision. */
class Version {
  private readonly masks: ReadonlySet<string>

  /** `identify` gives a media item a number that it has in both. */
  constructor(
    readonly row: Shown,
    private readonly identify: (item: DraftMedia, index: number) => number | undefined,
  ) {
    this.masks = partMasksOf(row)
  }

  isMasked(at: number, place: number): boolean {
    return this.masks.size > 0 && this.masks.has(partMask(at, place))
  }

  private describeItem(index: number): string {
    const item = this.row.media[index] as DraftMedia
    return `(${this.identify(item, index) ?? "new"} ${item.kind} ${item.frame_index} ${item.fps})`
  }

  /** The media items that a part shows. */
  describeMedia(part: Part): string {
    if ("text" in part || part.media === null) return ""
    const first = part.media
    if (part.type === "image") return this.describeItem(first)
    const { media } = this.row
    const indexes =
      part.type === "tool_call"
        ? Array.from({ length: countTags(part.arguments, "<image>") }, (_, at) => first + at)
        : [...media.keys()].filter((at) => at === first || media[at]?.video === first)
    return indexes.map((index) => this.describeItem(index)).join()
  }

  /** A message's first media, or else its longest text. Few other messages have the same. */
  keyOf({ parts }: Message): string {
    let longest = ""
    let shown = ""
    for (const part of parts) {
      const text = textOf(part)
      if (text.length > longest.length) longest = text
      shown ||= this.describeMedia(part)
    }
    return shown || longest
  }
}

const textOf = (part: Part): string => ("text" in part ? part.text : part.type === "tool_call" ? part.arguments : "")

interface Placed {
  readonly version: Version
  readonly at: number
  readonly meaning: number
  /** An earlier message with the same key and another meaning. */
  readonly other: Placed | undefined
}

const areSameCall = (one: Part, other: Part): boolean =>
  one.type !== "tool_call" || (other.type === "tool_call" && one.name === other.name && one.call_id === other.call_id)

function saysSame(known: Placed, version: Version, at: number): boolean {
  const one = known.version.row.messages[known.at] as Message
  const other = version.row.messages[at] as Message
  if (one.role !== other.role || one.parts.length !== other.parts.length) return false
  if (one.calls?.length !== other.calls?.length || (one.loss === false) !== (other.loss === false)) return false
  return one.parts.every((part, place) => {
    const twin = other.parts[place] as Part
    return (
      part.type === twin.type &&
      textOf(part) === textOf(twin) &&
      areSameCall(part, twin) &&
      known.version.isMasked(known.at, place) === version.isMasked(at, place) &&
      known.version.describeMedia(part) === version.describeMedia(twin)
    )
  })
}

/** A number for each message of a row and of its revision. Two that say the same have the same, wherever they stand. */
export interface Meanings {
  readonly before: ReadonlyArray<number>
  readonly after: ReadonlyArray<number>
}

export function meaningsOf(before: Shown, after: Shown): Meanings {
  const byKey = new Map<string, Placed>()
  let count = 0
  const numbersIn = (version: Version): number[] =>
    version.row.messages.map((message, at) => {
      const key = version.keyOf(message)
      const other = byKey.get(key)
      for (let known = other; known; known = known.other) if (saysSame(known, version, at)) return known.meaning
      byKey.set(key, { version, at, meaning: count, other })
      return count++
    })
  return {
    before: numbersIn(new Version(before, (_, index) => index)),
    after: numbersIn(new Version(after, ({ kept }) => kept)),
  }
}
