import type { Storages } from "@trajmill/io/open/storages"
import { inspect, isProbed, type Probed } from "@trajmill/media/inspect"
import { LEFT_OUT, type MediaTable } from "@trajmill/media/table"
import { BadRow } from "@trajmill/model/finding"
import type { StoredRow } from "@trajmill/pipeline/table/codec"
import type { Row } from "@trajmill/pipeline/table/row"
import { labelOf } from "@trajmill/pipeline/table/row-list"
import { assemble } from "@trajmill/pipeline/table/spec"
import { readStoredRows, storedBatches } from "@trajmill/pipeline/table/stored-rows"
import type { RowReader } from "./dataset.ts"
import type { MediaReader } from "./readers.ts"

async function* storedRows(storages: Storages, rows: ReadonlyArray<Row>) {
  let place = 0
  for await (const batch of storedBatches(
    storages,
    rows.map((row) => row.pointer),
  ))
    for (const stored of batch) yield { ...stored, licence: (rows[place++] as Row).licence }
}

/** Reads raw sources' rows from their fragments, and their media where it lies. */
export function fragmentReader(storages: Storages, rows: ReadonlyArray<Row>, table: MediaTable, media: MediaReader) {
  const rowAt = (place: number) => rows[place] as Row

  const stored = async (place: number): Promise<StoredRow> =>
    (await readStoredRows(storages, [rowAt(place).pointer]))[0] as StoredRow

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
    const spec = { ...row.pointer, ownId: row.ownId, label: labelOf(row), media: { probes: facts } }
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
