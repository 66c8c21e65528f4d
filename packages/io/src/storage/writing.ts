import { createHash } from "node:crypto"
import { chunksOf } from "./reading.ts"
import type { ByteSink, ByteSource, Storage } from "./storage.ts"

const BUFFER_BYTES = 1 << 20

export interface WrittenFile {
  readonly bytes: number
  readonly sha256: string
}

/** Joins small writes into large ones, and counts and hashes what passes. */
export class MeasuredSink implements ByteSink {
  private readonly hash = createHash("sha256")
  private readonly buffer = Buffer.allocUnsafeSlow(BUFFER_BYTES)
  private filled = 0
  bytes = 0

  constructor(private readonly sink: ByteSink) {}

  async write(content: Uint8Array | string) {
    // No UTF-16 unit takes more than three bytes.
    const atMost = typeof content === "string" ? content.length * 3 : content.length
    if (this.filled + atMost > BUFFER_BYTES) await this.drain()
    if (atMost > BUFFER_BYTES) {
      const bytes = typeof content === "string" ? Buffer.from(content) : content
      this.bytes += bytes.length
      return this.pass(bytes)
    }
    let length = content.length
    if (typeof content === "string") length = this.buffer.write(content, this.filled)
    else this.buffer.set(content, this.filled)
    this.filled += length
    this.bytes += length
  }

  private pass(bytes: Uint8Array) {
    this.hash.update(bytes)
    return this.sink.write(bytes)
  }

  private async drain() {
    if (this.filled > 0) await this.pass(this.buffer.subarray(0, this.filled))
    this.filled = 0
  }

  async finish() {
    await this.drain()
    await this.sink.finish()
  }

  abort() {
    return this.sink.abort()
  }

  /** Call once, after `finish`. */
  measure(): WrittenFile {
    return { bytes: this.bytes, sha256: this.hash.digest("hex") }
  }
}

export async function writeMeasured(
  storage: Storage,
  path: string,
  write: (sink: MeasuredSink) => Promise<void>,
): Promise<WrittenFile> {
  const sink = new MeasuredSink(await storage.create(path))
  try {
    await write(sink)
    await sink.finish()
    return sink.measure()
  } finally {
    await sink.abort()
  }
}

export async function copyRange(source: ByteSource, sink: MeasuredSink, start = 0, end = source.size): Promise<void> {
  for await (const chunk of chunksOf(source, start, end)) await sink.write(chunk)
}
