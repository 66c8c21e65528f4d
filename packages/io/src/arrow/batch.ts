import type { Data, DataType } from "apache-arrow"
import type { RecordBatch } from "apache-arrow/ipc/metadata/message"
import { inflateLz4Frame } from "../compression/lz4.ts"
import { loadZstd } from "../compression/zstd.ts"
import { arrow, CompressedVectorLoader } from "./library.ts"
import { refuseLargeBatch } from "./messages.ts"

const NOT_COMPRESSED = -1

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0)

/** `subarray` alone would clip a range that is out of bounds. */
export function within(bytes: Uint8Array, start: number, end: number): Buffer {
  if (!(start >= 0 && start <= end && end <= bytes.length)) throw new RangeError("a value lies outside its buffer")
  return Buffer.from(bytes.buffer, bytes.byteOffset + start, end - start)
}

/** The library would inflate each buffer without regard to its size. */
async function buffersOf({ buffers, compression }: RecordBatch, body: Buffer): Promise<Uint8Array[]> {
  const stored = buffers.map(({ offset, length }) => within(body, offset, offset + length))
  const lengths = stored.map((bytes) => (compression && bytes.length ? Number(bytes.readBigInt64LE(0)) : bytes.length))
  refuseLargeBatch(sum(lengths.map((length, at) => (length < 0 ? (stored[at] as Buffer).length : length))))
  if (!compression) return stored
  const inflate = compression.type === arrow.CompressionType.ZSTD ? await loadZstd() : inflateLz4Frame
  return stored.map((bytes, at) => {
    const length = lengths[at] as number
    if (length === NOT_COMPRESSED) return bytes.subarray(8)
    const inflated = length <= 0 ? Buffer.alloc(0) : inflate(bytes.subarray(8), length)
    if (inflated.length !== length) throw new Error("a buffer is not as long as its batch says")
    return inflated
  })
}

/** A batch's columns. The library lays them out, and checks none of their offsets. */
export async function loadColumns(header: RecordBatch, body: Buffer, types: DataType[]): Promise<Data[]> {
  const { nodes, buffers, variadicBufferCounts: counts } = header
  if (sum(counts.map(Math.abs)) > buffers.length) throw new Error("a batch lacks a buffer")
  // A typed array must start at a multiple of its width.
  const aligned = (await buffersOf(header, body)).map((bytes) => (bytes.byteOffset % 8 ? new Uint8Array(bytes) : bytes))
  const loader = new CompressedVectorLoader(aligned, nodes, buffers, new Map(), arrow.MetadataVersion.V5, counts)
  return loader.visitMany(types)
}
