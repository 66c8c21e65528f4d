// A page of images has up to tens of megabytes. Fresh memory for each costs more than decoding it, and is freed late.

export const LARGE_PAGE_BYTES = 1 << 18
const IDLE_MILLIS = 200

let spare: Buffer[] = []
let idle: NodeJS.Timeout | undefined

/** A buffer of this length, with anything in it. */
export function borrowPage(length: number): Buffer {
  const at = spare.findIndex((buffer) => buffer.length >= length)
  // A spare that is too small makes way for the new one.
  const [taken] = spare.splice(Math.max(0, at), 1)
  return (at >= 0 && taken ? taken : Buffer.allocUnsafeSlow(Math.ceil(length * 1.25))).subarray(0, length)
}

/** Only once nothing reads from them any more. */
export function returnPages(pages: ReadonlyArray<Buffer>): void {
  if (pages.length === 0) return
  spare.push(...pages.map((page) => Buffer.from(page.buffer)))
  clearTimeout(idle)
  idle = setTimeout(() => {
    spare = []
  }, IDLE_MILLIS).unref()
}
