import { crc32 } from "node:zlib"
import { OutputFile } from "./output.ts"
import type { Archive } from "./zip.ts"

const ZIP64_VERSION = 45
const JANUARY_2026 = ((2026 - 1980) << 9) | (1 << 5) | 1
const SEE_ZIP64 = 0xffff_ffff

/** Little-endian fields, each given as its width in bytes and its value. */
function fields(...layout: (readonly [number, number])[]): Buffer {
  const record = Buffer.alloc(layout.reduce((sum, [width]) => sum + width, 0))
  let at = 0
  for (const [width, value] of layout) {
    record.writeUIntLE(value, at, Math.min(width, 6))
    at += width
  }
  return record
}

/** A stored ZIP64 written as it goes. yazl keeps each buffer and rescans its entries, which large presets cannot afford. */
export function bulkArchive(path: string): Archive {
  const file = new OutputFile(path)
  const directory: Buffer[] = []
  return {
    add(name, bytes) {
      const encodedName = Buffer.from(name)
      const stamp = fields([2, ZIP64_VERSION], [2, 0], [2, 0], [2, 0], [2, JANUARY_2026])
      const content = fields([4, crc32(bytes)], [4, bytes.length], [4, bytes.length], [2, encodedName.length])
      const offset = fields([2, 1], [2, 8], [8, file.length])
      const start = fields([4, 0x02014b50], [2, ZIP64_VERSION])
      const rest = fields([2, offset.length], [2, 0], [2, 0], [2, 0], [4, 0], [4, SEE_ZIP64])
      directory.push(Buffer.concat([start, stamp, content, rest, encodedName, offset]))
      file.append(Buffer.concat([fields([4, 0x04034b50]), stamp, content, fields([2, 0]), encodedName]))
      file.append(bytes)
    },
    async close() {
      const start = file.length
      for (const record of directory) file.append(record)
      const end = file.length
      file.append(fields([4, 0x06064b50], [8, 44], [2, ZIP64_VERSION], [2, ZIP64_VERSION], [4, 0], [4, 0]))
      file.append(fields([8, directory.length], [8, directory.length], [8, end - start], [8, start]))
      file.append(fields([4, 0x07064b50], [4, 0], [8, end], [4, 1]))
      file.append(fields([4, 0x06054b50], [4, 0], [2, 0xffff], [2, 0xffff], [4, SEE_ZIP64], [4, SEE_ZIP64], [2, 0]))
      file.close()
    },
  }
}
