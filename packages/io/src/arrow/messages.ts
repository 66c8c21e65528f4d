import type { Message, Schema } from "apache-arrow"
import { Refusal } from "../errors.ts"
import { LIMITS } from "../limits.ts"
import { ReadAhead } from "../storage/reading.ts"
import type { ByteSource } from "../storage/storage.ts"
import { arrow, Footer } from "./library.ts"

const MAGIC = "ARROW1"
const CONTINUATION = -1
const END_OF_STREAM = Buffer.from([255, 255, 255, 255, 0, 0, 0, 0])
const METADATA_GUESS = 1 << 12

/** A message, and where it and its body lie. */
export interface Framed {
  readonly message: Message
  readonly offset: number
  readonly bodyStart: number
  readonly end: number
}

export interface IpcFile {
  readonly schema: Schema
  /** Dictionaries and batches, in the order in which they apply. No body is read. */
  messages(): AsyncIterable<Framed>
  messageAt(offset: number): Promise<Framed>
}

export function refuseLargeBatch(bytes: number): void {
  if (bytes <= LIMITS.arrowBatchBytes) return
  const limit = `the limit is ${LIMITS.arrowBatchBytes}`
  throw new Refusal(`has a record batch of ${bytes} bytes; ${limit}. Write it again with smaller batches.`)
}

function requireMetadata(length: number, room: number) {
  if (!(length > 0 && length <= room)) throw new Error("its metadata has an impossible length")
  if (length <= LIMITS.footerBytes) return
  throw new Refusal(`has ${length} bytes of metadata; the limit is ${LIMITS.footerBytes}. Write it as several files.`)
}

/** Opens a file or a stream. */
export async function openIpc(source: ByteSource): Promise<IpcFile> {
  const { size } = source
  const bytes = new ReadAhead(source, METADATA_GUESS)
  async function messageAt(offset: number): Promise<Framed> {
    const prefix = await bytes.read(offset, 8)
    if (prefix.readInt32LE(0) !== CONTINUATION) throw new Error(`no message begins at byte ${offset}`)
    const length = prefix.readInt32LE(4)
    requireMetadata(length, size - offset - 8)
    const message = arrow.Message.decode(await bytes.read(offset + 8, length))
    const bodyStart = offset + 8 + length
    const end = bodyStart + message.bodyLength
    if (!(end >= bodyStart && end <= size)) throw new Error("a batch is longer than the file")
    refuseLargeBatch(message.bodyLength)
    return { message, offset, bodyStart, end }
  }

  const tail = await source.read(Math.max(0, size - 10), Math.min(size, 10))
  if ((await source.read(0, Math.min(size, 6))).toString("latin1") === MAGIC) {
    if (size < 18 || tail.toString("latin1", 4) !== MAGIC) throw new Error("it has no footer")
    const length = tail.readInt32LE(0)
    requireMetadata(length, size - 18)
    const footer = Footer.decode(await source.read(size - 10 - length, length))
    const listed = async function* () {
      for (const { offset } of [...footer.dictionaryBatches(), ...footer.recordBatches()]) yield messageAt(offset)
    }
    return { schema: footer.schema, messages: listed, messageAt }
  }

  // A stream that stops between two batches would pass for a whole one.
  if (!tail.subarray(-8).equals(END_OF_STREAM)) throw new Error("it has no end marker")
  const { message, end } = await messageAt(0)
  if (!message.isSchema()) throw new Error("it has no schema")
  const following = async function* () {
    for (let at = end; at < size - END_OF_STREAM.length; ) {
      const framed = await messageAt(at)
      yield framed
      at = framed.end
    }
  }
  return { schema: message.header(), messages: following, messageAt }
}
