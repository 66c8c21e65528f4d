import { createHash } from "node:crypto"
import { chunksOf, worthwhileRead } from "./reading.ts"
import type { ByteSource } from "./storage.ts"

// A reader goes back and forth within one of our row groups, and these cover that.
const AHEAD_BYTES = 16 << 20
const BEHIND_BYTES = 32 << 20

/** Hashes a file from the bytes that a reader fetches anyway. The reads must come one by one, and in about their order. */
export function hashing(source: ByteSource): ByteSource & { digest(): Promise<string> } {
  const hash = createHash("sha256")
  let held: { readonly start: number; readonly bytes: Buffer }[] = []
  let hashed = 0

  async function hashUpTo(end: number) {
    const bytes = await source.read(hashed, Math.min(source.size - hashed, worthwhileRead(source, end - hashed)))
    held = [
      ...held.filter((piece) => piece.start + piece.bytes.length > hashed - BEHIND_BYTES),
      { start: hashed, bytes },
    ]
    hash.update(bytes)
    hashed += bytes.length
  }

  return {
    ...source,
    async read(offset, length, into) {
      const end = offset + length
      const isNear = offset >= (held[0]?.start ?? 0) && offset <= hashed + AHEAD_BYTES
      if (!(isNear && length >= 0 && end <= source.size)) return source.read(offset, length, into)
      const earlier = held
      if (end > hashed) await hashUpTo(end)
      const bytes = into && into.length >= length ? into.subarray(0, length) : Buffer.allocUnsafeSlow(length)
      for (const { start, bytes: piece } of new Set([...earlier, ...held])) {
        if (start < end && start + piece.length > offset)
          piece.copy(bytes, Math.max(0, start - offset), Math.max(0, offset - start))
      }
      return bytes
    },
    /** Fetches what the reader left out at the end. */
    async digest() {
      for await (const chunk of chunksOf(source, hashed)) hash.update(chunk)
      return hash.digest("hex")
    },
  }
}
