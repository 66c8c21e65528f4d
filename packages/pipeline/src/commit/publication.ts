import type { ExportSummary, PartitionSummary } from "@trajmill/dialects/exporter"
import { columnsWithAdded } from "@trajmill/dialects/trainer/added-columns"
import type { Memo } from "@trajmill/engine/cache"
import { asLines, groupBy, sumOf } from "@trajmill/engine/collections"
import { identityOf, keyOf } from "@trajmill/engine/digest"
import { widestColumns } from "@trajmill/io/json/inferred"
import type { Storages } from "@trajmill/io/open/storages"
import { mapAtOnce } from "@trajmill/io/storage/overlap"
import { readAll } from "@trajmill/io/storage/storage"
import { writeMeasured } from "@trajmill/io/storage/writing"
import type { Product, Publication } from "@trajmill/store/commit"
import { CARD, contentNamed, FILTERED, REJECTS, WARNINGS, WITHHELD } from "@trajmill/store/layout"
import { formatVersionFor, GENERATOR, type Manifest, type StoredFile } from "@trajmill/store/manifest"
import type { Output } from "@trajmill/store/output"
import { stage, stageCover, stageIndex, writeTexts } from "@trajmill/store/staging"
import * as Schema from "effect/Schema"
import { contentAt } from "../media/found-media.ts"
import type { Accounts } from "../operations/accounts.ts"
import type { MergedReport, SelectionLists } from "../operations/report.ts"
import { rememberCautions } from "../read/remembered-cautions.ts"
import { distinctMediaIds } from "../sinks/sink.ts"
import { sinkOf } from "../sinks/sinks.ts"
import { requireFile } from "../sources/own-output.ts"
import type { NamedSource } from "../sources/source-plan.ts"
import { countChanges } from "../write/changes.ts"
import { describeSources, mediaTotals, type RowIndexes } from "../write/indexes.ts"
import type { RenderedShard } from "../write/render.ts"
import type { Written } from "../write/write.ts"
import { cardOf } from "./card.ts"

const ATTACHMENT = { name: "attachment", version: 1, output: Schema.String }

const recordOf = ({ path, bytes, sha256 }: StoredFile): StoredFile => ({ path, bytes, sha256 })

const summariesOf = (shards: ReadonlyArray<RenderedShard>): PartitionSummary[] =>
  Array.from(
    groupBy(shards, (shard) => shard.partition),
    ([{ name, table, split, frameRate, folder }, own]) => {
      const files = own.flatMap((shard) => shard.files)
      const results = own.flatMap((shard) => shard.result.files)
      return {
        name,
        table,
        split,
        frameRate,
        folder,
        files: files.map(({ path }) => path),
        rows: sumOf(files, (file) => file.rows),
        found: widestColumns(results.map(({ found }) => found)),
        beside: results.map(({ beside }) => beside),
      }
    },
  ).filter(({ files }) => files.length > 0)

/** Keeps for the user, where `publish` does not look, what the dataset's own files leave out of their findings. */
async function keepWithheld({ storage }: Output, accounts: Accounts): Promise<void> {
  const findings = () => accounts.eachWithheld("error", "warning")
  if (!findings().next().done) await writeMeasured(storage, WITHHELD, (sink) => writeTexts(sink, asLines(findings())))
  else if (await storage.stat(WITHHELD)) await storage.remove([WITHHELD])
}

/** The lists as the text of files beside the manifest. */
function listFilesOf({ duplicates, contaminated, nearDuplicates, unmatchedIds }: SelectionLists) {
  const lists = { duplicates, contaminated, "near-duplicates": nearDuplicates, "unmatched-ids": unmatchedIds }
  return Object.fromEntries(
    Object.entries(lists).flatMap(([name, lines]) =>
      lines ? [[`${name}.jsonl`, asLines<unknown>(lines)] as const] : [],
    ),
  )
}

/** What is known of an export once all its rows are written. */
interface Closed {
  readonly indexes: RowIndexes
  readonly accounts: Accounts
  readonly report: MergedReport
}

