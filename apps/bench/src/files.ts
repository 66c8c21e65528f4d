import { closeSync, openSync, readdirSync, readSync } from "node:fs"
import { join } from "node:path"

export const filesUnder = (folder: string): string[] =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesUnder(join(folder, entry.name)) : [join(folder, entry.name)],
  )

const block = Buffer.allocUnsafeSlow(1 << 20)

/** Yields a range of a file. Each block is valid only until the next is asked for. */
export function* blocksOf(path: string, start = 0, end = Number.POSITIVE_INFINITY): Iterable<Buffer> {
  const file = openSync(path, "r")
  try {
    for (let at = start; at < end; ) {
      const length = readSync(file, block, 0, Math.min(block.length, end - at), at)
      if (length === 0) return
      yield block.subarray(0, length)
      at += length
    }
  } finally {
    closeSync(file)
  }
}
