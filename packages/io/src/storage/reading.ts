import { borrowMemory, returnMemory } from "./spare-memory.ts"
import type { ByteSource } from "./storage.ts"

// A larger chunk would outlive V8's young-generation collections, and then only a full one frees it.
const CHUNK_BYTES = 1 << 18
const OVERRUN_BYTES = 1 << 17

/** The size of read that keeps the cost of a request small beside its bytes. */
export const worthwhileRead = (source: ByteSource, atLeast: number): number => Math.max(atLeast, 4 * source.requestCost)

/** A range as fresh buffers, in order. */
export async function* chunksOf(source: ByteSource, start = 0, end = source.size): AsyncGenerator<Buffer> {
  const step = worthwhileRead(source, CHUNK_BYTES)
  for (let at = start; at < end; ) {
    // A small remainder is not worth a request of its own.
    const length = end - at <= step + source.requestCost ? end - at : step
    yield await source.read(at, length)
    at += length
  }
}

/** The rest of a file, for a reader that will stop soon after `likelyEnd`. */
export async function* chunksPast(source: ByteSource, start: number, likelyEnd: number): AsyncGenerator<Buffer> {
  for (let at = start, margin = OVERRUN_BYTES; at < source.size; margin *= 4) {
    const end = Math.min(source.size, likelyEnd + margin)
    yield* chunksOf(source, at, end)
    at = end
  }
}

/** Serves each of some ranges from one read that it shares with its neighbours. They must be used in about their order. */
export function joinRanges(source: ByteSource, ranges: ReadonlyArray<{ start: number; end: number }>) {
  let spans: { start: number; end: number; bytes?: Promise<Buffer> }[] = []
  const limit = worthwhileRead(source, 0)
  for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = spans.at(-1)
    if (!(start >= 0 && end <= source.size && end - start <= limit)) continue
    if (last && start - last.end <= source.requestCost && end - last.start <= limit) last.end = Math.max(last.end, end)
    else spans.push({ start, end })
  }
  return {
    ...source,
    async read(offset: number, length: number, into?: Buffer) {
      const span = spans.find(({ start, end }) => offset >= start && offset + length <= end)
      if (!span) return source.read(offset, length, into)
      span.bytes ??= source.read(span.start, span.end - span.start)
      return (await span.bytes).subarray(offset - span.start, offset - span.start + length)
    },
    /** Frees what lies wholly before an offset. */
    passed(offset: number) {
      spans = spans.filter(({ end }) => end > offset)
    },
  }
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
    const wanted = Math.max(length, Math.min(this.window, this.end - offset))
    const overlap = this.heldFrom(offset)
    if (overlap?.length) {
      // What the last read brought is not fetched twice.
      const bytes = Buffer.allocUnsafeSlow(wanted)
      const into = bytes.subarray(overlap.copy(bytes))
      const rest = await this.source.read(offset + overlap.length, into.length, into)
      if (rest.buffer !== bytes.buffer) rest.copy(into)
      this.held = bytes
    } else this.held = await this.source.read(offset, wanted)
    this.start = offset
    return this.held.subarray(0, length)
  }

  /** For the caller's own memory. What is as long as a window goes straight there. */
  async fill(offset: number, into: Buffer): Promise<Buffer> {
    const held = into.length < this.window ? await this.read(offset, into.length) : this.heldFrom(offset)
    const rest = into.subarray(held?.copy(into) ?? 0)
    const read = rest.length > 0 ? await this.source.read(offset + into.length - rest.length, rest.length, rest) : rest
    if (read.buffer !== into.buffer) read.copy(rest)
    return into
  }

  private heldFrom(offset: number) {
    return this.peek(offset, Math.max(0, this.start + this.held.length - offset))
  }
}

/** A buffer that is used again and again, since fresh pages cost more than the copy into them. */
export class Scratch {
  private buffer: Buffer | undefined

  /** Valid until the next call. */
  of(length: number): Buffer {
    if (!this.buffer || this.buffer.length < length) {
      this.release()
      this.buffer = Buffer.from(borrowMemory(length).buffer)
    }
    return this.buffer.subarray(0, length)
  }

  /** Leaves the memory to the thread's next unit. */
  release(): void {
    returnMemory(this.buffer ? [this.buffer] : [])
    this.buffer = undefined
  }
}
