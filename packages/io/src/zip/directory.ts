import { isUtf8 } from "node:buffer"
import yauzl from "yauzl"
import { fileError, reasonOf, unreadable } from "../errors.ts"
import { IMPOSTOR_BYTES, refuseImpostor } from "../records/impostors.ts"
import { ReadAhead, worthwhileRead } from "../storage/reading.ts"
import type { ByteSource } from "../storage/storage.ts"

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

class DirectoryReader extends yauzl.RandomAccessReader {
  private readonly bytes: ReadAhead

  constructor(source: ByteSource) {
    super()
    this.bytes = new ReadAhead(source, worthwhileRead(source, 1 << 20))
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

/** The files that an archive's directory lists, with forward slashes in their names. */
export async function* entriesOf(source: ByteSource): AsyncGenerator<ZipEntry> {
  try {
    // Names are decoded here, since yauzl refuses a whole archive for one odd name. None is used as a path.
    const options = { lazyEntries: true, decodeStrings: false, validateEntrySizes: false }
    const archive = await yauzl.fromRandomAccessReaderPromise(new DirectoryReader(source), source.size, options)
    for await (const entry of archive.eachEntry()) {
      // macOS and Info-ZIP write UTF-8 names without saying so.
      const flags = isUtf8(entry.fileNameRaw) ? UTF8_FLAG : entry.generalPurposeBitFlag
      const name = yauzl.getFileNameLowLevel(flags, entry.fileNameRaw, entry.extraFields, false)
      if (name.endsWith("/")) continue
      yield {
        name,
        offset: entry.relativeOffsetOfLocalHeader,
        storedSize: entry.compressedSize,
        size: entry.uncompressedSize,
        crc: entry.crc32,
        method: entry.isEncrypted() ? ENCRYPTED : entry.compressionMethod,
      }
    }
  } catch (cause) {
    const head = await source.read(0, Math.min(source.size, IMPOSTOR_BYTES))
    if (head.toString("latin1", 0, 2) !== "PK") refuseImpostor(source.name, head)
    if (reasonOf(cause).includes("multi-disk")) {
      throw fileError(source.name, "is one part of a split archive. Join the parts with `zip -s 0`, or extract them.")
    }
    throw unreadable(source.name, "a ZIP archive", cause)
  }
}
