import { createHash } from "node:crypto"
import { writeMeasured } from "@trajmill/io/storage/writing"
import { sumOf } from "../collections.ts"
import { cutByContent, rankOfText } from "../cut.ts"
import type { Shard } from "../dataset/manifest.ts"
import type { Job } from "../execution/jobs.ts"
import { pointerOf, type Row } from "../ingest/catalog.ts"
import { LEFT_OUT, type MediaTable } from "../ingest/media-table.ts"
import type { ExportPlan } from "../options/settings.ts"
import type { Product } from "../output/commit.ts"
import { contentNamed, STAGED } from "../output/layout.ts"
import type { RowOrder } from "../units/assemble.ts"
import { stagedPart } from "../units/shard-files.ts"
import { type Results, type ShardUnit, STAGE_VERSIONS } from "../units/unit.ts"
import type { Holdings } from "./holdings.ts"
import { type Partition, TRAIN } from "./partitions.ts"
import { isAtHand, type Writing } from "./writing.ts"

// What a row and each of its media records add in a shard, beyond the row's fragment.
const ROW_BYTES = 400
const MEDIA_RECORD_BYTES = 260

export interface RenderedShard {
  readonly partition: Partition
  readonly rows: ReadonlyArray<Row>
  readonly result: Results["shard"]
  readonly files: ReadonlyArray<Product & Shard>
}

export function weightOf(row: Row, media: MediaTable, { settings }: ExportPlan): number {
  const bytesOf = (slot: number) =>
    slot === LEFT_OUT ? 0 : MEDIA_RECORD_BYTES + (settings.media === "embed" ? media.sizeOf(slot) : 0)
  return ROW_BYTES + row.weight + sumOf(row.slots, bytesOf)
}

/** The rows of each shard unit. Their boundaries follow the ids, so that one new row moves few others. */
export const cutsOf = (partition: Partition, media: MediaTable, plan: ExportPlan) =>
  cutByContent(
    partition.rows,
    (row) => weightOf(row, media, plan),
    (row) => rankOfText(row.id),
    limitOf(partition, plan),
  )

const limitOf = (partition: Partition, plan: ExportPlan) => (partition.file ? Number.MAX_SAFE_INTEGER : plan.shardSize)

export function orderOf(row: Row, media: MediaTable, { settings }: ExportPlan, holdings?: Holdings): RowOrder {
  const each = <A>(describe: (slot: number) => A) =>
    row.slots.map((slot) => (slot === LEFT_OUT ? null : describe(slot)))
  return {
    stored: pointerOf(row),
    id: row.id,
    source: row.source.name,
    licence: row.licence,
    split: settings.hasSplits ? (row.split ?? TRAIN) : null,
    media: each((slot) => media.contents.probedOf(media.contentOf(slot))),
    locations: settings.media === "reference" ? each((slot) => media.locationOf(slot, row.source.name)) : undefined,
    origins: holdings && each((slot) => holdings.originsOf(slot)).map((origins) => origins ?? []),
  }
}

/** Covers what the rows hold, and not where they were read, so a file that was only touched changes no key. */
function keyOfShard(rows: ReadonlyArray<Row>, media: MediaTable, plan: ExportPlan, others: unknown): string {
  const { target, settings } = plan
  const { shard, media: probing } = STAGE_VERSIONS
  const hash = createHash("sha256").update(
    JSON.stringify([shard, probing, target.name, target.version, settings, others]),
  )
  for (const row of rows) {
    const itemOf = (slot: number) =>
      slot === LEFT_OUT
        ? null
        : [media.contents.hashOf(media.contentOf(slot)), settings.media === "reference" && media.locationOf(slot, "")]
    hash.update(
      JSON.stringify([
        row.id,
        row.source.name,
        row.kind,
        row.domain,
        row.licence,
        row.split,
        row.digests,
        row.slots.map(itemOf),
      ]),
    )
  }
  return hash.digest("hex").slice(0, 32)
}

type Rendering = Pick<Writing, "plan" | "jobs" | "media"> & Partial<Writing>

/** The write pass. Without an output it is a preflight: rows are rendered, and nothing is kept. */
export function shardJobs(
  writing: Rendering,
  partitions: ReadonlyArray<Partition>,
  use: (shard: RenderedShard) => void,
) {
  const { plan, jobs, media, output } = writing
  const { target, settings } = plan
  return partitions.flatMap((partition) =>
    cutsOf(partition, media, plan).map(({ key: cut, items: rows }): Job<ShardUnit> => {
      const { table, folder, file, name, split } = partition
      const limit = limitOf(partition, plan)
      const key = keyOfShard(rows, media, plan, [table, limit, file ?? folder, output !== undefined])
      const staged = `${STAGED}/${key}`
      const filesOf = ({ files }: Results["shard"]) =>
        files.map(({ bytes, sha256, records }, index) => ({
          path:
            file ??
            contentNamed(
              `${folder}/${files.length > 1 ? `${cut}_${String(index).padStart(4, "0")}` : cut}`,
              sha256,
              settings.format,
            ),
          bytes,
          sha256,
          rows: records,
          partition: name,
          split,
          staged: stagedPart(staged, index),
        }))
      return {
        key,
        bytes: sumOf(rows, (row) => weightOf(row, media, plan)),
        async unit() {
          const orders = jobs.workspace.addressOf("orders", key)
          const holdings = settings.media === "embed" ? await writing.holdings?.() : undefined
          await writeMeasured(jobs.workspace.storage, orders.file, async (sink) => {
            for (const row of rows) await sink.write(`${JSON.stringify(orderOf(row, media, plan, holdings))}\n`)
          })
          const to = output ? { uri: output.storage.uri, file: staged } : null
          return { type: "shard", target: target.name, table, settings, orders, staged: to, limit }
        },
        async holds(result) {
          for (const product of filesOf(result)) if (!(output && (await isAtHand(output, product)))) return false
          return true
        },
        wrote: (result) =>
          filesOf(result).map((product) => ({ uri: output?.storage.uri as string, file: product.staged })),
        use: (result) => use({ partition, rows, result, files: filesOf(result) }),
      }
    }),
  )
}
