import { brotliDecompressSync, gunzipSync } from "node:zlib"
import type { CompressionCodec, Compressors } from "hyparquet"

type Decompress = (input: Uint8Array, length: number) => Uint8Array

const CODECS: Partial<Record<CompressionCodec, () => Promise<Decompress>>> = {
  async SNAPPY() {
    const { uncompressSync } = await import("snappy")
    return (input) => uncompressSync(input) as Buffer
  },
  async ZSTD() {
    const zstd = await import("@bokuweb/zstd-wasm")
    await zstd.init()
    return (input, length) => zstd.decompress(input, { defaultHeapSize: length })
  },
  GZIP: async () => (input, length) => gunzipSync(input, { maxOutputLength: length || 1 }),
  BROTLI: async () => (input, length) => brotliDecompressSync(input, { maxOutputLength: length || 1 }),
  LZ4: async () => (await import("hyparquet-compressors")).decompressLz4,
  LZ4_RAW: async () => (await import("hyparquet-compressors")).decompressLz4Raw,
}

// Each is loaded once for a thread: after a second `init`, zstd-wasm gives garbage without an error.
const loaded = new Map<CompressionCodec, Promise<Decompress> | undefined>()

export async function decompressorFor(codec: CompressionCodec): Promise<Compressors> {
  if (!loaded.has(codec)) loaded.set(codec, CODECS[codec]?.())
  const decompress = await loaded.get(codec)
  return decompress ? { [codec]: decompress } : {}
}
