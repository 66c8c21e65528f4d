import type { Storages } from "@trajmill/io/open/storages"
import { BadRow } from "@trajmill/model/finding"
import { pointerOf, type Row } from "@trajmill/pipeline/ingest/catalog"
import type { MediaTable } from "@trajmill/pipeline/ingest/media-table"
import { assemble } from "@trajmill/pipeline/units/assemble"
import { FragmentReader } from "@trajmill/pipeline/units/fragment"
import { inspect } from "@trajmill/pipeline/units/inspect"
import { isProbed, type Probed } from "@trajmill/pipeline/units/unit"
import type { RowReader } from "./dataset.ts"
import type { MediaReader } from "./readers.ts"

async function* storedRows(storages: Storages, rows: ReadonlyArray<Row>) {
  const fragments = new FragmentReader(storages)
  try {
    for (const row of rows) yield await fragments.read(pointerOf(row))
  } finally {
    await fragments.close()
  }
}

/** Reads raw sources' rows from what the row pass left, and their media where it lies. */
export function fragmentReader(storages: Storages, rows: ReadonlyArray<Row>, table: MediaTable, media: MediaReader) {
  const rowAt = (place: number) => rows[place] as Row

  async function stored(place: number) {
    const fragments = new FragmentReader(storages)
    return fragments.read(pointerOf(rowAt(place))).finally(() => fragments.close())
  }

  async function probed(slot: number): Promise<Probed> {
    const content = table.contentOf(slot)
    if (content >= 0) return table.contents.probedOf(content)
    const inspected = await inspect(() => media.read(table.originOf(slot)), "structure")
    if (isProbed(inspected)) return inspected
    throw new BadRow(inspected.code, `${table.nameOf(slot) || "An embedded item"} ${inspected.message}.`)
  }

  return {
    async content(place) {
      const { messages, tools, targets, dialect, extra, media } = await stored(place)
      return { messages, tools, targets, dialect, extra, media, licence: rowAt(place).licence }
    },
    scan: () => storedRows(storages, rows),
    async whole(place) {
      const row = rowAt(place)
      const facts = []
      for (const slot of row.slots) facts.push(await probed(slot))
      return assemble(await stored(place), { ...row, stored: pointerOf(row), source: row.source.name, media: facts })
    },
    labels: async (place) => rowAt(place),
    bytes: (place, slot) => media.read(table.originOf(rowAt(place).slots[slot] as number)),
  } satisfies RowReader
}
