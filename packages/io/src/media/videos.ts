import { corrupt, riffChunks, type Shape, tagAt, truncated, zeroed } from "./shape.ts"

interface Box {
  readonly type: string
  readonly body: Buffer
}

function boxesIn(bytes: Buffer): Box[] {
  const boxes: Box[] = []
  for (let at = 0; at + 8 <= bytes.length; ) {
    const type = tagAt(bytes, at + 4)
    // Phones and editors append data of their own, which is no box.
    if (!/^[ -~\xa9]{4}$/.test(type)) break
    const stated = bytes.readUInt32BE(at)
    const header = stated === 1 ? 16 : 8
    const size = stated === 1 ? Number(bytes.readBigUInt64BE(at + 8)) : stated || bytes.length - at
    if (size < header) throw corrupt("an MP4 box has an impossible size")
    if (at + size > bytes.length) throw truncated()
    boxes.push({ type, body: bytes.subarray(at + header, at + size) })
    at += size
  }
  return boxes
}

/** The bodies of all boxes at a path such as "mdia/hdlr". */
const findAll = (bytes: Buffer, path: string): Buffer[] =>
  path
    .split("/")
    .reduce(
      (parents, type) => parents.flatMap(boxesIn).flatMap((box) => (box.type === type ? [box.body] : [])),
      [bytes],
    )

function find(bytes: Buffer, path: string): Buffer {
  const [body] = findAll(bytes, path)
  if (!body) throw corrupt(`the MP4 has no ${path} box`)
  return body
}

/** The field after a box's version, flags and two times, which are twice as long in version 1. */
const afterTimes = (body: Buffer) => body.readUInt32BE(body[0] === 1 ? 20 : 12)

/** How many samples a track has, and how long they last in its own ticks. */
class Timing {
  frames = 0
  private ticks = 0
  private lastTicks = 0

  add(count: number, ticksEach: number) {
    this.frames += count
    this.ticks += count * ticksEach
    if (count > 0) this.lastTicks = ticksEach
  }

  /** Muxers differ on how long the last frame lasts, so the rate comes from the steps between frames. */
  fps(ticksPerSecond: number) {
    const step = this.frames > 1 ? (this.ticks - this.lastTicks) / (this.frames - 1) : this.ticks
    return step > 0 ? Math.round((ticksPerSecond / step) * 1000) / 1000 : undefined
  }
}

function addFragments(timing: Timing, file: Buffer, trackId: number) {
  const defaults = findAll(file, "moov/mvex/trex").find((trex) => trex.readUInt32BE(4) === trackId)
  for (const fragment of findAll(file, "moof/traf")) {
    const header = find(fragment, "tfhd")
    if (header.readUInt32BE(4) !== trackId) continue
    const has = header.readUInt32BE(0)
    const usualTicks = has & 8 ? header.readUInt32BE(8 + (has & 1) * 8 + (has & 2) * 2) : defaults?.readUInt32BE(12)
    for (const run of findAll(fragment, "trun")) {
      const flags = run.readUInt32BE(0)
      const count = run.readUInt32BE(4)
      const first = 8 + (flags & 1) * 4 + (flags & 4)
      const stride = 4 * [0x100, 0x200, 0x400, 0x800].filter((field) => flags & field).length
      if (!(flags & 0x100)) timing.add(count, usualTicks ?? 0)
      else for (let sample = 0; sample < count; sample++) timing.add(1, run.readUInt32BE(first + sample * stride))
    }
  }
}

// No frame of these codecs starts with zeros.
const COMPRESSED = /^(avc[13]|hvc1|hev1|av01|vp0[89]|mp4v)$/
const ZEROS = Buffer.alloc(8)

/** With the index at the front, a file whose end never came still has every box. */
function requireLastFrame(file: Buffer, samples: Buffer, codec: string) {
  const [sizes, runs, narrow, wide] = ["stsz", "stsc", "stco", "co64"].map((type) => findAll(samples, type)[0])
  const chunks = (narrow ?? wide)?.readUInt32BE(4)
  if (!(sizes && runs && chunks)) return
  const count = sizes.readUInt32BE(8)
  const inChunk = runs.readUInt32BE(runs.readUInt32BE(4) * 12)
  if (inChunk > Math.min(count, file.length)) throw corrupt("the MP4's tables of frames disagree")
  const sizeOf = (sample: number) => sizes.readUInt32BE(4) || sizes.readUInt32BE(12 + sample * 4)
  let at = narrow?.readUInt32BE(4 + chunks * 4) ?? Number(wide?.readBigUInt64BE(chunks * 8))
  for (let sample = count - inChunk; sample < count - 1; sample++) at += sizeOf(sample)
  const frame = file.subarray(at, at + sizeOf(count - 1))
  if (frame.length < sizeOf(count - 1)) throw truncated()
  if (COMPRESSED.test(codec) && ZEROS.equals(frame.subarray(0, ZEROS.length))) throw zeroed()
}

