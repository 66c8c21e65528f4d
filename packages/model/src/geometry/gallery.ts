import type { JsonObject, PlainImage, PlainMessage, PlainTool } from "../plain.ts"
import { argumentsOf, descriptionOf, type Exchange, imagesOf, propertiesOf, textIn } from "../plain-calls.ts"

// Finds the image that a call means. A box on the wrong image is worse than none, so doubt is reported, not settled.

/** A way that a tool may choose its image. Its crops can show which it follows. */
export type ImageRule = "first" | "last-input" | "latest" | "from-0" | "from-1"

export interface Candidate {
  readonly image: PlainImage
  /** Among the images that the row has shown, from 0. */
  readonly place: number
  readonly rules: ReadonlyArray<ImageRule>
}

/** The images that a call may mean. */
export interface Subject {
  readonly candidates: ReadonlyArray<Candidate>
  /** It is one of the candidates for certain. Otherwise it may also be a file that the row never shows. */
  readonly isAmongThem: boolean
  /** The argument that names the image. */
  readonly argument?: string
}

const OUTPUT = /^(save|dest|new)|(?<![a-z])out(put)?(?![a-z])|^output/i
const NOT_THE_IMAGE = /template|mask|label|size|width|height|format|quality|scale|type|mode|prompt|descr/i
const IMAGE_NAMES = [/image|img|picture|photo|screenshot/i, /frame|source|file|path|^(src|input|index|idx)$/i]
const SHOWS_A_FILE = /read|view|open|load|show|display/i
const IMAGE_FILES = /(?:[^\s"'`<>()[\],;:]|\(\d+\))+\.(?:png|jpe?g|gif|webp|bmp|tiff?)\b/gi

const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1)

function imageArgumentOf(given: JsonObject): string | undefined {
  const names = Object.keys(given).filter(
    (name) => ["string", "number"].includes(typeof given[name]) && !OUTPUT.test(name) && !NOT_THE_IMAGE.test(name),
  )
  return IMAGE_NAMES.map((pattern) => names.find((name) => pattern.test(name))).find(Boolean)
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

function filesIn(text: string) {
  const words = text.split(/\s+/).filter((word) => word.length < 1000)
  return [...new Set(words.join(" ").match(IMAGE_FILES))]
}

/** The words before a file that a result names as what it was made from, as in "Cropped region of". */
const SOURCE_WORDS =
  /\b((crop|cut|zoom|region|area|patch|extract|rotat|flip|resiz|enlarg|magnif|dr[ae]w|annotat)[^.\n]* (of|from|on)|source|input|original):? ((the|image|file|at):? )*["'`]?$/i
const SOURCE_REACH = 80
const WRITES = /sav|writ|wrote|stor|output|creat|generat|export/i

/** A message that shows images, or a result that may have written a file. */
interface Showing {
  readonly text: string
  readonly files: ReadonlyArray<string>
  readonly places: ReadonlyArray<number>
  /** The calls that it answers. */
  readonly calls: ReadonlyArray<{ readonly tool: string; readonly given: JsonObject }>
}

/** The images that a conversation has shown so far, and the names that it has given them. */
export class Gallery {
  readonly images: PlainImage[] = []
  hasVideo = false
  private readonly inputs: number[] = []
  private readonly showings: Showing[] = []
  private readonly owners = new Map<string, { seen: number; places?: ReadonlyArray<number> }>()

  see(message: PlainMessage, answered: ReadonlyArray<Exchange>): void {
    const places = imagesOf(message).map((image) => this.images.push(image) - 1)
    this.hasVideo ||= message.content.some(({ type }) => type === "video")
    if (message.role === "user" || message.role === "system") this.inputs.push(...places)
    if (places.length === 0 && answered.length === 0) return
    const text = places.length > 0 ? textIn(message) : ""
    const calls = answered.map(({ call }) => ({ tool: call.name, given: argumentsOf(call) }))
    this.showings.push({ text, files: filesIn(text), places, calls })
  }

  /** Before any call there is no other file, and an image that the text never names can have any name. */
  private onlyImageAt(showing: number) {
    const [first] = this.showings
    const isAlone = showing === 1 && first?.calls.length === 0 && first.places.length === 1
    return isAlone && first.files.length === 0 ? first.places : undefined
  }

  /** The images that have this name once a showing has been seen, if `known` had it before. */
  private ownersAfter(name: string, known: ReadonlyArray<number> | undefined, at: number) {
    const { text, places, calls, ...showing } = this.showings[at] as Showing
    const keys = calls.flatMap(({ given }) => Object.keys(given).filter((key) => given[key] === name))
    if (keys.some((key) => OUTPUT.test(key))) return places
    if (keys.length > 0) {
      if (known) return known
      if (calls.every(({ tool }) => SHOWS_A_FILE.test(tool)) && places.length > 0) return places
      const isSubject = calls.some(({ given }) => given[imageArgumentOf(given) ?? ""] === name)
      return isSubject && places.length > 0 ? this.onlyImageAt(at) : undefined
    }
    const mentions = mentionsOf(text, name)
    if (mentions.length === 0 && !(calls.length === 0 && showing.files.includes(nameOf(name)))) return known
    if (calls.length > 0) {
      const isSource = mentions.every((start) =>
        SOURCE_WORDS.test(text.slice(Math.max(0, start - SOURCE_REACH), start)),
      )
      if (isSource) return known ?? this.onlyImageAt(at)
      // An input keeps its name, unless the result says that it has written a file.
      if (known?.every((place) => this.inputs.includes(place)) && !WRITES.test(text)) return known
    }
    const joined = name.replace(/[\s()[\],;]/g, "_")
    const files = joined === name ? showing.files : filesIn(text.replaceAll(name, () => joined))
    // With more names than images, one that is known is an input which the text recalls.
    if (known && files.length > places.length) return known
    const position = files.findIndex((file) => nameOf(file) === nameOf(joined))
    return files.length === places.length && position !== -1 ? places.slice(position, position + 1) : places
  }

  /** The inputs before a showing whose own files have this name. */
  private inputsNamed(name: string, showing: number) {
    const end = this.showings[showing]?.places[0] ?? this.images.length
    const places = this.inputs.filter((place) => place < end && nameOf(this.images[place]?.path ?? "") === nameOf(name))
    return places.length > 0 ? places : undefined
  }

  private named(name: string): ReadonlyArray<number> | undefined {
    const owner = this.owners.get(name) ?? { seen: 0 }
    for (; owner.seen < this.showings.length; owner.seen++) {
      const known = owner.places ?? this.inputsNamed(name, owner.seen)
      const after = this.ownersAfter(name, known, owner.seen)
      if (after !== known) owner.places = after
    }
    this.owners.set(name, owner)
    return owner.places ?? this.inputsNamed(name, this.showings.length)
  }

  private among(places: ReadonlyArray<number>, isAmongThem: boolean): Subject {
    const candidates = places.map((place) => ({ image: this.images[place] as PlainImage, place, rules: [] }))
    return { candidates, isAmongThem: isAmongThem && places.length > 0 }
  }

  private byRules(picks: Partial<Record<ImageRule, number | undefined>>): Subject {
    const rules = (Object.keys(picks) as ImageRule[]).filter((rule) => this.images[picks[rule] ?? -1])
    const { candidates, isAmongThem } = this.among([...new Set(rules.map((rule) => picks[rule] as number))], true)
    return {
      candidates: candidates.map((one) => ({ ...one, rules: rules.filter((rule) => picks[rule] === one.place) })),
      isAmongThem,
    }
  }

  private byNumber(number: number, description: string): Subject {
    if (number === -1) return this.among([...this.images.keys()].slice(-1), true)
    const stated =
      /(?:from|at|with) ([01])\b(?!\s*(?:to|-)\s*1000)|\b([01])[- ](?:based|indexed|is the (?:first|original))/i.exec(
        description,
      )
    const first = stated?.[1] ?? stated?.[2]
    return this.byRules({
      "from-0": first === "1" ? undefined : number,
      "from-1": first === "0" ? undefined : number - 1,
    })
  }

  private byName(name: string): Subject {
    const named = this.named(name)
    if (named) return this.among(named, true)
    if (/^(the[ _])?(original|input)([ _]image)?$/i.test(name)) return this.among(this.inputs, true)
    return this.among([...this.images.keys()], this.onlyImageAt(this.showings.length) !== undefined)
  }

  /** The image that a call works on, if it is made now. */
  subjectOf({ call }: Exchange, tool: PlainTool | undefined): Subject {
    if (call.images?.length)
      return this.among(
        call.images.map((image) => this.images.lastIndexOf(image)),
        true,
      )
    const given = argumentsOf(call)
    const argument = imageArgumentOf(given)
    if (this.hasVideo && (this.images.length === 0 || /frame/i.test(argument ?? ""))) return this.among([], false)
    if (argument === undefined) {
      const meansFirst = /\bfirst image/i.test(descriptionOf(tool))
      const latest = this.images.length - 1
      return this.byRules(meansFirst ? { first: 0 } : { first: 0, "last-input": this.inputs.at(-1), latest })
    }
    const value = String(given[argument])
    const subject = /^-?\d+$/.test(value)
      ? this.byNumber(Number(value), descriptionOf(propertiesOf(tool)[argument]))
      : this.byName(value)
    return { ...subject, argument }
  }
}

/** The one image that a call means, if there is no doubt. */
export const sureImageOf = ({ candidates, isAmongThem }: Subject): Candidate | undefined =>
  isAmongThem && candidates.length === 1 ? candidates[0] : undefined

/** The subject of a tool that is known to follow one of these rules. */
export function underRules(subject: Subject, rules: ReadonlyArray<ImageRule> = []): Subject {
  const candidates = subject.candidates.filter((one) => one.rules.some((rule) => rules.includes(rule)))
  return candidates.length > 0 ? { ...subject, candidates } : subject
}
