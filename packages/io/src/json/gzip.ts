import { constants, createGunzip, gunzipSync } from "node:zlib"
import { chunksOf } from "../storage/reading.ts"
import type { ByteSource } from "../storage/storage.ts"

export const isGzip = (head: Buffer): boolean => head[0] === 0x1f && head[1] === 0x8b

/** What the start of a gzipped file holds, up to any padding. */
export const unpackStart = (start: Buffer): Buffer => gunzipSync(start, { finishFlush: constants.Z_SYNC_FLUSH })

/** Unpacks members that follow one another with no gap. It tells what came of each write, which a stream does not. */
class Members {
  private hasEnded = false
  private readonly stream = createGunzip({ chunkSize: 1 << 18 })
  private failure: Error | undefined
  private given = 0
  private wake = () => {}

  constructor() {
    this.stream.on("readable", () => this.wake())
    this.stream.on("error", (cause) => {
      this.failure = cause
      this.wake()
    })
    this.stream.on("end", () => {
      this.hasEnded = true
      this.wake()
    })
  }

  /** The bytes that were given and not read, since zlib takes a zero after a member for the end of the file. */
  get unused(): number {
    return this.given - this.stream.bytesWritten
  }

  async *take(packed?: Buffer): AsyncGenerator<Buffer> {
    let isTaken = false
    const taken = () => {
      isTaken = true
      this.wake()
    }
    this.given += packed?.length ?? 0
    if (packed) this.stream.write(packed, taken)
    else this.stream.end()
    for (;;) {
      const chunk: Buffer | null = this.stream.read()
      if (chunk) yield chunk
      else if (this.failure ?? this.stream.errored) throw this.failure ?? this.stream.errored
      else if (isTaken || this.hasEnded) return
      else await new Promise<void>((resolve) => (this.wake = resolve))
    }
  }

  close(): void {
    this.stream.destroy()
  }
}

/** Unpacks a file whose bytes come in order. Zeros may pad any member, as tapes and some loggers leave them. */
export class Unpacker {
  /** Undefined within padding. */
  private members: Members | undefined = new Members()

  /** All that can be unpacked once these bytes are known. Without any, the file has ended, and is checked. */
  async *take(packed?: Buffer): AsyncGenerator<Buffer> {
    if (!packed) return yield* this.members?.take() ?? []
    let rest = packed
    while (rest.length > 0) {
      if (!this.members) {
        const start = rest.findIndex((byte) => byte !== 0)
        if (start === -1) return
        rest = rest.subarray(start)
        this.members = new Members()
      }
      yield* this.members.take(rest)
      const { unused } = this.members
      if (unused === 0) return
      rest = rest.subarray(rest.length - unused)
      this.close()
    }
  }

  close(): void {
    this.members?.close()
    this.members = undefined
  }
}

/** What a file holds, whether it is gzipped or not. */
export async function* unpackedChunks(source: ByteSource): AsyncGenerator<Buffer> {
  let unpacker: Unpacker | undefined
  let isFirst = true
  try {
    for await (const chunk of chunksOf(source)) {
      if (isFirst && isGzip(chunk)) unpacker = new Unpacker()
      isFirst = false
      yield* unpacker?.take(chunk) ?? [chunk]
    }
    yield* unpacker?.take() ?? []
  } finally {
    unpacker?.close()
  }
}
