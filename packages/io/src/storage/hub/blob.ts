import { createHash } from "node:crypto"
import { Readable } from "node:stream"
import { chunksOf } from "../reading.ts"
import type { ByteSource } from "../storage.ts"

export interface Outgoing {
  readonly path: string
  readonly bytes: number
  readonly sha256: string
  open(): Promise<ByteSource>
  /** What to throw if its content has another hash. */
  mismatch(): Error
}

/** A file of any storage as the Hub's library wants it. It is read anew for each use, and checked when read whole. */
export class StoredBlob extends Blob {
  constructor(
    private readonly file: Outgoing,
    private readonly start = 0,
    private readonly end = file.bytes,
  ) {
    super([])
    Object.defineProperty(this, "size", { value: end - start })
  }

  async *chunks(): AsyncGenerator<Buffer> {
    const { file, start, end } = this
    const hash = this.size === file.bytes ? createHash("sha256") : undefined
    const source = await file.open()
    try {
      if (source.size !== file.bytes) throw file.mismatch()
      for await (const chunk of chunksOf(source, start, end)) {
        hash?.update(chunk)
        yield chunk
      }
    } finally {
      await source.close()
    }
    if (hash && hash.digest("hex") !== file.sha256) throw file.mismatch()
  }

  override slice(start = 0, end = this.size): StoredBlob {
    return new StoredBlob(this.file, this.start + start, this.start + Math.min(end, this.size))
  }

  override stream() {
    return Readable.toWeb(Readable.from(this.chunks(), { objectMode: false })) as ReturnType<Blob["stream"]>
  }

  override async arrayBuffer() {
    const bytes = new Uint8Array(this.size)
    let filled = 0
    for await (const chunk of this.chunks()) filled += chunk.copy(bytes, filled)
    return bytes.buffer
  }
}
