import { corrupt, type Shape, truncated, zeroed } from "./shape.ts"

const SEGMENT = 0x18538067
const TRACKS = 0x1654ae6b
const TRACK = 0xae
const VIDEO = 0xe0
const CLUSTER = 0x1f43b675
const WIDTH = 0xb0
const HEIGHT = 0xba

/** The first byte of an id or a size tells its length. */
function lengthAt(bytes: Buffer, at: number) {
  const first = bytes.readUInt8(at)
  if (first === 0) throw zeroed()
  return Math.clz32(first) - 23
}

function* elementsIn(bytes: Buffer) {
  for (let at = 0; at < bytes.length; ) {
    const idLength = lengthAt(bytes, at)
    if (idLength > 4) throw corrupt("a Matroska element has an impossible id")
    const id = bytes.readUIntBE(at, idLength)
    at += idLength
    const length = lengthAt(bytes, at)
    let size = bytes.readUInt8(at) & (0xff >> length)
    for (let byte = 1; byte < length; byte++) size = size * 256 + bytes.readUInt8(at + byte)
    at += length
    // All ones means "unknown", as a live recording writes it.
    const end = size >= 2 ** (7 * length) - 1 ? bytes.length : at + size
    if (end > bytes.length) throw truncated()
    yield { id, body: bytes.subarray(at, end) }
    at = end
  }
}

function* bodiesAt(bytes: Buffer, [wanted, ...rest]: ReadonlyArray<number>): Generator<Buffer> {
  if (wanted === undefined) yield bytes
  else for (const { id, body } of elementsIn(bytes)) if (id === wanted) yield* bodiesAt(body, rest)
}

/** Checks the length of each part of the segment. Matroska states no frame count. */
export function walkMatroska(bytes: Buffer): Shape {
  const [segment] = bodiesAt(bytes, [SEGMENT])
  if (!segment || [...bodiesAt(segment, [CLUSTER])].length === 0) throw truncated()
  const [width, height] = [WIDTH, HEIGHT].map((id) => {
    const [value] = bodiesAt(segment, [TRACKS, TRACK, VIDEO, id])
    if (!value) throw corrupt("the Matroska file has no video track")
    return value.reduce((number, byte) => number * 256 + byte, 0)
  })
  return { width, height }
}