/** The value of each sample, from a table of counts and values such as `stts`. */
function* eachSample(table: Buffer | undefined): Generator<number, undefined> {
  for (let entry = 0; table && entry < table.readUInt32BE(4); entry++)
    for (let count = table.readUInt32BE(8 + entry * 8); count > 0; count--) yield table.readInt32BE(12 + entry * 8)
}

/** How many of some sorted times come before one. */
function countBefore(times: Float64Array, limit: number) {
  let low = 0
  let high = times.length
  while (low < high) {
    const middle = (low + high) >>> 1
    if ((times[middle] as number) < limit) low = middle + 1
    else high = middle
  }
  return low
}

/** A clip that was cut without encoding holds frames from before its start, and its edit list says which are shown. */
function shownFrames(file: Buffer, track: Buffer, samples: Buffer, frames: number): number {
  const [edits] = findAll(track, "edts/elst")
  if (!edits || findAll(file, "moof").length > 0) return frames
  const delays = eachSample(findAll(samples, "ctts")[0])
  let decoded = 0
  const times = Float64Array.from(eachSample(find(samples, "stts")), (ticks) => {
    decoded += ticks
    return decoded - ticks + (delays.next().value ?? 0)
  }).sort()
  const ticksPerUnit = afterTimes(find(track, "mdia/mdhd")) / afterTimes(find(file, "moov/mvhd"))
  const width = edits[0] === 1 ? 8 : 4
  const numberAt = (at: number) => (width === 8 ? Number(edits.readBigInt64BE(at)) : edits.readInt32BE(at))
  let shown = 0
  for (let edit = 0, at = 8; edit < edits.readUInt32BE(4); edit++, at += 2 * width + 4) {
    const length = Math.round(numberAt(at) * ticksPerUnit)
    const start = numberAt(at + width)
    // An edit that starts at -1 is a pause.
    if (start >= 0)
      shown += countBefore(times, length > 0 ? start + length : Number.POSITIVE_INFINITY) - countBefore(times, start)
  }
  return shown || frames
}

/** Phones film sideways, and leave it to the track's matrix to turn the picture. */
function isSideways(header: Buffer) {
  const matrix = header[0] === 1 ? 52 : 40
  return Math.abs(header.readInt32BE(matrix + 4)) > Math.abs(header.readInt32BE(matrix))
}

export function walkMp4(bytes: Buffer): Shape {
  // A download that stops between two boxes leaves the rest well formed.
  const types = boxesIn(bytes).map((box) => box.type)
  if (!types.includes("moov") || !types.includes("mdat") || types.at(-1) === "moof") throw truncated()
  const track = findAll(bytes, "moov/trak").find((trak) => tagAt(find(trak, "mdia/hdlr"), 8) === "vide")
  if (!track) throw corrupt("the MP4 has no video track")
  const samples = find(track, "mdia/minf/stbl")
  const times = find(samples, "stts")
  const timing = new Timing()
  for (let entry = 0; entry < times.readUInt32BE(4); entry++) {
    timing.add(times.readUInt32BE(8 + entry * 8), times.readUInt32BE(12 + entry * 8))
  }
  addFragments(timing, bytes, afterTimes(find(track, "tkhd")))
  if (timing.frames === 0 || timing.frames > bytes.length) throw corrupt("the MP4 lists no frames that it could hold")
  const description = find(samples, "stsd")
  requireLastFrame(bytes, samples, tagAt(description, 12))
  const sides = [description.readUInt16BE(40), description.readUInt16BE(42)]
  const [width, height] = isSideways(find(track, "tkhd")) ? sides.reverse() : sides
  return {
    width,
    height,
    frames: shownFrames(bytes, track, samples, timing.frames),
    fps: timing.fps(afterTimes(find(track, "mdia/mdhd"))),
  }
}

export function walkAvi(bytes: Buffer): Shape {
  if (tagAt(riffChunks(bytes)[0]?.body ?? bytes, 4) !== "avih") throw corrupt("the AVI has no header")
  const microseconds = bytes.readUInt32LE(32)
  return {
    width: bytes.readUInt32LE(64),
    height: bytes.readUInt32LE(68),
    frames: bytes.readUInt32LE(48),
    fps: microseconds > 0 ? Math.round(1e9 / microseconds) / 1000 : undefined,
  }
}
