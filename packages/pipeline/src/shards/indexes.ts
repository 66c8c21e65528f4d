import { asLines, groupBy, Tally } from "@trajmill/engine/collections"
import { sha256 } from "@trajmill/engine/digest"
import { displayUri } from "@trajmill/io/open/storages"
import { LEFT_OUT, type MediaTable } from "@trajmill/media/table"
import type { IndexedRow } from "@trajmill/store/indexes"
import type { Manifest, ManifestSource } from "@trajmill/store/manifest"
import type { Output } from "@trajmill/store/output"
import { stageIndex } from "@trajmill/store/staging"
import { summaryLines } from "@trajmill/store/summary"
import type { CatalogEntry, Entries } from "../rows/catalog.ts"
import { DIGEST_FIELDS, DIGEST_LENGTH } from "../rows/digests.ts"
import type { Ledger } from "../rows/ledger.ts"
import type { NamedSource } from "../sources/source-plan.ts"
import type { PlannedShard } from "./split.ts"
import { Summariser } from "./summariser.ts"

// What the manifest and the row index say about an export's rows.

export function mediaTotals(
  media: MediaTable,
  rows: ReadonlyArray<CatalogEntry>,
): Omit<Manifest["media"], "mode" | "named"> {
  const seen = new Uint8Array(media.contents.count)
  const totals = { references: 0, referencedBytes: 0, distinct: 0, distinctBytes: 0 }
  for (const row of rows) {
    for (const mediaId of row.mediaIds) {
      if (mediaId === LEFT_OUT) continue
      const content = media.contentOf(mediaId)
      const bytes = media.contents.bytesOf(content)
      totals.references++
      totals.referencedBytes += bytes
      if (seen[content]) continue
      seen[content] = 1
      totals.distinct++
      totals.distinctBytes += bytes
    }
  }
  return { ...totals, savedBytes: totals.referencedBytes - totals.distinctBytes }
}

export function describeSources(
  sources: ReadonlyArray<NamedSource>,
  rows: ReadonlyArray<CatalogEntry>,
  ledger: Ledger,
  referenced: boolean,
): Omit<ManifestSource, "attachments">[] {
  const bySource = groupBy(
    rows.filter((row) => !row.isCopy),
    (row) => row.source,
  )
  return sources.map((source) => {
    const licences = new Tally()
    for (const { licence } of bySource.get(source) ?? []) licences.add(licence ?? "unknown")
    return {
      name: source.name,
      dialect: source.dialect,
      revision: source.revision,
      rows: { ...ledger.accountOf(source) },
      licences: licences.toRecord(),
      columns: source.columns,
      roots: referenced ? source.media.roots.map(displayUri) : undefined,
      archives: referenced ? source.media.archives.map(({ path }) => path) : undefined,
    }
  })
}

function* indexOfRows(media: MediaTable, rows: ReadonlyArray<CatalogEntry>): Generator<IndexedRow> {
  for (const row of rows) {
    const { id, positions, kind, domain, modality, licence, split, digests } = row
    const fields: Record<string, string | null> = { kind, domain, modality, licence, split }
    for (const [at, field] of DIGEST_FIELDS.entries())
      fields[field] = digests.slice(at * DIGEST_LENGTH, (at + 1) * DIGEST_LENGTH)
    const hashes = row.mediaIds.map((mediaId) =>
      mediaId === LEFT_OUT ? "" : media.contents.hashOf(media.contentOf(mediaId)),
    )
    fields.media = sha256(hashes.join("")).slice(0, DIGEST_LENGTH)
    yield { id, positions, fields }
  }
}

/** The indexes that follow from the rows alone. */
export async function stageRowIndexes(
  output: Output,
  media: MediaTable,
  rows: Entries,
  shards: ReadonlyArray<PlannedShard>,
) {
  const unmet = new Set(rows)
  const inShardOrder = shards.flatMap((shard) => shard.rows.filter((row) => unmet.delete(row)))
  const summariser = new Summariser(media)
  return {
    rows: await stageIndex(output, "rows", asLines(indexOfRows(media, rows))),
    summary: await stageIndex(
      output,
      "summary",
      asLines(
        summaryLines(inShardOrder, (block) => summariser.add(block)),
        String,
      ),
    ),
  }
}
export type RowIndexes = Awaited<ReturnType<typeof stageRowIndexes>>
