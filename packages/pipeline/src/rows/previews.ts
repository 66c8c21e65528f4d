import { groupBy } from "@trajmill/engine/collections"
import type { Storages } from "@trajmill/io/open/storages"
import { mapAtOnce } from "@trajmill/io/storage/overlap"
import { ReadAhead } from "@trajmill/io/storage/reading"
import { withSource } from "@trajmill/io/storage/storage"
import type { CatalogEntry, Entries } from "./entry.ts"
import { PREVIEW_BYTES } from "./fragment.ts"

/** The start of each row's question. Previews would double the catalog's memory, so they stay in the fragments. */
export async function readPreviews(storages: Storages, rows: Entries): Promise<string[]> {
  const previews = new Array<string>(rows.length)
  const rowAt = (place: number) => rows[place] as CatalogEntry
  const byFragment = groupBy(rows.keys(), (place) => rowAt(place).fragment)
  for (const [uri, fragments] of groupBy(byFragment, ([{ uri }]) => uri)) {
    const storage = await storages.open(uri)
    await mapAtOnce(storage, fragments, ([{ file }, places]) =>
      withSource(storage, file, async (source) => {
        const bytes = new ReadAhead(source, source.requestCost)
        for (const place of places.sort((a, b) => rowAt(a).previewOffset - rowAt(b).previewOffset)) {
          const offset = rowAt(place).previewOffset
          const length = Math.min(PREVIEW_BYTES, source.size - offset)
          const line = bytes.peek(offset, length) ?? (await bytes.read(offset, length))
          previews[place] = line.toString("utf8", 0, line.indexOf(0x0a))
        }
      }),
    )
  }
  return previews
}
