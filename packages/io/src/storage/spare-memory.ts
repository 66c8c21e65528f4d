// A video, or a Parquet page of images, has up to tens of megabytes. Fresh memory for each costs more than reading it,
// and makes V8 collect all its garbage.

const IDLE_MILLIS = 200

let spare: Buffer[] = []
let idle: NodeJS.Timeout | undefined

/** A buffer of this length, with anything in it. */
export function borrowMemory(length: number): Buffer {
  const at = spare.findIndex((buffer) => buffer.length >= length)
  // A spare that is too small makes way for the new one.
  const [taken] = spare.splice(Math.max(0, at), 1)
  return (at >= 0 && taken ? taken : Buffer.allocUnsafeSlow(Math.ceil(length * 1.25))).subarray(0, length)
}

/** Only once nothing reads from them any more. */
export function returnMemory(buffers: ReadonlyArray<Buffer>): void {
  if (buffers.length === 0) return
  spare.push(...buffers.map((buffer) => Buffer.from(buffer.buffer)))
  clearTimeout(idle)
  idle = setTimeout(() => {
    spare = []
  }, IDLE_MILLIS).unref()
}
