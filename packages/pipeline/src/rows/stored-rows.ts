import { groupBy } from "@trajmill/engine/collections"
import { attempt } from "@trajmill/engine/errors"
import { closing } from "@trajmill/engine/resources"
import type { Storages } from "@trajmill/io/open/storages"
import { mapAtOnce } from "@trajmill/io/storage/overlap"
import * as Effect from "effect/Effect"
import { FragmentReader, type RowPointer, type StoredRow } from "./fragment.ts"

const BATCH_BYTES = 32 << 20

async function gathered(storages: Storages, pointers: ReadonlyArray<RowPointer>, requestsAtOnce: number) {
  const rows = new Map<RowPointer, StoredRow>()
  const byFragment = groupBy(pointers, ({ file }) => file).values()
  await mapAtOnce({ requestsAtOnce }, byFragment, async (own) => {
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

/** What `describe` says of each row. */
export const mapStoredRows = <A>(
  storages: Storages,
  rows: ReadonlyArray<RowPointer>,
  describe: (row: StoredRow, at: number) => A | Promise<A>,
) =>
  Effect.flatMap(
    closing(() => new FragmentReader(storages)),
    (fragments) =>
      attempt(async () => {
        const results: A[] = []
        for (const [at, pointer] of rows.entries()) results.push(await describe(await fragments.read(pointer), at))
        return results
      }),
  )
