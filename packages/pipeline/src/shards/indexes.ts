import { Tally } from "@trajmill/engine/collections"
import { ByteBuilder } from "@trajmill/io/byte-builder"
import { withoutSeparators } from "@trajmill/io/json/text"
import type { Storages } from "@trajmill/io/open/storages"
import { displayUri } from "@trajmill/io/open/storages"
import { quoted } from "@trajmill/io/remembering"
import type { MeasuredSink } from "@trajmill/io/storage/writing"
import { LEFT_OUT, type MediaTable } from "@trajmill/media/table"
import type { Manifest, ManifestSource } from "@trajmill/store/manifest"
import type { Output } from "@trajmill/store/output"
import { stageIndex, writeInTurn, writeTexts } from "@trajmill/store/staging"
import { SUMMARY_BLOCK_ROWS, summaryLines } from "@trajmill/store/summary"
import { RowDigests } from "../keyed/row-digests.ts"
import type { Catalog } from "../rows/catalog.ts"
import { DIGEST_FIELDS, digest } from "../rows/digests.ts"
import type { CatalogEntry, Entries } from "../rows/entry.ts"
import { RowSet } from "../rows/entry.ts"
import type { Ledger } from "../rows/ledger.ts"
import { readPreviews } from "../rows/previews.ts"
import { haveSameLabels } from "../rows/spec.ts"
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
  { sources, counts, plans }: Catalog,
  rows: ReadonlyArray<CatalogEntry>,
  ledger: Ledger,
  referenced: boolean,
): Omit<ManifestSource, "attachments">[] {
  const licences = new Map(sources.map((source) => [source, new Tally()]))
  for (const row of rows) if (!row.isCopy) licences.get(row.source)?.add(row.licence ?? "unknown")
  return sources.map((source) => {
    const reader = plans.find((plan) => plan.sources.includes(source))?.reader
    return {
      name: source.name,
      dialect: source.dialect,
      revision: source.revision,
      rows: { ...ledger.accountOf(source) },
      licences: (licences.get(source) as Tally).toRecord(),
      takenKeys: counts.get(source)?.takenKeys,
      read: reader?.mapping ?? reader?.script,
      columns: source.columns,
      roots: referenced ? source.media.roots.map(displayUri) : undefined,
      archives: referenced ? source.media.archives.map(({ path }) => path) : undefined,
    }
  })
}

const NO_MEDIA = digest("")

const WRITTEN_AT_ONCE = 1 << 18
const FIELD_STARTS = DIGEST_FIELDS.map((field, at) => Buffer.from(`${at === 0 ? "" : '"'},"${field}":"`))

const labelsOf = ({ kind, domain, modality, licence, split }: CatalogEntry) =>
  Buffer.from(
    `],"fields":${withoutSeparators(JSON.stringify({ kind, domain, modality, licence, split })).slice(0, -1)}`,
  )

/** Each line is an `IndexedRow`. It is put together by hand, since `JSON.stringify` takes four times as long. */
async function writeRowIndex(sink: MeasuredSink, media: MediaTable, digests: RowDigests, rows: Entries) {
  const out = new ByteBuilder()
  const hashOf = (mediaId: number) => (mediaId === LEFT_OUT ? "" : media.contents.hashOf(media.contentOf(mediaId)))
  let labelled: { row: CatalogEntry; labels: Buffer } | undefined
  for (const row of rows) {
    const { positions, mediaIds } = row
    out
      .text('{"id":')
      .text(withoutSeparators(JSON.stringify(row.id)))
      .text(',"positions":[')
    for (const position of positions) {
      out.text(position === positions[0] ? '{"file":' : ',{"file":').text(quoted(position.file))
      out.text(',"row":').count(position.row).text("}")
    }
    if (!(labelled && haveSameLabels(row, labelled.row) && row.modality === labelled.row.modality))
      labelled = { row, labels: labelsOf(row) }
    out.bytes(labelled.labels)
    for (let at = 0; at < FIELD_STARTS.length; at++) row.writeDigests(out.bytes(FIELD_STARTS[at] as Buffer), at, at + 1)
    out
      .text('","media":"')
      .text(mediaIds.length > 0 ? digest(mediaIds.map(hashOf).join("")) : NO_MEDIA)
      .text('"},"digest":"')
      .text(digests.ofRead(row))
      .text('"}\n')
    if (out.length > WRITTEN_AT_ONCE) await writeInTurn(sink, out.take())
  }
  await sink.write(out.take())
}

// Enough that a shuffle has several rows to read in each fragment that it opens.
const SUMMARISED_AT_ONCE = 64 * SUMMARY_BLOCK_ROWS

function* inShardOrder(rows: Entries, shards: ReadonlyArray<PlannedShard>): Generator<Entries> {
  const [written, met] = [new RowSet(rows), new RowSet()]
  let batch: CatalogEntry[] = []
  for (const shard of shards) {
    for (const row of shard.rows) {
      if (!(written.has(row) && met.add(row)) || batch.push(row) < SUMMARISED_AT_ONCE) continue
      yield batch
      batch = []
    }
  }
  yield batch
}

/** The indexes that follow from the rows alone. */
export async function stageRowIndexes(
  storages: Storages,
  output: Output,
  catalog: Catalog,
  rows: Entries,
  shards: ReadonlyArray<PlannedShard>,
) {
  const { media } = catalog
  const digests = await RowDigests.open(storages, catalog)
  const summariser = new Summariser(media)
  const writeSummary = async (sink: MeasuredSink) => {
    for (const batch of inShardOrder(rows, shards)) {
      const previews = await readPreviews(storages, batch)
      const summarise = (start: number, end: number) =>
        summariser.add(batch.slice(start, end), previews.slice(start, end))
      await writeTexts(sink, summaryLines(batch.length, summarise))
    }
  }
  return {
    rows: await stageIndex(output, "rows", (sink) => writeRowIndex(sink, media, digests, rows)),
    summary: await stageIndex(output, "summary", writeSummary),
  }
}
export type RowIndexes = Awaited<ReturnType<typeof stageRowIndexes>>
