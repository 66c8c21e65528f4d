import { Tally } from "@trajmill/engine/collections"
import { attempt } from "@trajmill/engine/errors"
import { runUnits } from "@trajmill/engine/runner"
import { StorageAccess } from "@trajmill/engine/services"
import { displayUri } from "@trajmill/io/open/storages"
import { LEFT_OUT, type MediaTable } from "@trajmill/media/table"
import type { Product } from "@trajmill/store/commit"
import type { Manifest, ManifestSource } from "@trajmill/store/manifest"
import type { Output } from "@trajmill/store/output"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { RowDigests } from "../keyed/row-digests.ts"
import type { Accounts } from "../operations/accounts.ts"
import type { Running } from "../operations/operation.ts"
import type { Catalog } from "../read/catalog.ts"
import { RowSet } from "../table/row.ts"
import type { Table } from "../table/table.ts"
import { indexProduct, planIndex } from "./index-parts.ts"
import { rowIndexParts, rowIndexTask } from "./row-index.ts"
import { summaryParts, summaryTask } from "./summary-index.ts"
import type { Written } from "./write.ts"

// What the manifest and the row index say about an export's rows.

export function mediaTotals(media: MediaTable, rows: Table): Omit<Manifest["media"], "mode" | "named"> {
  const seen = new Uint8Array(media.contents.count)
  const totals = { references: 0, referencedBytes: 0, distinct: 0, distinctBytes: 0 }
  for (const row of media.count > 0 ? rows : []) {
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
  rows: Table,
  accounts: Accounts,
  referenced: boolean,
): Omit<ManifestSource, "attachments">[] {
  const licences = new Map(sources.map((source) => [source, new Tally()]))
  for (const row of rows) if (!row.isRepeat) licences.get(row.source)?.add(row.licence ?? "unknown")
  return sources.map((source) => {
    const reader = plans.find((plan) => plan.sources.includes(source))?.reader
    return {
      name: source.name,
      dialect: source.dialect,
      revision: source.revision,
      rows: { ...accounts.accountOf(source) },
      licences: (licences.get(source) as Tally).toRecord(),
      takenKeys: counts.get(source)?.takenKeys,
      read: reader?.mapping ?? reader?.script,
      columns: source.columns,
      roots: referenced ? source.media.roots.map(displayUri) : undefined,
      archives: referenced ? source.media.archives.map(({ path }) => path) : undefined,
    }
  })
}

/** Each written row once, though it may be in several tables. */
function inShardOrder({ rows, shards }: Written): Table {
  const unmet = new RowSet(rows)
  const numbers = new Uint32Array(rows.length)
  let count = 0
  for (const shard of shards) for (const row of shard.rows) if (unmet.delete(row)) numbers[count++] = row.number
  return rows.withRows(numbers.subarray(0, count))
}

export type RowIndexes = Readonly<Record<"rows" | "summary", Product>>

/** Has the workers write the indexes that follow from the rows alone. */
export const stageRowIndexes = (output: Output, written: Written): Running<RowIndexes> =>
  Effect.gen(function* () {
    const storages = yield* StorageAccess
    const { catalog } = written.run
    const digests = yield* attempt(() => RowDigests.open(storages, catalog))
    const works = [
      planIndex(output, "summary", summaryTask, summaryParts(inShardOrder(written), catalog.media)),
      planIndex(output, "rows", rowIndexTask, rowIndexParts(written.rows, catalog.media, digests)),
    ]
    const staged = yield* Stream.runCollect(runUnits("index", works))
    const products = Array.from(staged, ({ about, output: file, key }) => [about, indexProduct(about, file, key)])
    return Object.fromEntries(products) as RowIndexes
  })
