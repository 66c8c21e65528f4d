import { rankOfText } from "@trajmill/engine/cut"

/** Finds media ids by a text that `keyOf` gives for each, and so keeps no text of its own. */
export class PathIndex {
  /** Open addressing: a key's hash, then its media id plus one. */
  private places = new Uint32Array(2 << 10)
  private count = 0

  constructor(private readonly keyOf: (mediaId: number) => string) {}

  /** A caller that has the key's `hash` already can give it. */
  get(key: string, hash?: number): number | undefined {
    if (this.count === 0) return undefined
    const held = this.places[this.placeOf(hash ?? rankOfText(key), key) + 1] as number
    return held === 0 ? undefined : held - 1
  }

  /** Gives the media id that has the key: this one, unless an earlier one had it. */
  add(key: string, mediaId: number, hash: number = rankOfText(key)): number {
    const place = this.placeOf(hash, key)
    if (this.places[place + 1] !== 0) return (this.places[place + 1] as number) - 1
    this.places[place] = hash
    this.places[place + 1] = mediaId + 1
    if (++this.count * 3 > this.places.length) this.grow()
    return mediaId
  }

  /** Without a key, the first free place. */
  private placeOf(hash: number, key?: string) {
    const mask = this.places.length - 2
    for (let place = (hash << 1) & mask; ; place = (place + 2) & mask) {
      const held = this.places[place + 1] as number
      if (held === 0 || (key !== undefined && this.places[place] === hash && this.keyOf(held - 1) === key)) return place
    }
  }

  private grow() {
    const old = this.places
    this.places = new Uint32Array(2 * old.length)
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue
      const place = this.placeOf(old[from] as number)
      this.places[place] = old[from] as number
      this.places[place + 1] = old[from + 1] as number
    }
  }

  /** In no useful order. */
  *keys(): Generator<string> {
    for (let at = 1; at < this.places.length; at += 2) {
      if (this.places[at] !== 0) yield this.keyOf((this.places[at] as number) - 1)
    }
  }
}
