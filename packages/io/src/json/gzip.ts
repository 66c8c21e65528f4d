import { constants, createGunzip, gunzipSync } from "node:zlib"

/** What the start of a gzipped file holds. */
export const unpackStart = (start: Buffer): Buffer => gunzipSync(start, { finishFlush: constants.Z_SYNC_FLUSH })

/** Unpacks a file whose bytes come in order. It tells what came of each, which a stream does not. */
export class Unpacker {
  private readonly stream = createGunzip({ chunkSize: 1 << 18 })
  private failure: Error | undefined
  private hasEnded = false
  private wake = () => {}

  constructor() {
    this.stream.on("readable", () => this.wake())
    this.stream.on("error", (cause) => {
      this.failure = cause
      this.wake()
    })
    // Padding after the last member ends it early.
    this.stream.on("end", () => {
      this.hasEnded = true
      this.wake()
    })
  }

  /** All that can be unpacked once these bytes are known. Without any, the file has ended, and is checked. */
  async *take(packed?: Buffer): AsyncGenerator<Buffer> {
    let isTaken = false
    const taken = () => {
      isTaken = true
      this.wake()
    }
    if (this.hasEnded) return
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
