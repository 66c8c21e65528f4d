import type { ByteWriter } from "hyparquet-writer"
import { writeRleBitPackedHybrid } from "hyparquet-writer/src/encoding.js"

export const bitsOf = (largest: number): number => 32 - Math.clz32(largest)

/** A page's levels or dictionary indexes. Their memory is used again, so they give the collector no work. */
export class SmallNumbers {
  private numbers = new Int32Array(64)
  length = 0

  push(number: number): void {
    if (this.length === this.numbers.length) {
      const { numbers } = this
      this.numbers = new Int32Array(2 * numbers.length)
      this.numbers.set(numbers)
    }
    this.numbers[this.length++] = number
  }

  /** Empties it, and gives the number of bytes written. */
  drainInto(bytes: ByteWriter, largest: number): number {
    const numbers = this.numbers.subarray(0, this.length)
    this.length = 0
    return writeRleBitPackedHybrid(bytes, numbers, bitsOf(largest))
  }
}
