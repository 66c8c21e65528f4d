import { brotliDecompressSync, gunzipSync } from "node:zlib"
import type { CompressionCodec, Compressors } from "hyparquet"
import { inflateLz4Block } from "../compression/lz4.ts"
import { loadZstd } from "../compression/zstd.ts"
import { Refusal } from "../errors.ts"

type Decompress = (input: Uint8Array, length: number) => Uint8Array

/** The varint that a Snappy block starts with, which the library would allocate unchecked. */
function statedLength(block: Uint8Array) {
  let length = 0
  for (const [at, byte] of block.subarray(0, 5).entries()) {
    length += (byte & 0x7f) * 128 ** at
    if (byte < 0x80) break
  }
  return length
}

const CODECS: Partial<Record<CompressionCodec, () => Promise<Decompress>>> = {
  UNCOMPRESSED: async () => (input) => input,
  async SNAPPY() {
    const { uncompressSync } = await import("snappy")
    return (input, length) => {
      if (statedLength(input) !== length) throw new Error("a page is not as long as its header says")
      // Memory that the library keeps for a result is freed only when the thread next waits, which is after its unit.
      return uncompressSync(input, { copyOutputData: true }) as Buffer
    }
  },
  ZSTD: loadZstd,
  GZIP: async () => (input, length) => gunzipSync(input, { maxOutputLength: length || 1 }),
  BROTLI: async () => (input, length) => brotliDecompressSync(input, { maxOutputLength: length || 1 }),
  LZ4: async () => (await import("hyparquet-compressors")).decompressLz4,
  LZ4_RAW: async () => inflateLz4Block,
}

const loaded = new Map<CompressionCodec, Promise<Decompress> | undefined>()

export async function decompressorFor(codec: CompressionCodec): Promise<Compressors> {
  if (!loaded.has(codec)) loaded.set(codec, CODECS[codec]?.())
  const decompress = await loaded.get(codec)
  if (decompress) return { [codec]: decompress }
  throw new Refusal(`is compressed with ${codec ?? "an unknown codec"}, which is not read. Write it again with zstd.`)
}
