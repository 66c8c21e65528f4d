import { getHeapStatistics } from "node:v8"
import { usageError } from "@trajmill/engine/errors"
import { counted } from "@trajmill/model/finding"

// docs/manual.md states these.

/** Some steps keep a `Map` of all rows, and V8's holds 2²⁴ entries. */
export const MOST_ROWS = 16_000_000
/** A row's handle and its places in the lists of an export, with room to collect garbage. Its id comes on top. */
const HEAP_BYTES_PER_ROW = 200
const HEAP_BYTES_TO_START = 100_000_000

const IN_PARTS = "Convert the sources in parts, each to a folder of its own"

/** Refuses a run that has more rows than it can keep track of, where V8 would abort it later. */
export function requireRoomForRows(
  rows: number,
  idCharacters: number,
  heapBytes = getHeapStatistics().heap_size_limit,
) {
  const limit = MOST_ROWS.toLocaleString("en-US")
  if (rows > MOST_ROWS) throw usageError(`The sources have more than ${limit} rows, the limit of one run. ${IN_PARTS}.`)
  if (HEAP_BYTES_TO_START + rows * HEAP_BYTES_PER_ROW + idCharacters <= heapBytes) return
  const megabytes = Math.round(heapBytes / 2 ** 20)
  throw usageError(
    `The sources have at least ${counted(rows, "row")}, more than Node's heap of ${megabytes} MB can keep track of. ` +
      `${IN_PARTS}, or set NODE_OPTIONS=--max-old-space-size=${Math.max(4096, 2 * megabytes)}.`,
  )
}
