import { isUtf8 } from "node:buffer"
import yauzl from "yauzl"
import { fileError, reasonOf, unreadable } from "../errors.ts"
import { IMPOSTOR_BYTES, refuseImpostor } from "../records/impostors.ts"
import { ReadAhead, worthwhileRead } from "../storage/reading.ts"
import type { ByteSource } from "../storage/storage.ts"
import {
  type DirectoryPlace,
  END_RECORD,
  END_RECORD_BYTES,
  joinedArchives,
  placeOfDirectory,
  refuseLostEntries,
  ZIP64_END_RECORD,
} from "./end-record.ts"
import { WrappedOffsets } from "./wrapped-offsets.ts"

export interface ZipEntry {
  readonly name: string
  /** Of the local header. */
  readonly offset: number
  readonly storedSize: number
  readonly size: number
  readonly crc: number
  /** ZIP's method number, or `ENCRYPTED`. */
  readonly method: number
}

export const ENCRYPTED = -1
const UTF8_FLAG = 0x800
const DIRECTORY_ENTRY = 0x02014b50
const DIGITAL_SIGNATURE = 0x05054b50

class DirectoryReader extends yauzl.RandomAccessReader {
  constructor(private readonly bytes: ReadAhead) {
    super()
  }

  override read(into: Buffer, offset: number, length: number, position: number, done: (error: Error | null) => void) {
    const held = this.bytes.peek(position, length)
    // yauzl asks twice for each entry, and two promises would cost more than parsing it.
    if (held) {
      into.set(held, offset)
      return done(null)
    }
    this.bytes
      .read(position, length)
      .then((bytes) => void bytes.copy(into, offset))
      .then(() => done(null))
      .catch(done)
  }
}

/** Whether the directory goes on at `at`, where four bytes read as `signature`. Throws if it breaks off there. */
function hasEntryAt(at: number, signature: number, { start, size, limit }: DirectoryPlace): boolean {
  if (at === limit) return false
  if (at > limit) throw new Error("its directory runs past its end")
  if (signature === DIRECTORY_ENTRY) return true
  if (signature === END_RECORD || signature === ZIP64_END_RECORD) throw joinedArchives()
  if (at >= start + size || signature === DIGITAL_SIGNATURE) return false
  throw new Error(`its directory breaks off at byte ${at}`)
}

/** The files that an archive's directory lists, with forward slashes in their names. */
export async function* entriesOf(source: ByteSource): AsyncGenerator<ZipEntry> {
  try {
    // Names are decoded here, since yauzl refuses a whole archive for one odd name. None is used as a path.
    const options = { lazyEntries: true, decodeStrings: false, validateEntrySizes: false }
    const bytes = new ReadAhead(source, worthwhileRead(source, 1 << 20))
    const archive = await yauzl.fromRandomAccessReaderPromise(new DirectoryReader(bytes), source.size, options)
    const place = await placeOfDirectory(bytes, source.size - END_RECORD_BYTES - archive.comment.length)
    const wrapped = place.hasWrappedOffsets ? new WrappedOffsets(place.start) : undefined
    // yauzl trusts the stated count and offset, and either may have overflowed.
    const cursor: { readEntryCursor: number } = Object.assign(archive, {
      readEntryCursor: place.start,
      entryCount: Infinity,
    })
    const entries = archive.eachEntry()
    for (;;) {
      const at = cursor.readEntryCursor
      if (!hasEntryAt(at, (bytes.peek(at, 4) ?? (await bytes.read(at, 4))).readUInt32LE(), place)) break
      const entry: yauzl.Entry = (await entries.next()).value
      const stated = entry.relativeOffsetOfLocalHeader
      const offset = wrapped?.next(stated, entry.compressedSize) ?? stated
      // macOS and Info-ZIP write UTF-8 names without saying so.
      const flags = isUtf8(entry.fileNameRaw) ? UTF8_FLAG : entry.generalPurposeBitFlag
      const name = yauzl.getFileNameLowLevel(flags, entry.fileNameRaw, entry.extraFields, false)
      if (name.endsWith("/")) continue
      yield {
        name,
        offset,
        storedSize: entry.compressedSize,
        size: entry.uncompressedSize,
        crc: entry.crc32,
        method: entry.isEncrypted() ? ENCRYPTED : entry.compressionMethod,
      }
    }
    refuseLostEntries(place, archive.entriesRead)
    wrapped?.end()
  } catch (cause) {
    const head = await source.read(0, Math.min(source.size, IMPOSTOR_BYTES))
    if (head.toString("latin1", 0, 2) !== "PK") refuseImpostor(source.name, head)
    if (reasonOf(cause).includes("multi-disk")) {
      throw fileError(source.name, "is one part of a split archive. Join the parts with `zip -s 0`, or extract them.")
    }
    throw unreadable(source.name, "a ZIP archive", cause)
  }
}
