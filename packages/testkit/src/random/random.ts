import { createHash } from "node:crypto"

/** A xorshift sequence that depends only on its label. */
export class Random {
  #state: number

  constructor(label: string) {
    this.#state = createHash("sha256").update(label).digest().readInt32LE() || 1
  }

  /** An integer from `least` to `most`, both included. */
  between(least: number, most: number): number {
    this.#state ^= this.#state << 13
    this.#state ^= this.#state >>> 17
    this.#state ^= this.#state << 5
    return least + Math.floor(((this.#state >>> 0) / 2 ** 32) * (most - least + 1))
  }

  pick<T>(items: readonly T[]): T {
    return itemAt(items, this.between(0, items.length - 1))
  }

  shuffled<T>(items: readonly T[]): T[] {
    return items
      .map((item) => ({ item, rank: this.between(0, 2 ** 30) }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ item }) => item)
  }
}

export function itemAt<T>(items: readonly T[], index: number): T {
  const item = items[index]
  if (item === undefined) throw new RangeError(`no item ${index} among ${items.length}`)
  return item
}
