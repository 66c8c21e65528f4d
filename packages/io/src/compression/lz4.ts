import { asBuffer } from "../json/values.ts"

// hyparquet's decoder fails on an empty block, and cannot follow Arrow's blocks, which refer back into earlier ones.

const MAGIC = 0x184d2204
const HAS_BLOCK_CHECKSUMS = 0x10
const HAS_SIZE = 0x08
const HAS_DICTIONARY = 0x01
const STORED = 0x8000_0000
const SHORTEST_MATCH = 4

const damaged = () => new Error("LZ4 data does not decompress")

/** Appends a block's content at `start`, and says where it ends. */
function inflateBlock(block: Buffer, output: Buffer, start: number): number {
  let from = 0
  let to = start
  const lengthOf = (nibble: number) => {
    let length = nibble
    for (let more = nibble === 15 ? 255 : 0; more === 255; length += more) more = block.readUInt8(from++)
    return length
  }
  for (;;) {
    const token = block.readUInt8(from++)
    const literals = lengthOf(token >> 4)
    if (block.copy(output, to, from, from + literals) !== literals) throw damaged()
    from += literals
    to += literals
    if (from === block.length) return to
    const distance = block.readUInt16LE(from)
    from += 2
    const end = to + lengthOf(token & 15) + SHORTEST_MATCH
    if (distance === 0 || distance > to || end > output.length) throw damaged()
    for (; to < end; to++) output[to] = output[to - distance] as number
  }
}

export function inflateLz4Block(input: Uint8Array, length: number): Uint8Array {
  const output = Buffer.allocUnsafeSlow(length)
  return output.subarray(0, length === 0 ? 0 : inflateBlock(asBuffer(input), output, 0))
}

export function inflateLz4Frame(input: Uint8Array, length: number): Uint8Array {
  const frame = asBuffer(input)
  if (frame.readUInt32LE(0) !== MAGIC) throw damaged()
  const flags = frame.readUInt8(4)
  const output = Buffer.allocUnsafeSlow(length)
  let at = 7 + (flags & HAS_SIZE ? 8 : 0) + (flags & HAS_DICTIONARY ? 4 : 0)
  let filled = 0
  for (let header = frame.readUInt32LE(at); header !== 0; header = frame.readUInt32LE(at)) {
    const block = frame.subarray(at + 4, at + 4 + (header % STORED))
    filled = header >= STORED ? filled + block.copy(output, filled) : inflateBlock(block, output, filled)
    at += 4 + block.length + (flags & HAS_BLOCK_CHECKSUMS ? 4 : 0)
  }
  return output.subarray(0, filled)
}
