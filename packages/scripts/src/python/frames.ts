import type { Writable } from "node:stream"

/** A frame is a letter for its kind, the size of its payload and the number of its call in four bytes each, and the payload. */
const HEADER_BYTES = 9

export function writeFrame(output: Writable, kind: string, call: number, payload: string | Uint8Array): void {
  const size = Buffer.byteLength(payload)
  const frame = Buffer.allocUnsafe(HEADER_BYTES + size)
  frame.write(kind)
  frame.writeUInt32BE(size, 1)
  frame.writeUInt32BE(call, 5)
  if (typeof payload === "string") frame.write(payload, HEADER_BYTES)
  else frame.set(payload, HEADER_BYTES)
  output.write(frame)
}

/** Gives a listener for a stream's chunks. */
export function frameReader(onFrame: (kind: string, call: number, payload: Buffer) => void): (chunk: Buffer) => void {
  let chunks: Buffer[] = []
  let held = 0
  let needed = HEADER_BYTES
  return (chunk) => {
    chunks.push(chunk)
    held += chunk.length
    if (held < needed) return
    let rest = chunks.length === 1 ? chunk : Buffer.concat(chunks)
    for (;;) {
      needed = HEADER_BYTES + (rest.length < HEADER_BYTES ? 0 : rest.readUInt32BE(1))
      if (rest.length < needed) break
      onFrame(rest.toString("latin1", 0, 1), rest.readUInt32BE(5), rest.subarray(HEADER_BYTES, needed))
      rest = rest.subarray(needed)
    }
    chunks = rest.length === 0 ? [] : [rest]
    held = rest.length
  }
}
