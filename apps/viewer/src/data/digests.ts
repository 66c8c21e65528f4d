import type { Storages } from "@trajmill/io/open/storages"
import { RowDigests } from "@trajmill/pipeline/keyed/row-digests"
import type { DigestedRow } from "@trajmill/pipeline/keyed/stale-marks"
import type { Catalog } from "@trajmill/pipeline/read/catalog"
import type { Row } from "@trajmill/pipeline/table/row"
import { parseDigest, recordedDigestOf } from "@trajmill/pipeline/table/source-digest"
import { indexedRows } from "@trajmill/store/indexes"
import type { Summary } from "@trajmill/store/summary"
import type { PartDigests } from "./dataset.ts"
import type { Stored } from "./stored.ts"

// Only marks need these, so nothing is read until one does.

export function rawDigests(storages: Storages, catalog: Catalog, rows: ReadonlyArray<Row>): PartDigests {
  const opened = (): Promise<RowDigests> => RowDigests.open(storages, catalog)
  return {
    at: async (places) => (await opened()).of(places.map((place) => rows[place] as Row)),
    withText: async (texts) => (await opened()).withText(texts),
  }
}

async function readDigests({ storage, manifest }: Stored): Promise<Map<string, DigestedRow>> {
  const rows = new Map<string, DigestedRow>()
  for await (const row of indexedRows(storage, manifest))
    rows.set(row.id, { id: row.id, digest: recordedDigestOf(row) })
  return rows
}

export function storedDigests(stored: Stored, summary: Summary): PartDigests {
  let byId: Map<string, DigestedRow> | undefined
  return {
    async at(places) {
      byId ??= await readDigests(stored)
      return places.map((place) => byId?.get(summary.rows[place]?.id ?? ""))
    },
    async withText(texts) {
      byId ??= await readDigests(stored)
      return [...byId.values()].filter(({ digest }) => texts.has(parseDigest(digest).text))
    },
  }
}
