import { objectionToAdded } from "@trajmill/dialects/trainer/added-columns"
import { sumOf } from "@trajmill/engine/collections"
import { attempt, usageError } from "@trajmill/engine/errors"
import { StorageAccess } from "@trajmill/engine/services"
import { LEFT_OUT } from "@trajmill/media/table"
import * as Effect from "effect/Effect"
import { typesOfAdded } from "../measures/expressions.ts"
import type { Running } from "../operations/operation.ts"
import type { Outcome } from "../operations/outcome.ts"
import type { ExportPlan } from "../options/export-plan.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import type { MediaSink } from "../sinks/sink.ts"
import { sinkOf } from "../sinks/sinks.ts"
import type { Row } from "../table/row.ts"
import type { Table } from "../table/table.ts"
import { withOwnTypes } from "./own-columns.ts"
import { type Partition, partitionsOf } from "./partitions.ts"

// What a row and each of its media records add in a shard, beyond the row's fragment.
const ROW_BYTES = 400
const MEDIA_RECORD_BYTES = 260

export interface PlannedShard {
  readonly partition: Partition
  /** Sorts the shards of a partition. */
  readonly cut: string
  readonly rows: Table
  readonly bytes: number
  /** Another file is begun where one would pass this. */
  readonly limit: number
}

/** An export's rows, shared out. Its plan has the settings that follow from them. */
export interface Split {
  readonly run: ExportRun
  readonly sink: MediaSink
  readonly rows: Table
  readonly shards: ReadonlyArray<PlannedShard>
}

export function planFor({ plan, files }: ExportRun, rows: Table): ExportPlan {
  const { layout } = plan.exporter
  const hasSplits = !layout && rows.some((row) => row.split !== null)
  const hasWeights = rows.some((row) => row.traits?.includes("weights")) || undefined
  return {
    ...plan,
    settings: {
      ...plan.settings,
      hasSplits,
      hasWeights,
      hasPairs: rows.some((row) => row.kind === "pair") || undefined,
      sourceColumns: (layout && rows.find(Boolean)?.source.columns) ?? {},
      addedColumns: files.expressions.columns && typesOfAdded(rows),
    },
  }
}

/** Gives about the bytes that a row takes in a shard. */
export function weigher({ catalog: { media }, plan }: ExportRun): (row: Row) => number {
  const { embeds } = sinkOf(plan)
  const bytesOf = (mediaId: number): number =>
    mediaId === LEFT_OUT ? 0 : MEDIA_RECORD_BYTES + (embeds ? media.sizeOf(mediaId) : 0)
  return (row) => ROW_BYTES + row.weight + (row.hasMedia ? sumOf(row.mediaIds, bytesOf) : 0)
}

export function cutShards(run: ExportRun, table: Table): PlannedShard[] {
  return partitionsOf(table, run.plan).flatMap(({ rows: all, ...partition }) => {
    const limit = partition.file ? Number.MAX_SAFE_INTEGER : run.plan.shardSize
    return all
      .cut(weigher(run), limit)
      .map(({ key, rows, weight }) => ({ partition, cut: key, rows, limit, bytes: weight }))
  })
}

/** Throws `UsageError` if one of these tables cannot take the columns that the user adds. */
function requireRoomForAdded({ exporter, settings }: ExportPlan, tables: ReadonlyArray<string>) {
  for (const name of settings.addedColumns ? new Set(tables) : []) {
    const objection = objectionToAdded(settings.addedColumns ?? {}, exporter.tables[name]?.columns(settings) ?? {})
    if (objection) throw usageError(`--columns: ${objection}.`)
  }
}

/** Adds an outcome to the export's accounts, and gives the rows that go on. */
export type Count = (outcome: Outcome) => Table

/** Shares the chosen rows out to partitions, by `--split-by` and by side, and cuts each into shards. */
export const split = (given: ExportRun, chosen: Table, count: Count): Running<Split> =>
  Effect.gen(function* () {
    const storages = yield* StorageAccess
    const sink = sinkOf(given.plan)
    const rows = count(yield* attempt(async () => (await sink.admit?.(given, chosen, storages)) ?? { table: chosen }))
    const run = yield* withOwnTypes({ ...given, plan: planFor(given, rows) }, rows)
    const shards = yield* attempt(() => cutShards(run, rows))
    const tables = shards.map(({ partition }) => partition.table)
    yield* attempt(() => requireRoomForAdded(run.plan, tables))
    return { run, sink, rows, shards }
  })
