import { Refusal } from "../errors.ts"
import type { ReadAhead } from "../storage/reading.ts"
import { FOUR_GIB, lostOffsets } from "./wrapped-offsets.ts"

export const END_RECORD = 0x06054b50
export const END_RECORD_BYTES = 22
export const ZIP64_END_RECORD = 0x06064b50
const ZIP64_END_RECORD_BYTES = 56
const ZIP64_LOCATOR = 0x07064b50
const ZIP64_LOCATOR_BYTES = 20
const COUNTS = 2 ** 16

/** What the records at an archive's end say of its directory. */
export interface DirectoryPlace {
  readonly start: number
  readonly size: number
  /** Where those records begin. */
  readonly limit: number
  readonly count: number
  readonly isZip64: boolean
  /** The archive is past 4 GiB, and its writer kept only the low 32 bits of each offset. */
  readonly hasWrappedOffsets: boolean
}

/** `at` is the offset of the end record. */
export async function placeOfDirectory(bytes: ReadAhead, at: number): Promise<DirectoryPlace> {
  const locator = at >= ZIP64_LOCATOR_BYTES && (await bytes.read(at - ZIP64_LOCATOR_BYTES, ZIP64_LOCATOR_BYTES))
  if (locator && locator.readUInt32LE(0) === ZIP64_LOCATOR) {
    const limit = Number(locator.readBigUInt64LE(8))
    const record = await bytes.read(limit, ZIP64_END_RECORD_BYTES)
    const field = (offset: number) => Number(record.readBigUInt64LE(offset))
    return { count: field(32), size: field(40), start: field(48), limit, isZip64: true, hasWrappedOffsets: false }
  }
  const record = await bytes.read(at, END_RECORD_BYTES)
  const count = record.readUInt16LE(10)
  const size = record.readUInt32LE(12)
  const stated = record.readUInt32LE(16)
  const isPastReach = at - size >= FOUR_GIB
  if (isPastReach && (at - size) % FOUR_GIB !== stated) throw lostOffsets()
  return {
    count,
    size,
    start: isPastReach ? at - size : stated,
    limit: at,
    isZip64: false,
    hasWrappedOffsets: isPastReach,
  }
}

/** Without ZIP64, a count past 16 bits wraps or sticks at its highest value. It still shows when entries are lost. */
export function refuseLostEntries({ count, isZip64 }: DirectoryPlace, found: number): void {
  const hasWrapped = !isZip64 && found >= COUNTS && count !== COUNTS - 1
  if (hasWrapped ? found % COUNTS === count : found >= count) return
  throw new Error(`its directory has ${found} entries, and states ${count}`)
}

export const joinedArchives = () =>
  new Refusal("is several ZIP archives joined into one file. Keep each in a file of its own.")
