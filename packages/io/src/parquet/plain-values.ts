import type { LeafType } from "../tables/columns.ts"

// Values of one type in Parquet's PLAIN encoding.

const FIRST_BYTES = 1 << 12
// A buffer that a huge value has grown is not worth keeping.
const KEPT_BYTES = 4 << 20
// Room for the longest UTF-8 that a text could be is taken only while that is cheap.
const MEASURED_CHARACTERS = 1 << 20

export interface Values {
  readonly bytes: number
  add(value: unknown): void
  /** Empties it. The pieces are valid until the next `add`. */
  take(): Uint8Array[]
}

export const plainValues = (type: LeafType): Values => (type === "binary" ? new Blobs() : new PackedValues(type))

/** A row can hold a hundred megabytes of frames, so they are not copied. */
class Blobs implements Values {
  private readonly pieces: Uint8Array[] = []
  bytes = 0

  add(value: unknown): void {
    if (!(value instanceof Uint8Array)) throw new TypeError(`a binary column was given a ${typeof value}`)
    const length = Buffer.alloc(4)
    this.bytes += length.writeUInt32LE(value.length) + value.length
    this.pieces.push(length, value)
  }

  take() {
    this.bytes = 0
    return this.pieces.splice(0)
  }
}

/** Text goes straight into the buffer. */
class PackedValues implements Values {
  private buffer = Buffer.allocUnsafeSlow(FIRST_BYTES)
  private bits = 0
  bytes = 0

  constructor(private readonly type: Exclude<LeafType, "binary">) {}

  add(value: unknown): void {
    switch (this.type) {
      case "string":
      case "json":
        this.addText(value as string)
        return
      case "int64":
        // Making a bigint and writing it takes many times as long.
        if (typeof value === "number" && value === value >>> 0) {
          this.room(8).writeUInt32LE(value, this.bytes)
          this.bytes = this.buffer.writeUInt32LE(0, this.bytes + 4)
        } else this.bytes = this.room(8).writeBigInt64LE(BigInt(value as number), this.bytes)
        return
      case "float64":
        if (typeof value !== "number") throw new TypeError(`a float64 column was given a ${typeof value}`)
        this.bytes = this.room(8).writeDoubleLE(value, this.bytes)
        return
      case "bool":
        if (typeof value !== "boolean") throw new TypeError(`a bool column was given a ${typeof value}`)
        if (this.bits % 8 === 0) this.bytes = this.room(1).writeUInt8(0, this.bytes)
        ;(this.buffer[this.bytes - 1] as number) |= Number(value) << (this.bits++ % 8)
    }
  }

  private addText(text: string) {
    const atMost = text.length > MEASURED_CHARACTERS ? Buffer.byteLength(text) : text.length * 3
    const length = this.room(4 + atMost).write(text, this.bytes + 4)
    this.bytes = this.buffer.writeUInt32LE(length, this.bytes) + length
  }

  private room(more: number) {
    if (this.bytes + more > this.buffer.length) {
      const larger = Buffer.allocUnsafeSlow(Math.max(this.buffer.length * 2, this.bytes + more))
      this.buffer.copy(larger, 0, 0, this.bytes)
      this.buffer = larger
    }
    return this.buffer
  }

  take() {
    const taken = this.buffer.subarray(0, this.bytes)
    if (this.buffer.length > KEPT_BYTES) this.buffer = Buffer.allocUnsafeSlow(FIRST_BYTES)
    this.bytes = this.bits = 0
    return [taken]
  }
}
