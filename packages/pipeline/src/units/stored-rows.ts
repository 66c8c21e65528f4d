import type { Storages } from "@trajmill/io/open/storages"
import { forEachAtOnce } from "@trajmill/io/storage/overlap"
import { groupBy } from "../collections.ts"
import { FragmentReader, type RowPointer, type StoredRow } from "./fragment.ts"

const BATCH_BYTES = 32 << 20

async function gathered(storages: Storages, pointers: ReadonlyArray<RowPointer>, requestsAtOnce: number) {
  const rows = new Map<RowPointer, StoredRow>()
  const byFragment = groupBy(pointers, ({ file }) => file).values()
  await forEachAtOnce({ requestsAtOnce }, byFragment, async (own) => {
    const reader = new FragmentReader(storages)
    try {
      for (const pointer of own.sort((a, b) => a.offset - b.offset)) rows.set(pointer, await reader.read(pointer))
    } finally {
      await reader.close()
    }
  })
  return pointers.map((pointer) => rows.get(pointer) as StoredRow)
}

/** The rows, in this order. On a network they are read by batch in the order in which they lie, or a shuffle would crawl. */
export async function* storedRows(storages: Storages, reader: FragmentReader, pointers: ReadonlyArray<RowPointer>) {
  const requestsAtOnce = pointers[0] ? (await storages.open(pointers[0].uri)).requestsAtOnce : 1
  for (let start = 0, end = 0; start < pointers.length; start = end) {
    if (requestsAtOnce === 1) yield await reader.read(pointers[end++] as RowPointer)
    else {
      for (let bytes = 0; end < pointers.length && bytes < BATCH_BYTES; end++) bytes += pointers[end]?.length ?? 0
      yield* await gathered(storages, pointers.slice(start, end), requestsAtOnce)
    }
  }
}
