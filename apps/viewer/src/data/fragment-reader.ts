import type { Storages } from "@trajmill/io/open/storages"
import { inspect, isProbed, type Probed } from "@trajmill/media/inspect"
import { LEFT_OUT, type MediaTable } from "@trajmill/media/table"
import { BadRow } from "@trajmill/model/finding"
import type { CatalogEntry } from "@trajmill/pipeline/rows/entry"
import { pointerOf } from "@trajmill/pipeline/rows/entry"
import { FragmentReader } from "@trajmill/pipeline/rows/fragment"
import { assemble } from "@trajmill/pipeline/rows/spec"
import type { RowReader } from "./dataset.ts"
import type { MediaReader } from "./readers.ts"

async function* storedRows(storages: Storages, rows: ReadonlyArray<CatalogEntry>) {
  const fragments = new FragmentReader(storages)
  try {
    for (const row of rows) yield { ...(await fragments.read(pointerOf(row))), licence: row.licence }
  } finally {
    await fragments.close()
  }
}

/** Reads raw sources' rows from their fragments, and their media where it lies. */
export function fragmentReader(
  storages: Storages,
  rows: ReadonlyArray<CatalogEntry>,
  table: MediaTable,
  media: MediaReader,
) {
  const rowAt = (place: number) => rows[place] as CatalogEntry

  async function stored(place: number) {
    const fragments = new FragmentReader(storages)
    return fragments.read(pointerOf(rowAt(place))).finally(() => fragments.close())
  }

  async function probed(mediaId: number): Promise<Probed> {
    const content = table.contentOf(mediaId)
    if (content >= 0) return table.contents.probedOf(content)
    const inspected = await inspect(() => media.read(table.originOf(mediaId)), "structure")
    if (isProbed(inspected)) return inspected
    throw new BadRow(inspected.code, `${table.nameOf(mediaId) || "An embedded item"} ${inspected.message}.`)
  }

  async function whole(place: number) {
    const row = rowAt(place)
    const facts = []
    for (const mediaId of row.mediaIds) facts.push(mediaId === LEFT_OUT ? null : await probed(mediaId))
    const { id, source, licence, split } = row
    const spec = { stored: pointerOf(row), id, source: source.name, licence, split, media: facts }
    return assemble(await stored(place), spec)
  }

  return {
    async content(place) {
      const { licence, mediaIds } = rowAt(place)
      // Without the frames that an export leaves out, the other media has new slots.
      const row = await (mediaIds.includes(LEFT_OUT) ? whole(place) : stored(place))
      const { messages, tools, targets, dialect, extra, media, spelling } = row
      return { messages, tools, targets, dialect, extra, media, spelling, licence }
    },
    scan: () => storedRows(storages, rows),
    whole,
    labels: async (place) => rowAt(place),
    bytes(place, slot) {
      const mediaIds = rowAt(place).mediaIds.filter((mediaId) => mediaId !== LEFT_OUT)
      return media.read(table.originOf(mediaIds[slot] as number))
    },
  } satisfies RowReader
}
