import { BadRow, counted } from "@trajmill/model/finding"
import type { Part } from "@trajmill/model/trajectory"
import type { SlotKind } from "../conversation/slots.ts"
import { countTags, UNFILLED } from "../conversation/slots.ts"
import { writtenPart } from "../conversation/spelling.ts"
import type { Turn } from "../conversation/turn.ts"
import { asParts, kindOf, TurnText } from "../conversation/turn.ts"
import type { ListedMedia, MediaItem } from "../conversation/unify.ts"

// Gives media its place in turns that do not mark it as trainers do.

const textParts = (pieces: ReadonlyArray<string | Part>): Part[] =>
  pieces.flatMap((piece) => (typeof piece === "string" ? asParts(piece) : [piece]))

const isMediaPart = (part: Part) => part.type === "image" || part.type === "video"

/** With the source's own placeholders as slots. A turn's media parts move to them, if there are as many. */
export function withPlaceholders(
  turns: ReadonlyArray<Turn>,
  spellings: ReadonlyArray<string>,
  listed: ListedMedia,
): Turn[] {
  const pattern = new RegExp(spellings.map((one) => one.replace(/[^\w\s]/g, "\\$&")).join("|"), "g")
  const onlyKind = listed.image.length === 0 && listed.video.length > 0 ? "video" : "image"
  const tagFor = (written: string) => `<${/video/i.test(written) && listed.video.length > 0 ? "video" : onlyKind}>`
  return turns.map((turn, at) => {
    const { content } = turn
    if (kindOf(turn) !== "user" && kindOf(turn) !== "tool") return turn
    if (typeof content === "string") return { ...turn, content: content.replace(pattern, tagFor) }
    const media = content.filter(isMediaPart)
    const others = content.flatMap((part): (string | Part)[][] =>
      part.type === "text" ? [part.text.split(pattern)] : isMediaPart(part) ? [] : [[part]],
    )
    const slots = others.reduce((sum, pieces) => sum + pieces.length - 1, 0)
    if (slots === 0) return turn
    if (media.length > 0 && slots !== media.length) {
      const problem = `Turn ${at + 1} has ${counted(media.length, "media part")} and ${counted(slots, "placeholder")}.`
      throw new BadRow("placeholder-count", problem, `messages[${at}]`)
    }
    const next = (): Part => media.shift() ?? { type: onlyKind, media: UNFILLED }
    return {
      ...turn,
      content: textParts(
        others.flatMap((pieces) => pieces.flatMap((piece, place) => (place > 0 ? [next(), piece] : [piece]))),
      ),
    }
  })
}

export const fileName = (item: MediaItem | undefined) => item?.[0]?.path?.replace(/^.*[\\/]/s, "")

/** A list that only repeats the media which the turns name is not shown again. If it has the bytes, they are used. */
export function withoutRepeats(
  turns: ReadonlyArray<Turn>,
  kind: SlotKind,
  listed: ReadonlyArray<MediaItem>,
  inline: MediaItem[],
) {
  if (listed.length === 0 || inline.length === 0) return listed
  const places = turns.flatMap(({ content }) =>
    asParts(content).flatMap((part) => (part.type === kind ? [part.media] : [])),
  )
  if (places.length === 0 || places.includes(UNFILLED)) return listed
  const isSame = (item: MediaItem, at: number) => {
    const name = fileName(item)
    const named = fileName(inline[places[at] as number])
    return name === undefined || named === undefined || name === named
  }
  if (places.length === listed.length && listed.every(isSame)) {
    for (const [at, item] of listed.entries()) if (item[0]?.bytes) inline[places[at] as number] = item
    return []
  }
  const names = new Set(places.map((place) => inline[place]?.[0]?.path))
  return listed.every(([first]) => first?.path && names.has(first.path)) ? [] : listed
}

/** A turn's content with slots before it. */
export function openedBy(content: Turn["content"], kind: SlotKind, count: number): Turn["content"] {
  if (typeof content === "string") return `<${kind}>`.repeat(count) + content
  return [...Array.from({ length: count }, (): Part => ({ type: kind, media: UNFILLED })), ...content]
}

/**
 * Media with no slot at all opens the only question, or the first if `opensFirst` says that all are about it. Where a
 * tool may have returned some of it, nothing says which.
 */
export function withUntagged(
  turns: ReadonlyArray<Turn>,
  kind: SlotKind,
  count: number,
  opensFirst: boolean,
): ReadonlyArray<Turn> {
  const tag = `<${kind}>`
  const marks = ({ content }: Turn) =>
    typeof content === "string" ? content.includes(tag) : content.some((part) => writtenPart(part).includes(tag))
  if (count === 0 || turns.some((turn) => kindOf(turn) !== "system" && marks(turn))) return turns
  const questions = turns.filter((turn) => kindOf(turn) === "user")
  const mayBeReturned = count > 1 && turns.some((turn) => kindOf(turn) === "tool")
  if (
    (questions.length > 1 && !opensFirst) ||
    mayBeReturned ||
    turns.filter(marks).some((turn) => countTags(new TurnText(turn.content).text, tag) === count)
  )
    return turns
  return turns.map((turn) => (turn === questions[0] ? { ...turn, content: openedBy(turn.content, kind, count) } : turn))
}
