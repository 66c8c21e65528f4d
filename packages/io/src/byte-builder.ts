// Below this, a loop is faster than a call into Node.
const SHORT_CHARACTERS = 48
const HEX = Buffer.from("0123456789abcdef")

/** Builds text as UTF-8, for what runs for every row. Joining strings and then encoding them takes thrice as long. */
export class ByteBuilder {
  private buffer = Buffer.allocUnsafeSlow(1 << 12)
  length = 0

  private room(more: number) {
    if (this.length + more > this.buffer.length) {
      const larger = Buffer.allocUnsafeSlow(Math.max(2 * this.buffer.length, this.length + more))
      this.buffer.copy(larger, 0, 0, this.length)
      this.buffer = larger
    }
    return this.buffer
  }

  text(text: string): this {
    const count = text.length
    const start = this.length
    // No UTF-16 unit takes more than three bytes.
    const buffer = this.room(3 * count)
    let at = 0
    for (const end = count < SHORT_CHARACTERS ? count : 0; at < end; at++) {
      const unit = text.charCodeAt(at)
      if (unit >= 0x80) break
      buffer[start + at] = unit
    }
    this.length += at === count ? count : buffer.write(text, start)
    return this
  }

  /** A whole number from 0, or null, as JSON. */
  count(count: number | null): this {
    if (count === null) return this.text("null")
    let digits = 1
    for (let limit = 10; limit <= count; limit *= 10) digits++
    const buffer = this.room(digits)
    this.length += digits
    for (let at = this.length - 1, left = count; digits-- > 0; at--, left = Math.floor(left / 10))
      buffer[at] = 0x30 + (left % 10)
    return this
  }

  /** Not text: a whole number below 2³², in seven bits a byte, with the high bit set in all but the last. */
  varint(number: number): this {
    const buffer = this.room(5)
    let left = number
    for (; left >= 0x80; left >>>= 7) buffer[this.length++] = (left & 0x7f) | 0x80
    buffer[this.length++] = left
    return this
  }

  /** Not text: the low 32 bits of a number, little-endian. */
  word(number: number): this {
    this.length = this.room(4).writeUInt32LE(number >>> 0, this.length)
    return this
  }

  bytes(bytes: Uint8Array): this {
    this.room(bytes.length).set(bytes, this.length)
    this.length += bytes.length
    return this
  }

  hex(bytes: Uint8Array, start: number, end: number): this {
    const buffer = this.room(2 * (end - start))
    for (let at = start; at < end; at++) {
      buffer[this.length++] = HEX[(bytes[at] as number) >> 4] as number
      buffer[this.length++] = HEX[(bytes[at] as number) & 15] as number
    }
    return this
  }

  /** Valid until more is added. */
  since(start: number): Buffer {
    return this.buffer.subarray(start, this.length)
  }

  /** Empties it. The bytes are valid until more is added. */
  take(): Buffer {
    const bytes = this.since(0)
    this.length = 0
    return bytes
  }
}
