import type { H264Stream } from "./h264.ts"

const TICKS_PER_SECOND = 1000
const FIXED_ONE = 0x1_0000

function integers(bytes: number, values: readonly number[]): Buffer {
  const buffer = Buffer.alloc(bytes * values.length)
  for (const [n, value] of values.entries()) buffer.writeUIntBE(value, n * bytes, bytes)
  return buffer
}
const u16 = (...values: number[]) => integers(2, values)
const u32 = (...values: number[]) => integers(4, values)
const zeros = (count: number) => Buffer.alloc(count)

export function mp4Box(type: string, ...parts: Buffer[]): Buffer {
  const size = parts.reduce((sum, part) => sum + part.length, 8)
  return Buffer.concat([u32(size), Buffer.from(type), ...parts])
}

function sampleDescription({ width, height, sequenceParameters, pictureParameters }: H264Stream): Buffer {
  const configuration = mp4Box(
    "avcC",
    Buffer.from([1, ...sequenceParameters.subarray(1, 4), 0xff, 0xe1]),
    u16(sequenceParameters.length),
    sequenceParameters,
    Buffer.from([1]),
    u16(pictureParameters.length),
    pictureParameters,
  )
  const geometry = [u16(width, height), u32(72 * FIXED_ONE, 72 * FIXED_ONE, 0), u16(1), zeros(32), u16(24, 0xffff)]
  return mp4Box("stsd", u32(0, 1), mp4Box("avc1", zeros(6), u16(1), zeros(16), ...geometry, configuration))
}

function movie(stream: H264Stream, firstSampleOffset: number): Buffer {
  const { width, height, frames } = stream
  const duration = frames.length * TICKS_PER_SECOND
  const identity = u32(FIXED_ONE, 0, 0, 0, FIXED_ONE, 0, 0, 0, 0x4000_0000)
  const keyFrames = frames.flatMap(({ key }, n) => (key ? [n + 1] : []))
  const samples = mp4Box(
    "stbl",
    sampleDescription(stream),
    mp4Box("stts", u32(0, 1, frames.length, TICKS_PER_SECOND)),
    mp4Box("stss", u32(0, keyFrames.length, ...keyFrames)),
    mp4Box("stsc", u32(0, 1, 1, frames.length, 1)),
    mp4Box("stsz", u32(0, 0, frames.length, ...frames.map(({ unit }) => 4 + unit.length))),
    mp4Box("stco", u32(0, 1, firstSampleOffset)),
  )
  const inThisFile = mp4Box("dinf", mp4Box("dref", u32(0, 1), mp4Box("url ", u32(1))))
  const media = mp4Box(
    "mdia",
    mp4Box("mdhd", u32(0, 0, 0, TICKS_PER_SECOND, duration), u16(0x55c4, 0)),
    mp4Box("hdlr", u32(0, 0), Buffer.from("vide"), zeros(13)),
    mp4Box("minf", mp4Box("vmhd", u32(1, 0, 0)), inThisFile, samples),
  )
  const size = u32(width * FIXED_ONE, height * FIXED_ONE)
  return mp4Box(
    "moov",
    mp4Box(
      "mvhd",
      u32(0, 0, 0, TICKS_PER_SECOND, duration, FIXED_ONE),
      u16(0x100),
      zeros(10),
      identity,
      zeros(24),
      u32(2),
    ),
    mp4Box("trak", mp4Box("tkhd", u32(3, 0, 0, 1, 0, duration), zeros(16), identity, size), media),
  )
}

/** One video track at one frame a second. The index comes last, where ffmpeg puts it. */
export function muxMp4(stream: H264Stream): Buffer {
  const fileType = mp4Box("ftyp", Buffer.from("isom"), u32(512), Buffer.from("isomiso2avc1mp41"))
  const data = mp4Box("mdat", ...stream.frames.flatMap(({ unit }) => [u32(unit.length), unit]))
  return Buffer.concat([fileType, data, movie(stream, fileType.length + 8)])
}
