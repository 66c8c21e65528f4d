import { displayUri } from "@trajmill/io/open/storages"
import { groupBy, Tally } from "../collections.ts"
import type { IndexedRow } from "../dataset/indexes.ts"
import type { Manifest, ManifestSource } from "../dataset/manifest.ts"
import { sha256 } from "../digest.ts"
import type { Row } from "../ingest/catalog.ts"
import type { Ledger } from "../ingest/ledger.ts"
import { LEFT_OUT, type MediaTable } from "../ingest/media-table.ts"
import type { NamedSource } from "../plan/source-plan.ts"
import { DIGEST_FIELDS, DIGEST_LENGTH } from "../units/digests.ts"

// What the manifest and the row index say about an export's rows.

export function mediaTotals(media: MediaTable, rows: ReadonlyArray<Row>): Omit<Manifest["media"], "mode" | "named"> {
  const seen = new Uint8Array(media.contents.count)
  const totals = { references: 0, referencedBytes: 0, distinct: 0, distinctBytes: 0 }
  for (const row of rows) {
    for (const slot of row.slots) {
      if (slot === LEFT_OUT) continue
      const content = media.contentOf(slot)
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
  rows: ReadonlyArray<Row>,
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

export function* indexOfRows(media: MediaTable, rows: ReadonlyArray<Row>): Generator<IndexedRow> {
  for (const row of rows) {
    const { id, positions, kind, domain, modality, licence, split, digests } = row
    const fields: Record<string, string | null> = { kind, domain, modality, licence, split }
    for (const [at, field] of DIGEST_FIELDS.entries())
      fields[field] = digests.slice(at * DIGEST_LENGTH, (at + 1) * DIGEST_LENGTH)
    const hashes = row.slots.map((slot) => (slot === LEFT_OUT ? "" : media.contents.hashOf(media.contentOf(slot))))
    fields.media = sha256(hashes.join("")).slice(0, DIGEST_LENGTH)
    yield { id, positions, fields }
  }
}
