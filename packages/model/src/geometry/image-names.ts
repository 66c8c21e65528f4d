import { remembering } from "@trajmill/io/remembering"
import type { JsonObject } from "../plain.ts"

// Follows the file names that a conversation gives its images.

const OUTPUT = /^(save|dest|new)|(?<![a-z])out(put)?(?![a-z])|^output/i
const NOT_THE_IMAGE = /template|mask|label|size|width|height|format|quality|scale|type|mode|prompt|descr/i
const IMAGE_NAMES = [/image|img|picture|photo|screenshot/i, /frame|source|file|path|^(src|input|index|idx)$/i]
const SHOWS_A_FILE = /read|view|open|load|show|display/i
const IMAGE_ENDING = String.raw`\.(?:png|jpe?g|gif|webp|bmp|tiff?)\b`
const IMAGE_ENDINGS = new RegExp(IMAGE_ENDING, "gi")
const IMAGE_FILES = new RegExp(String.raw`(?:[^\s"'\`<>()[\],;:]|\(\d+\))+${IMAGE_ENDING}`, "gi")
const LONGEST_FILE = 1000

export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1)

/** Lower for a name that more likely means the image, and -1 for one that does not. */
const rankOf = remembering((name): number =>
  OUTPUT.test(name) || NOT_THE_IMAGE.test(name) ? -1 : IMAGE_NAMES.findIndex((pattern) => pattern.test(name)),
)

export function imageArgumentOf(given: JsonObject): string | undefined {
  let best: string | undefined
  for (const name of Object.keys(given)) {
    if (rankOf(name) === -1 || (typeof given[name] !== "string" && typeof given[name] !== "number")) continue
    if (best === undefined || rankOf(name) < rankOf(best)) best = name
  }
  return best
}

/** Where the text has this name whole, and not as a piece of a longer one. */
function mentionsOf(text: string, name: string): number[] {
  const places: number[] = []
  for (let at = text.indexOf(name); at !== -1 && name !== ""; at = text.indexOf(name, at + 1)) {
    const end = at + name.length
    if (!/[\w.-]/.test(text[at - 1] ?? "") && !/^([\w-]|\.\w)/.test(text.slice(end, end + 2))) places.push(at)
  }
  return places
}

const isInWord = (character: string | undefined): boolean =>
  character !== undefined && ((character > " " && character <= "~") || !/\s/.test(character))

/** The pattern for a whole file is slow, so it sees only the words that have an image's ending. */
function filesIn(text: string): string[] {
  const files = new Set<string>()
  let end = 0
  for (const { index } of text.matchAll(IMAGE_ENDINGS)) {
    if (index < end) continue
    let start = index
    while (isInWord(text[start - 1])) start--
    for (end = index; isInWord(text[end]); ) end++
    if (end - start < LONGEST_FILE) for (const file of text.slice(start, end).match(IMAGE_FILES) ?? []) files.add(file)
  }
  return [...files]
}

/** The words before a file that a result names as what it was made from, as in "Cropped region of". */
const SOURCE_WORDS =
  /\b((crop|cut|zoom|region|area|patch|extract|rotat|flip|resiz|enlarg|magnif|dr[ae]w|annotat)[^.\n]* (of|from|on)|source|input|original):? ((the|image|file|at):? )*["'`]?$/i
const SOURCE_REACH = 80
const WRITES = /sav|writ|wrote|stor|output|creat|generat|export/i

/** A message that shows images, or a result that may have written a file. */
interface Showing {
  readonly text: string
  readonly places: ReadonlyArray<number>
  /** The calls that it answers. */
  readonly calls: ReadonlyArray<{ readonly tool: string; readonly given: JsonObject }>
}

export class ImageNames {
  private readonly showings: Showing[] = []
  private readonly files = new Map<Showing, ReadonlyArray<string>>()
  private readonly owners = new Map<string, { seen: number; places?: ReadonlyArray<number> }>()

  see(showing: Showing): void {
    this.showings.push(showing)
  }

  private filesOf(showing: Showing): ReadonlyArray<string> {
    const files = this.files.get(showing) ?? filesIn(showing.text)
    this.files.set(showing, files)
    return files
  }

  /** The places of the images that have this name by now. */
  ownersOf(name: string): ReadonlyArray<number> | undefined {
    const owner = this.owners.get(name) ?? { seen: 0 }
    for (; owner.seen < this.showings.length; owner.seen++)
      owner.places = this.ownersAfter(name, owner.places, owner.seen)
    this.owners.set(name, owner)
    return owner.places
  }

  /** Before any call there is no other file, and an image that the text never names can have any name. */
  onlyImageAt(showing = this.showings.length): ReadonlyArray<number> | undefined {
    const [first] = this.showings
    const isAlone = showing === 1 && first?.calls.length === 0 && first.places.length === 1
    return isAlone && this.filesOf(first).length === 0 ? first.places : undefined
  }

  /** The images that have this name once a showing has been seen, if `known` had it before. */
  private ownersAfter(name: string, known: ReadonlyArray<number> | undefined, at: number) {
    const showing = this.showings[at] as Showing
    const { text, places, calls } = showing
    const keys = calls.flatMap(({ given }) => Object.keys(given).filter((key) => given[key] === name))
    if (keys.some((key) => OUTPUT.test(key))) return places
    if (keys.length > 0) {
      if (known) return known
      if (calls.every(({ tool }) => SHOWS_A_FILE.test(tool)) && places.length > 0) return places
      const isSubject = calls.some(({ given }) => given[imageArgumentOf(given) ?? ""] === name)
      return isSubject && places.length > 0 ? this.onlyImageAt(at) : undefined
    }
    const mentions = mentionsOf(text, name)
    if (mentions.length === 0 && !(calls.length === 0 && this.filesOf(showing).includes(nameOf(name)))) return known
    if (calls.length > 0) {
      const isSource = mentions.every((start) =>
        SOURCE_WORDS.test(text.slice(Math.max(0, start - SOURCE_REACH), start)),
      )
      if (isSource) return known ?? this.onlyImageAt(at)
      // An input keeps its name, unless the result says that it has written a file.
      const isInput = this.showings.some(
        (one) => one.calls.length === 0 && one.places.some((place) => known?.includes(place)),
      )
      if (isInput && !WRITES.test(text)) return known
    }
    const joined = name.replace(/[\s()[\],;]/g, "_")
    const files = joined === name ? this.filesOf(showing) : filesIn(text.replaceAll(name, () => joined))
    // With more names than images, one that is known is an input which the text recalls.
    if (known && files.length > places.length) return known
    const position = files.findIndex((file) => nameOf(file) === nameOf(joined))
    return files.length === places.length && position !== -1 ? places.slice(position, position + 1) : places
  }
}
