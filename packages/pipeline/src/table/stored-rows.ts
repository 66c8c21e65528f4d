import { groupBy } from "@trajmill/engine/collections"
import type { Storages } from "@trajmill/io/open/storages"
import { mapAtOnce } from "@trajmill/io/storage/overlap"
import { type ByteSource, withSource } from "@trajmill/io/storage/storage"
import { LRUCache } from "lru-cache"
import { RowDecoder, type StoredRow } from "./codec.ts"
import type { Fragment, RowPointer } from "./fragment.ts"

/** Rows are fetched this many bytes at a time, in the order in which they lie, or a shuffle would crawl. */
const WINDOW_BYTES = { near: 4 << 20, distant: 32 << 20 }
/** Reading over a smaller gap costs less than another read. */
const LEAST_GAP_BYTES = 4096

// A batch is small enough to die young, which makes it nearly free to collect.
const BATCH_ROWS = 128
const BATCH_BYTES = 256 << 10

/** By a fragment's hash. In a shuffle, each unit reads a few rows of every fragment. */
const decoders = new LRUCache<string, RowDecoder>({ maxSize: 16 << 20 })

async function decoderFor({ sha256, sharedAt }: Fragment, source: ByteSource): Promise<RowDecoder> {
  const known = decoders.get(sha256)
  if (known) return known
  const shared = await source.read(sharedAt, source.size - sharedAt)
  const decoder = new RowDecoder(JSON.parse(shared.toString()))
  decoders.set(sha256, decoder, { size: LEAST_GAP_BYTES + shared.length })
  return decoder
}

/** A row's bytes, from `start`. */
interface Fetched {
  readonly decoder: RowDecoder
  readonly bytes: Buffer
  readonly start: number
}

/** `indexes` are of the pointers into one fragment, in the order of their offsets. */
async function fetchFrom(
  source: ByteSource,
  pointers: ReadonlyArray<RowPointer>,
  indexes: ReadonlyArray<number>,
  fetched: Fetched[],
): Promise<void> {
  const pointerAt = (at: number): RowPointer => pointers[indexes[at] as number] as RowPointer
  const endAt = (at: number): number => pointerAt(at).offset + pointerAt(at).length
  const decoder = await decoderFor(pointerAt(0).fragment, source)
  const longestGap = Math.max(LEAST_GAP_BYTES, source.requestCost)
  for (let first = 0, last = 0; first < indexes.length; first = ++last) {
    let wanted = pointerAt(first).length
    while (last + 1 < indexes.length && pointerAt(last + 1).offset - endAt(last) <= longestGap)
      wanted += pointerAt(++last).length
    const from = pointerAt(first).offset
    const bytes = await source.read(from, endAt(last) - from)
    for (let at = first; at <= last; at++) {
      const start = pointerAt(at).offset - from
      // A copy lets the gaps go.
      fetched[indexes[at] as number] =
        bytes.length > 2 * wanted
          ? { decoder, bytes: Buffer.from(bytes.subarray(start, endAt(at) - from)), start: 0 }
          : { decoder, bytes, start }
    }
  }
}

async function fetchAll(storages: Storages, pointers: ReadonlyArray<RowPointer>, requestsAtOnce: number) {
  const fetched = new Array<Fetched>(pointers.length)
  const offsetAt = (index: number): number => (pointers[index] as RowPointer).offset
  const byFragment = groupBy(pointers.keys(), (index) => (pointers[index] as RowPointer).fragment)
  await mapAtOnce({ requestsAtOnce }, byFragment, async ([{ uri, file }, indexes]) => {
    indexes.sort((a, b) => offsetAt(a) - offsetAt(b))
    await withSource(await storages.open(uri), file, (source) => fetchFrom(source, pointers, indexes, fetched))
  })
  return fetched
}

/** Runs of pointers, each of at most so many rows and bytes, or of one row. */
function* runsOf(pointers: ReadonlyArray<RowPointer>, mostRows: number, mostBytes: number): Generator<RowPointer[]> {
  for (let start = 0, end = 0; start < pointers.length; start = end) {
    for (let bytes = 0; end < pointers.length && end - start < mostRows && bytes < mostBytes; end++)
      bytes += (pointers[end] as RowPointer).length
    yield pointers.slice(start, end)
  }
}

/** The rows, in this order and in small batches. The next are read only when these have been taken. */
export async function* storedBatches(
  storages: Storages,
  pointers: ReadonlyArray<RowPointer>,
): AsyncGenerator<StoredRow[]> {
  const [first] = pointers
  const requestsAtOnce = first ? (await storages.open(first.fragment.uri)).requestsAtOnce : 1
  const windowBytes = requestsAtOnce > 1 ? WINDOW_BYTES.distant : WINDOW_BYTES.near
  for (const window of runsOf(pointers, Number.POSITIVE_INFINITY, windowBytes)) {
    const fetched = (await fetchAll(storages, window, requestsAtOnce)).values()
    for (const batch of runsOf(window, BATCH_ROWS, BATCH_BYTES)) {
      yield batch.map(({ length }) => {
        const { decoder, bytes, start } = fetched.next().value as Fetched
        return decoder.decode(bytes, start, start + length)
      })
    }
  }
}

export async function readStoredRows(storages: Storages, pointers: ReadonlyArray<RowPointer>): Promise<StoredRow[]> {
  const rows: StoredRow[] = []
  for await (const batch of storedBatches(storages, pointers)) rows.push(...batch)
  return rows
}
