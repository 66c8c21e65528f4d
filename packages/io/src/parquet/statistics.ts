import type { Statistics } from "hyparquet"

/** A longer text is no label, and would only swell the footer. */
export const LONGEST_BOUND_BYTES = 128

/** `Buffer.compare` spends many times as long on checking its arguments. */
function compare(bytes: Uint8Array, one: number, oneEnd: number, other: number, otherEnd: number) {
  for (; one < oneEnd && other < otherEnd; one++, other++) {
    if (bytes[one] !== bytes[other]) return (bytes[one] as number) - (bytes[other] as number)
  }
  return oneEnd - one - (otherEnd - other)
}

/** The least and the greatest text of a column chunk, by which a reader skips row groups. */
export class TextBounds {
  /** The least and the greatest of each page. */
  private extremes: Buffer[] = []
  private hasLongText = false

  /** Takes texts in the PLAIN encoding. Their order is that of their UTF-8, which JavaScript's own is not. */
  add(plain: Uint8Array): void {
    if (this.hasLongText || plain.length === 0) return
    const bytes = Buffer.from(plain.buffer, plain.byteOffset, plain.length)
    const endOf = (start: number) => start + bytes.readUInt32LE(start - 4)
    let least = 4
    let greatest = 4
    for (let start = 4; start <= bytes.length; start = endOf(start) + 4) {
      const end = endOf(start)
      this.hasLongText = end - start > LONGEST_BOUND_BYTES
      if (this.hasLongText) return
      if (compare(bytes, start, end, least, endOf(least)) < 0) least = start
      else if (compare(bytes, start, end, greatest, endOf(greatest)) > 0) greatest = start
    }
    for (const start of [least, greatest]) this.extremes.push(Buffer.from(bytes.subarray(start, endOf(start))))
  }

  /** Empties it. */
  take(): Statistics {
    const sorted = this.hasLongText ? [] : this.extremes.sort(Buffer.compare)
    this.extremes = []
    this.hasLongText = false
    return { min_value: sorted[0], max_value: sorted.at(-1) }
  }
}
