import { ByteBuilder } from "../byte-builder.ts"
import { unreadable } from "../errors.ts"
import type { SourceRecord } from "../records/container.ts"
import { type Container, type RecordBatch, SLICES_WANTED, type Slice, wholeFile } from "../records/container.ts"
import { chunksOf, chunksPast, ReadAhead, worthwhileRead } from "../storage/reading.ts"
import type { ByteSource } from "../storage/storage.ts"
import type { Frame, Framing } from "./frames.ts"
import { LINES, LISTS, VALUES } from "./frames.ts"
import { Unpacker, unpackStart } from "./gzip.ts"
import { listUnder } from "./members.ts"
import { BATCH_BYTES, splitLines } from "./split.ts"
import { asBuffer } from "./values.ts"

const SLICE_BYTES = { least: 1 << 20, most: 8 << 20 }

const sliceBytesFor = (source: ByteSource): number =>
  Math.min(
    SLICE_BYTES.most,
    Math.max(worthwhileRead(source, SLICE_BYTES.least), Math.ceil(source.size / SLICES_WANTED)),
  )

function slicesOf(size: number, step: number) {
  const slices: Slice[] = []
  for (let start = 0; start < size; start += step) {
    const end = Math.min(size, start + step)
    slices.push({ start, end, bytes: end - start })
  }
  return slices
}

export const jsonLines: Container = {
  slices: async (source) => slicesOf(source.size, sliceBytesFor(source)),
  async *read(source, { start, end }) {
    const from = Math.max(0, start - 1)
    try {
      yield* splitLines(chunksPast(source, from, end), end - from, start > 0)
    } catch (cause) {
      throw unreadable(source.name, "JSONL", cause)
    }
  },
}

const PIECE_BYTES = 4 << 20
// Text can pack a thousand times smaller, so this bounds a piece even if the file's start says little of the rest.
const MOST_PACKED_BYTES = 1 << 20
const SAMPLE_BYTES = 1 << 14

/** About as much of a gzipped file as unpacks to one piece. */
async function packedStep(source: ByteSource) {
  const start = await source.read(0, Math.min(source.size, SAMPLE_BYTES))
  return Math.min(MOST_PACKED_BYTES, Math.ceil((PIECE_BYTES * start.length) / (unpackStart(start).length + 1)))
}

const END_OF_SLICE = null

/** The frames that end in each of a file's slices, which must follow one another from its start to its end. */
async function* framesIn(source: ByteSource, slices: ReadonlyArray<Slice>, framing: Framing, isPacked: boolean) {
  const framer = framing.begin()
  const unpacker = isPacked ? new Unpacker() : undefined
  const bytes = new ReadAhead(source, worthwhileRead(source, 0))
  try {
    for (const { start, end } of slices) {
      for await (const read of chunksOf({ ...source, read: (at, length) => bytes.read(at, length) }, start, end))
        for await (const chunk of unpacker?.take(read) ?? [read]) yield framer.take(chunk)
      if (end === source.size) {
        for await (const chunk of unpacker?.take() ?? []) yield framer.take(chunk)
        yield framer.end()
      }
      yield END_OF_SLICE
    }
  } finally {
    unpacker?.close()
  }
}

// In a piece, each frame's bytes follow its length, its line and its mark.
const HEADER_BYTES = 12
const TOO_LONG = 2 ** 32 - 1

function* framesOfPiece(piece: Buffer): Generator<Frame> {
  for (let at = 0; at < piece.length; ) {
    const length = piece.readUInt32LE(at)
    const line = piece.readUInt32LE(at + 4)
    const mark = piece.readUInt32LE(at + 8)
    const bytes = length === TOO_LONG ? undefined : piece.subarray(at + HEADER_BYTES, at + HEADER_BYTES + length)
    at += HEADER_BYTES + (bytes?.length ?? 0)
    yield { bytes, line, mark }
  }
}

function* batchesOf(frames: Iterable<Frame>, { parse }: Framing): Generator<RecordBatch> {
  let records: SourceRecord[] = []
  let bytes = 0
  for (const frame of frames) {
    for (const record of parse(frame)) records.push(record)
    bytes += frame.bytes?.length ?? 0
    if (bytes < BATCH_BYTES) continue
    // A record's line counts from the start of the file already.
    yield { records, lines: 0 }
    records = []
    bytes = 0
  }
  yield { records, lines: 0 }
}

/** A file in which only a reader from the start can tell where a record begins. */
function readInOrder(format: string, framing: Framing, isPacked: boolean): Container {
  async function* naming<A>(name: string, items: Iterable<A> | AsyncIterable<A>) {
    try {
      yield* items
    } catch (cause) {
      throw unreadable(name, format, cause)
    }
  }
  async function* read(source: ByteSource, whole: Slice) {
    for await (const frames of framesIn(source, [whole], framing, isPacked)) yield* batchesOf(frames ?? [], framing)
  }
  async function* cut(source: ByteSource, slices: ReadonlyArray<Slice>) {
    const piece = new ByteBuilder()
    for await (const frames of framesIn(source, slices, framing, isPacked)) {
      if (frames === END_OF_SLICE) yield Buffer.from(piece.take())
      for (const { bytes, line, mark } of frames ?? []) {
        piece
          .word(bytes?.length ?? TOO_LONG)
          .word(line)
          .word(mark)
        if (bytes) piece.bytes(bytes)
      }
    }
  }
  return {
    slices: wholeFile,
    read: (source, whole) => naming(source.name, read(source, whole)),
    pieces: {
      async slices(source) {
        const step = isPacked ? packedStep(source) : Promise.resolve(PIECE_BYTES)
        return slicesOf(
          source.size,
          await step.catch((cause) => Promise.reject(unreadable(source.name, format, cause))),
        )
      },
      cut: (source, slices) => naming(source.name, cut(source, slices)),
      read: (name, piece) => naming(name, batchesOf(framesOfPiece(asBuffer(piece)), framing)),
    },
  }
}

export const jsonValues = readInOrder("JSON", VALUES, false)
export const jsonLists = readInOrder("JSON", LISTS, false)
export const packedJsonLists = readInOrder("gzipped JSON", LISTS, true)
export const packedJsonLines = readInOrder("gzipped JSONL", LINES, true)
export const packedJsonValues = readInOrder("gzipped JSON", VALUES, true)

export const jsonListUnder = (key: string, isPacked: boolean): Container =>
  readInOrder(isPacked ? "gzipped JSON" : "JSON", listUnder(key), isPacked)
