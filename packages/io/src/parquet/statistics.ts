import type { Statistics } from "hyparquet"

/** A longer text is no label, and would only swell the footer. */
export const LONGEST_BOUND_BYTES = 128

/** The least and the greatest text of a column chunk, by which a reader skips row groups. */
export class TextBounds {
  private least: Buffer | undefined
  private greatest: Buffer | undefined
  private hasLongText = false

  /** Takes texts in the PLAIN encoding. Their order is that of their UTF-8, which JavaScript's own is not. */
  add(plain: Uint8Array): void {
    const bytes = Buffer.from(plain.buffer, plain.byteOffset, plain.length)
    for (let start = 4, end = 0; start <= bytes.length && !this.hasLongText; start = end + 4) {
      end = start + bytes.readUInt32LE(end)
      if (end - start > LONGEST_BOUND_BYTES) this.hasLongText = true
      else {
        if (!this.least || this.least.compare(bytes, start, end) > 0)
          this.least = Buffer.from(bytes.subarray(start, end))
        if (!this.greatest || this.greatest.compare(bytes, start, end) < 0)
          this.greatest = Buffer.from(bytes.subarray(start, end))
      }
    }
  }

  /** Empties it. */
  take(): Statistics {
    const bounds = this.hasLongText ? {} : { min_value: this.least, max_value: this.greatest }
    this.least = this.greatest = undefined
    this.hasLongText = false
    return bounds
  }
}
