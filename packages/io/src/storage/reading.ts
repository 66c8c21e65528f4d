import type { ByteSource } from "./storage.ts"

const CHUNK_BYTES = 1 << 20

/** The size of read that keeps the cost of a request small beside its bytes. */
export const worthwhileRead = (source: ByteSource, atLeast: number): number => Math.max(atLeast, 4 * source.requestCost)

/** A range as fresh buffers, in order. */
export async function* chunksOf(source: ByteSource, start = 0, end = source.size): AsyncGenerator<Buffer> {
  const step = worthwhileRead(source, CHUNK_BYTES)
  for (let at = start; at < end; at += step) yield await source.read(at, Math.min(step, end - at))
}

/** Serves small reads that move forward from one larger read. What it returns stays valid. */
export class ReadAhead {
  private start = 0
  private held: Buffer = Buffer.alloc(0)

  constructor(
    private readonly source: ByteSource,
    private readonly window: number,
    private readonly end = source.size,
  ) {}

  /** The bytes, if no read is needed. */
  peek(offset: number, length: number): Buffer | undefined {
    const from = offset - this.start
    return from >= 0 && from + length <= this.held.length ? this.held.subarray(from, from + length) : undefined
  }

  async read(offset: number, length: number): Promise<Buffer> {
    const held = this.peek(offset, length)
    if (held) return held
    this.held = await this.source.read(offset, Math.max(length, Math.min(this.window, this.end - offset)))
    this.start = offset
    return this.held.subarray(0, length)
  }
}

/** A buffer that is used again and again, since fresh pages cost more than the copy into them. */
export class Scratch {
  private buffer = Buffer.alloc(0)

  /** Valid until the next call. */
  of(length: number): Buffer {
    if (this.buffer.length < length) this.buffer = Buffer.allocUnsafeSlow(Math.ceil(length * 1.25))
    return this.buffer.subarray(0, length)
  }
}
