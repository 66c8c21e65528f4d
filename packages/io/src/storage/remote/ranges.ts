import type { Readable } from "node:stream"
import { fileError } from "../../errors.ts"
import type { Cancellation } from "../cancellation.ts"
import type { ByteSource } from "../storage.ts"
import { networkReason, retrying, Transient } from "./retry.ts"

// Where a server ignores a range, this much is read and dropped to get to it. More would make a large file quadratic.
const LONGEST_SKIP_BYTES = 64 << 20

export interface RangeReply {
  /** The Content-Range header. Undefined if the server sent the whole file. */
  readonly range: string | undefined
  readonly body: Readable
}

export interface RemoteFile extends Pick<ByteSource, "name" | "size" | "requestCost"> {
  /** The file's first bytes, if opening it fetched some. */
  readonly head?: Buffer
  readonly cancellation: Cancellation
  request(range: string): Promise<RangeReply>
}

export const rangeHeader = (start: number, end: number): string => `bytes=${start}-${end - 1}`

export function parseContentRange(header: string | undefined) {
  const [, start, size] = /^bytes (\d+)-\d+\/(\d+)$/.exec(header?.trim() ?? "") ?? []
  return start === undefined ? undefined : { start: Number(start), size: Number(size) }
}

/** Closes a body that will not be read, which is no failure. */
export const discard = (body: Readable): void => void body.on("error", () => {}).destroy()

/** Passes on a body's chunks. A break is `Transient`. */
export async function* chunksOfBody(body: Readable): AsyncGenerator<Buffer> {
  try {
    yield* body
  } catch (cause) {
    throw new Transient(`the download broke off (${networkReason(cause)})`)
  }
}

export async function wholeBody(body: Readable): Promise<Buffer> {
  const chunks: Buffer[] = []
  for await (const chunk of chunksOfBody(body)) chunks.push(chunk)
  return Buffer.concat(chunks)
}

/** Where in the file a reply's body starts, once it is known to lead to `wanted`. */
function startOf({ name, size }: RemoteFile, { range, body }: RangeReply, wanted: number): number {
  const sent = range === undefined ? { start: 0, size } : parseContentRange(range)
  if (sent?.size === size && sent.start <= wanted && wanted - sent.start <= LONGEST_SKIP_BYTES) return sent.start
  discard(body)
  if (range !== undefined) throw new Transient(`the server sent "${range}" for byte ${wanted} of ${size}`)
  throw fileError(
    name,
    "the server ignores byte ranges, so the file cannot be read in place. Download the dataset, and name its folder.",
  )
}

async function fill(file: RemoteFile, bytes: Buffer, offset: number, alreadyFilled: number) {
  const end = offset + bytes.length
  let next = offset + alreadyFilled
  const fetchRest = async () => {
    const reply = await file.request(rangeHeader(next, end))
    let at = startOf(file, reply, next)
    for await (const chunk of chunksOfBody(reply.body)) {
      if (at + chunk.length > next) next += chunk.copy(bytes, next - offset, next - at)
      at += chunk.length
      // A body that ends with the range is read to its end, so that its connection can be used again.
      if (at > end) return
    }
    if (next < end) throw new Transient("the download ended early")
  }
  const { signal } = file.cancellation
  while (next < end) {
    const start = next
    // A try that brought some bytes does not count as a failure.
    await retrying(file.name, signal, () =>
      fetchRest().catch((cause) => {
        if (!(cause instanceof Transient && next > start)) throw cause
      }),
    )
  }
}

/** Reads a file by HTTP ranges. A broken body is taken up at the byte where it stopped. */
export function rangedSource(file: RemoteFile): ByteSource {
  const { name, size, requestCost, head } = file
  return {
    name,
    size,
    requestCost,
    async read(offset, length, into) {
      if (!(offset >= 0 && length >= 0 && offset + length <= size)) {
        throw fileError(name, "ends too early. It is cut short.")
      }
      const bytes = into && into.length >= length ? into.subarray(0, length) : Buffer.allocUnsafeSlow(length)
      const held = head && offset < head.length ? head.copy(bytes, 0, offset) : 0
      if (held < length) await fill(file, bytes, offset, held)
      return bytes
    },
    close: async () => {},
  }
}
