import type { ExportSummary, PartitionSummary } from "@trajmill/dialects/exporter"
import type { Storages } from "@trajmill/io/open/storages"
import { mapAtOnce } from "@trajmill/io/storage/overlap"
import { readAll } from "@trajmill/io/storage/storage"
import { widestColumns } from "@trajmill/io/tables/inferred"
import { isError } from "@trajmill/model/finding"
import { asLines, groupBy, sumOf } from "../collections.ts"
import { FORMAT_VERSION, GENERATOR, type Manifest, type StoredFile } from "../dataset/manifest.ts"
import { identityOf, keyOf } from "../digest.ts"
import type { Row } from "../ingest/catalog.ts"
import type { Ledger } from "../ingest/ledger.ts"
import type { Product, Publication } from "../output/commit.ts"
import { CARD, contentNamed, REJECTS, WARNINGS } from "../output/layout.ts"
import { requireFile } from "../plan/own-output.ts"
import type { NamedSource } from "../plan/source-plan.ts"
import { listFilesOf, type Outcome } from "../select/outcome.ts"
import { cardOf } from "./card.ts"
import { describeSources, mediaTotals } from "./describe.ts"
import { contentAt } from "./found-media.ts"
import type { RenderedShard } from "./shards.ts"
import { type RowIndexes, stage, stageCover, stageIndex } from "./staging.ts"
import { distinctSlots, type StoredMedia } from "./store-media.ts"
import type { Writing } from "./writing.ts"

export interface Written {
  readonly sources: ReadonlyArray<NamedSource>
  readonly rows: ReadonlyArray<Row>
  readonly ledger: Ledger
  readonly shards: ReadonlyArray<RenderedShard>
  readonly stored: StoredMedia
  readonly indexes: RowIndexes
  readonly outcome: Outcome
}

const recordOf = ({ path, bytes, sha256 }: StoredFile): StoredFile => ({ path, bytes, sha256 })

const summariesOf = (shards: ReadonlyArray<RenderedShard>): PartitionSummary[] =>
  Array.from(
    groupBy(shards, (shard) => shard.partition),
    ([{ name, table, split, folder }, own]) => {
      const files = own.flatMap((shard) => shard.files)
      const results = own.flatMap((shard) => shard.result.files)
      return {
        name,
        table,
        split,
        folder,
        files: files.map(({ path }) => path),
        rows: sumOf(files, (file) => file.rows),
        found: widestColumns(results.map(({ found }) => found)),
        beside: results.map(({ beside }) => beside),
      }
    },
  ).filter(({ files }) => files.length > 0)

/** Stages the media index and the attachments, and describes the whole dataset. */
export async function preparePublication(storages: Storages, writing: Writing, written: Written): Promise<Publication> {
  const { plan, media, output } = writing
  const { target, settings } = plan
  const { rows, ledger, stored } = written
  const shards = written.shards.flatMap((shard) => shard.files)
  const products: Product[] = [...shards, ...(stored.archives ?? [])]

  const listed = (product: Product) => {
    products.push(product)
    return recordOf(product)
  }
  const attachmentsOf = async (source: NamedSource) => {
    // A layout has them under their own names, and a trainer has no use for them.
    const wanted = target.layout ? ledger.accountOf(source).written > 0 : target.name === "canonical"
    const attached = []
    for (const { name, uri, path } of wanted ? source.attachments : []) {
      const storage = await storages.open(uri)
      const key = keyOf("attachment", identityOf(uri, await requireFile(storage, path)))
      const read = async () => (await readAll(storage, path)).toString("base64")
      const bytes = Buffer.from(await writing.jobs.memo(key, read), "base64")
      const stem = `sources/${keyOf(source.name, name).slice(0, 8)}`
      const pathOf = (sha256: string) => (target.layout ? name : contentNamed(stem, sha256, "bin"))
      attached.push({ name, ...listed(await stage(output, pathOf, (sink) => sink.write(bytes))) })
    }
    return attached
  }

  const summary: ExportSummary = { settings, partitions: summariesOf(written.shards) }
  const companions = { ...target.companions?.(summary), ...listFilesOf(written.outcome.lists) }
  const sources = []
  for (const [at, source] of describeSources(written.sources, rows, ledger, settings.media === "reference").entries()) {
    sources.push({ ...source, attachments: await attachmentsOf(written.sources[at] as NamedSource) })
  }
  const manifest: Manifest = {
    formatVersion: FORMAT_VERSION,
    generator: GENERATOR,
    target: target.name,
    format: settings.format,
    options: plan.record,
    rows: ledger.totals,
    sources,
    findings: ledger.findingCounts,
    filtered: ledger.filtered.toRecord(),
    changes: ledger.changes.toRecord(),
    selection: written.outcome.report,
    media: { mode: settings.media, named: target.layout !== undefined, ...mediaTotals(media, rows) },
    tables: Object.fromEntries(Object.entries(target.tables).map(([name, table]) => [name, table.columns(settings)])),
    shards: shards.map(({ staged: _, ...shard }) => shard),
    archives: (stored.archives ?? []).map(recordOf),
    index: {
      rows: listed(written.indexes.rows),
      media: listed(await stageIndex(output, "media", asLines(stored.index))),
      summary: listed(written.indexes.summary),
    },
    covers: [CARD, REJECTS, WARNINGS, ...Object.keys(companions)],
  }

  const { findings } = ledger
  const texts = {
    [CARD]: cardOf(manifest, summary, target.usage(summary)),
    [REJECTS]: asLines(findings.filter(isError)),
    [WARNINGS]: asLines(findings.filter((finding) => !isError(finding))),
    ...companions,
  }
  const covers: Product[] = []
  for (const [path, text] of Object.entries(texts)) covers.push(await stageCover(output, path, text))
  const arrivals = [...(stored.loose?.arrivals ?? [])]
  const inPlace = await mapAtOnce(output.storage, products, (product) => output.has(product))
  for (const [at, product] of products.entries()) if (!inPlace[at]) arrivals.push(product)
  const kept = new Uint8Array(media.contents.count)
  const byHash = settings.media === "files" && !target.layout
  for (const slot of byHash ? distinctSlots(media, rows) : []) kept[media.contentOf(slot)] = 1
  const usesMedia = (path: string) => kept[contentAt(media, path)] === 1
  return { manifest, arrivals, covers, looseMedia: stored.loose?.all ?? [], usesMedia }
}
