import { NumberTable } from "@trajmill/engine/number-table"
import { contentPath, MIMES } from "@trajmill/io/media/types"
import type { Probed } from "./inspect.ts"

const HASH_BYTES = 32
const HASH_WORDS = 8
const MIME = 0
const BYTES = 1
const WIDTH = 2
const HEIGHT = 3
const FRAMES = 4
const FPS = 5
const CAUTIONS = 6
// The limits on bytes and pixels keep those within 32 bits.
const FIELDS = [Int8Array, Int32Array, Int32Array, Int32Array, Float64Array, Float64Array, Int8Array]
const UNKNOWN = -1

/** Each distinct media content of a run, numbered from 0. Strings and a Map would take three times the memory. */
export class Contents {
  private hashes = Buffer.alloc(HASH_BYTES << 10)
  private words = new Int32Array(this.hashes.buffer)
  /** Open addressing: a content's number plus one, at the place that its hash gives. */
  private places = new Int32Array(1 << 11)
  private readonly facts = new NumberTable(FIELDS)
  private readonly sought = Buffer.alloc(HASH_BYTES)
  private readonly soughtWords = new Int32Array(this.sought.buffer)

  get count(): number {
    return this.facts.length
  }

  /** The number of a hash in hex, or -1. */
  find(sha256: string): number {
    this.sought.fill(0, this.sought.write(sha256, "hex"))
    return (this.places[this.placeOf(this.soughtWords, 0)] as number) - 1
  }

  /** The number of a hash, whose facts may come later. */
  name(sha256: string): number {
    const known = this.find(sha256)
    if (known >= 0) return known
    if (this.count * HASH_BYTES === this.hashes.length) this.grow()
    this.hashes.set(this.sought, this.count * HASH_BYTES)
    this.places[this.placeOf(this.soughtWords, 0)] = this.count + 1
    return this.facts.add([UNKNOWN])
  }

  add(probed: Probed): number {
    const content = this.name(probed[0])
    for (let field = MIME; field <= CAUTIONS; field++) {
      this.facts.set(content, field, (probed[field + 1] as number | null) ?? UNKNOWN)
    }
    return content
  }

  private placeOf(words: Int32Array, at: number) {
    const mask = this.places.length - 1
    for (let place = (words[at] as number) & mask; ; place = (place + 1) & mask) {
      const held = ((this.places[place] as number) - 1) * HASH_WORDS
      let equal = 0
      while (held >= 0 && equal < HASH_WORDS && this.words[held + equal] === words[at + equal]) equal++
      if (held < 0 || equal === HASH_WORDS) return place
    }
  }

  private grow() {
    const { hashes } = this
    this.hashes = Buffer.alloc(hashes.length * 2)
    this.hashes.set(hashes)
    this.words = new Int32Array(this.hashes.buffer)
    this.places = new Int32Array(this.places.length * 2)
    for (let content = 0; content < this.count; content++) {
      this.places[this.placeOf(this.words, content * HASH_WORDS)] = content + 1
    }
  }

  hashOf(content: number): string {
    return this.hashes.toString("hex", content * HASH_BYTES, (content + 1) * HASH_BYTES)
  }

  mimeOf(content: number): string {
    return MIMES[this.facts.get(content, MIME)] as string
  }

  bytesOf(content: number): number {
    return this.facts.get(content, BYTES)
  }

  pixelsOf(content: number): number {
    return this.facts.get(content, WIDTH) * this.facts.get(content, HEIGHT)
  }

  /** By hash, which does not depend on the order of reading. */
  compare(a: number, b: number): number {
    const from = a * HASH_BYTES
    const to = b * HASH_BYTES
    return this.hashes.compare(this.hashes, to, to + HASH_BYTES, from, from + HASH_BYTES)
  }

  cautionsOf(content: number): number {
    return this.facts.get(content, CAUTIONS)
  }

  pathOf(content: number): string {
    return contentPath({ sha256: this.hashOf(content), mime: this.mimeOf(content) })
  }

  probedOf(content: number): Probed {
    const optional = (field: number) => {
      const value = this.facts.get(content, field)
      return value === UNKNOWN ? null : value
    }
    return [
      this.hashOf(content),
      this.facts.get(content, MIME),
      this.bytesOf(content),
      optional(WIDTH),
      optional(HEIGHT),
      optional(FRAMES),
      optional(FPS),
      this.cautionsOf(content),
    ]
  }
}
