import { inflateRawSync } from "node:zlib"
import { crc32 } from "@node-rs/crc32"
import { Damage } from "../errors.ts"
import { LIMITS } from "../limits.ts"
import { type Scratch, worthwhileRead } from "../storage/reading.ts"
import type { ByteSource } from "../storage/storage.ts"
import { ENCRYPTED, type ZipEntry } from "./directory.ts"

const LOCAL_HEADER = 0x04034b50
const HEADER_BYTES = 30
// A local header's extra field can be longer than the directory's. This covers what archivers write.
const EXTRA_FIELD_ALLOWANCE = 256
const STORED = 0
const DEFLATED = 8
// Windows chooses Deflate64 for large archives.
const METHODS: Readonly<Record<number, string>> = { 9: "Deflate64", 12: "bzip2", 14: "LZMA", 93: "zstd", 95: "xz" }
// Small enough to stay in the processor's cache between the read, the checks, the hash and the write.
const RUN_BYTES = 1 << 18

const endOf = (entry: ZipEntry) =>
  entry.offset + HEADER_BYTES + entry.name.length * 3 + EXTRA_FIELD_ALLOWANCE + entry.storedSize

/** Reads entries in place: one positional read for an entry, or for a run of small ones that are wanted in turn. */
export class EntryReader {
  private start = 0
  private held: Buffer = Buffer.alloc(0)

  constructor(
    private readonly source: ByteSource,
    private readonly scratch: Scratch,
  ) {}

  /** An entry's checked bytes, valid until the next call, or `Damage`. `following` are those wanted after it. */
  async read(entry: ZipEntry, following: () => Iterable<ZipEntry> = () => []): Promise<Buffer> {
    refuseUnreadable(entry)
    const { size } = this.source
    if (entry.offset + HEADER_BYTES + entry.storedSize > size) throw misplaced()
    if (entry.offset < this.start || Math.min(size, endOf(entry)) > this.start + this.held.length) {
      const length = Math.min(size, this.runEnd(entry, following())) - entry.offset
      this.held = await this.source.read(entry.offset, length, this.scratch.of(length))
      this.start = entry.offset
    }
    const at = entry.offset - this.start
    if (this.held.readUInt32LE(at) !== LOCAL_HEADER) throw misplaced()
    const data = at + HEADER_BYTES + this.held.readUInt16LE(at + 26) + this.held.readUInt16LE(at + 28)
    if (this.start + data + entry.storedSize > size) throw misplaced()
    const stored =
      data + entry.storedSize <= this.held.length
        ? this.held.subarray(data, data + entry.storedSize)
        : await this.source.read(this.start + data, entry.storedSize)
    return unpack(entry, stored)
  }

  private runEnd(first: ZipEntry, following: Iterable<ZipEntry>) {
    const limit = first.offset + 2 * worthwhileRead(this.source, RUN_BYTES / 2)
    let end = endOf(first)
    for (const entry of following) {
      if (entry.offset < first.offset || entry.offset - end > this.source.requestCost || endOf(entry) > limit) break
      end = Math.max(end, endOf(entry))
    }
    return end
  }
}

const misplaced = () => new Damage("media-corrupt", "is not where its archive's directory says; the archive is damaged")

function refuseUnreadable({ method, size, storedSize }: ZipEntry) {
  if (Math.max(size, storedSize) > LIMITS.mediaBytes) {
    throw new Damage("limit-exceeded", `has ${Math.max(size, storedSize)} bytes; the limit is ${LIMITS.mediaBytes}`)
  }
  if (method === STORED || method === DEFLATED) return
  const how = method === ENCRYPTED ? "is encrypted" : `is compressed with ${METHODS[method] ?? `ZIP method ${method}`}`
  throw new Damage("media-unsupported", `${how}; extract the archive, or zip it again stored or deflated`)
}

function unpack(entry: ZipEntry, stored: Buffer): Buffer {
  let bytes = stored
  try {
    // One chunk of the stated size: no copy to join chunks, and a false size cannot take more memory.
    const bounds = { maxOutputLength: entry.size || 1, chunkSize: entry.size + 64 }
    if (entry.method === DEFLATED) bytes = inflateRawSync(stored, bounds)
  } catch {
    throw new Damage("media-crc", "does not inflate to the size and CRC that its archive states")
  }
  if (bytes.length === entry.size && crc32(bytes) === entry.crc) return bytes
  throw new Damage("media-crc", "fails its CRC check in the archive; download the archive again")
}
