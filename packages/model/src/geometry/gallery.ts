import type { PlainImage, PlainMessage, PlainTool } from "../plain.ts"
import { argumentsOf, descriptionOf, type Exchange, imagesOf, propertiesOf, textIn } from "../plain-calls.ts"
import { ImageNames, imageArgumentOf, nameOf } from "./image-names.ts"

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

/** The images that a conversation has shown so far, and the names that it has given them. */
export class Gallery {
  readonly images: PlainImage[] = []
  hasVideo = false
  private readonly inputs: number[] = []
  private readonly names = new ImageNames()

  see(message: PlainMessage, answered: ReadonlyArray<Exchange>): void {
    const places = imagesOf(message).map((image) => this.images.push(image) - 1)
    this.hasVideo ||= message.content.some(({ type }) => type === "video")
    if (message.role === "user" || message.role === "system") this.inputs.push(...places)
    if (places.length === 0 && answered.length === 0) return
    const text = places.length > 0 ? textIn(message) : ""
    const calls = answered.map(({ call }) => ({ tool: call.name, given: argumentsOf(call) }))
    this.names.see({ text, places, calls })
  }

  private named(name: string): ReadonlyArray<number> | undefined {
    const byFile = this.inputs.filter((place) => nameOf(this.images[place]?.path ?? "") === nameOf(name))
    return this.names.ownersOf(name) ?? (byFile.length > 0 ? byFile : undefined)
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
    return this.among([...this.images.keys()], this.names.onlyImageAt() !== undefined)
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
