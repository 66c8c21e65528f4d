import { pipeline, Readable } from "node:stream"
import { createGunzip } from "node:zlib"
import { unreadable } from "../errors.ts"
import { type Container, type RecordBatch, type Slice, wholeFile } from "../records/container.ts"
import { chunksOf, chunksPast } from "../storage/reading.ts"
import type { ByteSource } from "../storage/storage.ts"
import { splitLines, splitValues } from "./split.ts"

const SLICE_BYTES = 8 << 20

export const jsonLines: Container = {
  async slices({ size }) {
    const slices: Slice[] = []
    for (let start = 0; start < size; start += SLICE_BYTES) {
      const end = Math.min(size, start + SLICE_BYTES)
      slices.push({ start, end, bytes: end - start })
    }
    return slices
  },
  async *read(source, { start, end }) {
    const from = Math.max(0, start - 1)
    try {
      yield* splitLines(chunksPast(source, from, end), end - from, start > 0)
    } catch (cause) {
      throw unreadable(source.name, "JSONL", cause)
    }
  },
}

const unpacked = (source: ByteSource): AsyncIterable<Buffer> =>
  pipeline(Readable.from(chunksOf(source), { objectMode: false }), createGunzip({ chunkSize: 1 << 20 }), () => {})

const whole = (format: string, split: (source: ByteSource) => AsyncIterable<RecordBatch>): Container => ({
  slices: wholeFile,
  async *read(source) {
    try {
      yield* split(source)
    } catch (cause) {
      throw unreadable(source.name, format, cause)
    }
  },
})

export const jsonValues = whole("JSON", (source) => splitValues(chunksOf(source)))
export const packedJsonLines = whole("gzipped JSONL", (source) => splitLines(unpacked(source)))
export const packedJsonValues = whole("gzipped JSON", (source) => splitValues(unpacked(source)))
