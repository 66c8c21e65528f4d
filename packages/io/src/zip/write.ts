import { crc32 } from "node:zlib"
import type { MeasuredSink } from "../storage/writing.ts"

// Within these an archive needs no ZIP64, so every unzip program reads it.
export const ARCHIVE_BYTES = 2_000_000_000
export const ARCHIVE_ENTRIES = 65_000

/** What an entry adds to an archive. */
export const archivedSize = (name: string, size: number): number => 76 + 2 * Buffer.byteLength(name) + size
export const ARCHIVE_OVERHEAD = 22

const FIRST_OF_1980 = 0x21
const UTF8_FLAG = 0x800
const MADE_ON_UNIX = 0x314
const READABLE_FILE = 0o100644

/** Writes stored entries with no clock in them, so the same content gives the same archive. */
export class ZipWriter {
  private readonly directory: Buffer[] = []

  constructor(private readonly sink: MeasuredSink) {}

  /** Returns where the content starts. */
  async add(name: string, content: Uint8Array): Promise<number> {
    const encodedName = Buffer.from(name)
    const local = Buffer.alloc(30)
    local.writeUInt32LE(0x04034b50, 0)
    local.writeUInt16LE(20, 4)
    local.writeUInt16LE(UTF8_FLAG, 6)
    local.writeUInt16LE(FIRST_OF_1980, 12)
    local.writeUInt32LE(crc32(content), 14)
    local.writeUInt32LE(content.length, 18)
    local.writeUInt32LE(content.length, 22)
    local.writeUInt16LE(encodedName.length, 26)

    const listed = Buffer.concat([Buffer.alloc(46), encodedName])
    listed.writeUInt32LE(0x02014b50, 0)
    listed.writeUInt16LE(MADE_ON_UNIX, 4)
    local.copy(listed, 6, 4)
    listed.writeUInt16LE(READABLE_FILE, 40)
    listed.writeUInt32LE(this.sink.bytes, 42)
    this.directory.push(listed)

    await this.sink.write(Buffer.concat([local, encodedName]))
    const start = this.sink.bytes
    await this.sink.write(content)
    return start
  }

  async end(): Promise<void> {
    const directory = Buffer.concat(this.directory)
    const end = Buffer.alloc(ARCHIVE_OVERHEAD)
    end.writeUInt32LE(0x06054b50, 0)
    end.writeUInt16LE(this.directory.length, 8)
    end.writeUInt16LE(this.directory.length, 10)
    end.writeUInt32LE(directory.length, 12)
    end.writeUInt32LE(this.sink.bytes, 16)
    await this.sink.write(directory)
    await this.sink.write(end)
  }
}
