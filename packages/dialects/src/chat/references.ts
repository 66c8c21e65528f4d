import { counted, quote } from "@trajmill/model/finding"
import type { SlotKind } from "../conversation/slots.ts"
import { QUOTED } from "../conversation/spans.ts"
import { isMediaText } from "../conversation/suspicions.ts"
import type { Turn } from "../conversation/turn.ts"
import { asParts, kindOf } from "../conversation/turn.ts"
import type { MediaItem } from "../conversation/unify.ts"
import { itemOf } from "./media.ts"
import { fileName } from "./placing.ts"
import type { RowReading } from "./row-reading.ts"

// Placeholders that say which item they stand for: by its number, as `<image2>` does, or by its path, as Qwen-VL's
// `<img>a.png</img>` does. Each becomes a plain tag, and the row's list takes the order of the tags.

const numbered = (kind: SlotKind): string => String.raw`<\|?${kind}[ _-]?(\d{1,4})\|?>`

const PATTERNS: Readonly<Record<SlotKind, RegExp>> = {
  image: new RegExp(`${QUOTED}|${numbered("image")}|<img>([^<>\\n]+)</img>`, "g"),
  video: new RegExp(`${QUOTED}|${numbered("video")}`, "g"),
}
const MAY_REFER = /<\|?(?:image|video)[ _-]?\d|<img>/

type Reference = number | string

function referenceOf(number: string | undefined, path: unknown): Reference | undefined {
  if (number !== undefined) return Number(number)
  const isFile = typeof path === "string" && (isMediaText(path.trim()) || /^https?:\/\//.test(path))
  return isFile ? path.trim() : undefined
}

export function referencesIn(text: string, kind: SlotKind): Reference[] {
  if (!MAY_REFER.test(text)) return []
  return [...text.matchAll(PATTERNS[kind])].flatMap(([, number, path]) => referenceOf(number, path) ?? [])
}

const isInput = (turn: Turn): boolean => kindOf(turn) === "user" || kindOf(turn) === "tool"

const mayRefer = ({ content }: Turn): boolean =>
  typeof content === "string"
    ? MAY_REFER.test(content)
    : content.some((part) => part.type === "text" && MAY_REFER.test(part.text))

function withTags(turn: Turn, kind: SlotKind): Turn {
  const tagged = (text: string): string =>
    text.replace(PATTERNS[kind], (whole, number: string | undefined, path: unknown) =>
      referenceOf(number, path) === undefined ? whole : `<${kind}>`,
    )
  const { content } = turn
  if (typeof content === "string") return { ...turn, content: tagged(content) }
  return {
    ...turn,
    content: content.map((part) => (part.type === "text" ? { ...part, text: tagged(part.text) } : part)),
  }
}

/** MMMU's columns `image_1`, `image_2` and so on. */
function imageColumns(row: RowReading): MediaItem[] {
  const items: MediaItem[] = []
  for (let key = "image_1"; row.values[key]; key = `image_${items.length + 1}`) {
    items.push(itemOf(row, row.values[key], "image", 0))
    row.pass(key)
    row.note(key, "images")
  }
  return items
}

/** A path takes the listed item that it names, since that may have the bytes. */
function itemsOf(row: RowReading, references: ReadonlyArray<Reference>, listed: ReadonlyArray<MediaItem>) {
  const firstNumber = references.includes(0) ? 0 : 1
  const byPath = new Map(listed.map((item) => [item[0]?.path, item]))
  return references.map((reference, at): MediaItem | undefined => {
    if (typeof reference === "number") return listed[reference - firstNumber]
    const own = itemOf(row, reference, "image", 0)
    const beside = listed.length === references.length ? listed[at] : undefined
    const isSameFile = beside && (fileName(beside) ?? fileName(own)) === fileName(own)
    return byPath.get(reference) ?? (isSameFile ? beside : own)
  })
}

interface Placed {
  readonly turns: ReadonlyArray<Turn>
  readonly listed: ReadonlyArray<MediaItem>
}

/** Beside plain tags or typed parts, a number is only a label, and the row comes back as it is. */
export function withReferences(row: RowReading, kind: SlotKind, given: Placed): Placed {
  const { turns } = given
  if (!turns.some(mayRefer) || row.mapping.images === null) return given
  const parts = turns.filter(isInput).flatMap(({ content }) => asParts(content))
  const texts = parts.flatMap((part) => (part.type === "text" ? part.text : []))
  const spellings = [row.mapping.placeholder ?? []].flat().filter((spelling) => !MAY_REFER.test(spelling))
  const marks = (text: string): boolean => [`<${kind}>`, ...spellings].some((tag) => text.includes(tag))
  const references = texts.flatMap((text) => referencesIn(text, kind))
  if (references.length === 0 || texts.some(marks) || parts.some(({ type }) => type === kind)) return given

  const listed = given.listed.length === 0 && kind === "image" ? imageColumns(row) : given.listed
  const namesPaths = references.every((reference) => typeof reference === "string")
  if (listed.length === 0 && (!namesPaths || row.accepts("media-unshown"))) return given
  const items = itemsOf(row, references, listed)
  const shown = new Set(items)
  if (!shown.has(undefined) && listed.every((item) => shown.has(item)))
    return { turns: turns.map((turn) => (isInput(turn) ? withTags(turn, kind) : turn)), listed: items as MediaItem[] }
  if (row.mapping.placeholder) return given
  const named = quote([...new Set(references)].join(", "))
  const problem = `The row lists ${counted(listed.length, kind)}, but its placeholders name ${named}, so they are only text.`
  row.objectTo("media-unshown", problem, `${kind}s`)
  return { turns, listed }
}