/** Stages the media index and the attachments, and describes the whole dataset. */
export async function preparePublication(
  { storages, memo, output }: { readonly storages: Storages; readonly memo: Memo; readonly output: Output },
  written: Written,
  { indexes, accounts, report }: Closed,
): Promise<Publication> {
  const { rows, stored } = written
  const { plan, catalog, steps } = written.run
  const { media } = catalog
  const { exporter: target, settings } = plan
  const sink = sinkOf(plan)
  const shards = written.shards.flatMap((shard) => shard.files)
  const products: Product[] = [...shards, ...(stored.archives ?? [])]

  const listed = (product: Product) => {
    products.push(product)
    return recordOf(product)
  }
  const attachmentsOf = async (source: NamedSource) => {
    // A layout has them under their own names, and a trainer has no use for them.
    const wanted = target.layout ? accounts.accountOf(source).written > 0 : target.name === "canonical"
    const attached = []
    for (const { name, uri, path } of wanted ? source.attachments : []) {
      const storage = await storages.open(uri)
      const identity = identityOf(uri, await requireFile(storage, path))
      const read = async () => (await readAll(storage, path)).toString("base64")
      const bytes = Buffer.from(await memo(ATTACHMENT, identity, read), "base64")
      const stem = `sources/${keyOf(source.name, name).slice(0, 8)}`
      const pathOf = (sha256: string) => (target.layout ? name : contentNamed(stem, sha256, "bin"))
      attached.push({ name, ...listed(await stage(output, pathOf, (sink) => sink.write(bytes))) })
    }
    return attached
  }

  const summary: ExportSummary = { settings, profile: plan.profile, partitions: summariesOf(written.shards) }
  const companions = {
    [FILTERED]: asLines(accounts.filteredRows()),
    ...target.companions?.(summary),
    ...listFilesOf(report.lists),
  }
  const sources = []
  for (const [at, source] of describeSources(catalog, rows, accounts, sink.withLocations ?? false).entries()) {
    sources.push({ ...source, attachments: await attachmentsOf(catalog.sources[at] as NamedSource) })
  }
  const manifest: Manifest = {
    formatVersion: formatVersionFor(settings.hasPairs),
    generator: GENERATOR,
    target: target.name,
    format: settings.format,
    options: {
      ...plan.record,
      ...(steps.length > 0 && {
        transform: steps.map(({ kind, label, settings, where, group, code }) => ({
          [kind]: settings ?? label,
          // Our own steps have it among their settings.
          group: code === undefined ? undefined : group?.expression,
          where: where?.expression,
        })),
      }),
    },
    rows: accounts.totals,
    hasMadeRows: rows.some((row) => row.ancestorId !== undefined) || undefined,
    sources,
    findings: accounts.findingCounts,
    filtered: accounts.filtered.toRecord(),
    ...countChanges(rows, written.shards),
    steps: steps.length > 0 ? accounts.stepTotals : undefined,
    selection: report.selection,
    media: { mode: settings.media, named: target.layout !== undefined, ...mediaTotals(media, rows) },
    tables: Object.fromEntries(
      Object.entries(target.tables).map(([name, table]) => [name, columnsWithAdded(table, settings)]),
    ),
    shards: shards.map(({ staged: _, ...shard }) => shard),
    archives: (stored.archives ?? []).map(recordOf),
    index: {
      rows: listed(indexes.rows),
      media: listed(await stageIndex(output, "media", (sink) => writeTexts(sink, asLines(stored.index)))),
      summary: listed(indexes.summary),
    },
    covers: [CARD, REJECTS, WARNINGS, ...Object.keys(companions)],
  }

  const texts = {
    [CARD]: cardOf(manifest, summary, target.usage(summary), rows),
    [REJECTS]: asLines(accounts.eachPublished("error")),
    [WARNINGS]: asLines(accounts.eachPublished("warning")),
    ...companions,
  }
  await keepWithheld(output, accounts)
  const covers: Product[] = []
  for (const [path, text] of Object.entries(texts)) covers.push(await stageCover(output, path, text))
  const arrivals = [...(stored.loose?.arrivals ?? [])]
  const inPlace = await mapAtOnce(output.storage, products, (product) => output.has(product))
  for (const [at, product] of products.entries()) if (!inPlace[at]) arrivals.push(product)
  const kept = new Uint8Array(media.contents.count)
  for (const mediaId of sink.storesByHash ? distinctMediaIds(media, rows) : []) kept[media.contentOf(mediaId)] = 1
  await rememberCautions(output.storage, manifest, media, kept)
  const usesMedia = (path: string) => kept[contentAt(media, path)] === 1
  return { manifest, arrivals, covers, looseMedia: stored.loose?.all ?? [], usesMedia }
}
