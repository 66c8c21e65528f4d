import type { CatalogEntry } from "./entry.ts"

/** A few whole numbers for each row of an export, at four bytes each. A copy has those of its original. */
export class RowNumbers {
  private numbers = new Uint32Array(0)

  constructor(private readonly width: number) {}

  set({ number }: CatalogEntry, values: ReadonlyArray<number>): void {
    const start = number * this.width
    if (start >= this.numbers.length) {
      const grown = new Uint32Array(2 * (start + this.width))
      grown.set(this.numbers)
      this.numbers = grown
    }
    this.numbers.set(values, start)
  }

  get({ number }: CatalogEntry, field = 0): number {
    return this.numbers[number * this.width + field] ?? 0
  }
}
