import { objectionToAdded } from "@trajmill/dialects/trainer/added-columns"
import { sumOf } from "@trajmill/engine/collections"
import { cutByContent, rankOfText } from "@trajmill/engine/cut"
import { attempt, usageError } from "@trajmill/engine/errors"
import { StorageAccess } from "@trajmill/engine/services"
import { LEFT_OUT } from "@trajmill/media/table"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import type { ExportPlan } from "../options/export-plan.ts"
import type { CatalogEntry, Entries } from "../rows/entry.ts"
import type { ExportRun } from "../rows/export-run.ts"
import type { Flow } from "../rows/reading.ts"
import type { MediaSink } from "../sinks/sink.ts"
import { sinkOf } from "../sinks/sinks.ts"
import { withOwnTypes } from "./own-columns.ts"
import { type Partition, partitionsOf } from "./partitions.ts"

// What a row and each of its media records add in a shard, beyond the row's fragment.
const ROW_BYTES = 400
const MEDIA_RECORD_BYTES = 260

export interface PlannedShard {
  readonly partition: Partition
  /** Sorts the shards of a partition. */
  readonly cut: string
  readonly rows: Entries
  readonly bytes: number
  /** Another file is begun where one would pass this. */
  readonly limit: number
}

/** An export's rows, shared out. Its plan has the settings that follow from them. */
export interface Split {
  readonly run: ExportRun
  readonly sink: MediaSink
  readonly rows: Entries
  readonly shards: ReadonlyArray<PlannedShard>
}

export function planFor({ plan, added }: ExportRun, rows: Entries): ExportPlan {
  const { layout } = plan.exporter
  const hasSplits = !layout && rows.some((row) => row.split !== null)
  const hasWeights = rows.some((row) => row.traits?.includes("weights")) || undefined
  return {
    ...plan,
    settings: {
      ...plan.settings,
      hasSplits,
      hasWeights,
      sourceColumns: (layout && rows[0]?.source.columns) ?? {},
      addedColumns: added?.types,
    },
  }
}

/** The boundaries follow the ids, so that one new row moves few others. */
export function cutShards({ catalog: { media }, plan }: ExportRun, rows: Entries): PlannedShard[] {
  const { embeds } = sinkOf(plan)
  const bytesOf = (mediaId: number) =>
    mediaId === LEFT_OUT ? 0 : MEDIA_RECORD_BYTES + (embeds ? media.sizeOf(mediaId) : 0)
  const weightOf = (row: CatalogEntry) => ROW_BYTES + row.weight + sumOf(row.mediaIds, bytesOf)
  return partitionsOf(rows, plan).flatMap(({ rows, ...partition }) => {
    const limit = partition.file ? Number.MAX_SAFE_INTEGER : plan.shardSize
    return cutByContent(rows, weightOf, (row) => rankOfText(row.id), limit).map(({ key, items }) => ({
      ...{ partition, cut: key, rows: items, limit },
      bytes: sumOf(items, weightOf),
    }))
  })
}

/** Throws `UsageError` if one of these tables cannot take the columns that the user adds. */
function requireRoomForAdded({ exporter, settings }: ExportPlan, tables: ReadonlyArray<string>) {
  for (const name of settings.addedColumns ? new Set(tables) : []) {
    const objection = objectionToAdded(settings.addedColumns ?? {}, exporter.tables[name]?.columns(settings) ?? {})
    if (objection) throw usageError(`--columns: ${objection}.`)
  }
}

/** Shares the chosen rows out to partitions, by `--split-by` and by side, and cuts each into shards. */
export const split =
  (given: ExportRun) =>
  (chosen: Flow<Entries>): Flow<Split> =>
    Stream.mapEffect(chosen, (all) =>
      Effect.gen(function* () {
        const [storages, sink] = [yield* StorageAccess, sinkOf(given.plan)]
        const rows = yield* attempt(async () => (await sink.admit?.(given, all, storages)) ?? all)
        const run = yield* withOwnTypes({ ...given, plan: planFor(given, rows) }, rows)
        const shards = yield* attempt(() => cutShards(run, rows))
        yield* attempt(() =>
          requireRoomForAdded(
            run.plan,
            shards.map(({ partition }) => partition.table),
          ),
        )
        return { run, sink, rows, shards }
      }),
    )
