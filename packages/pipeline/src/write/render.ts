import { keyOf } from "@trajmill/engine/digest"
import { attempt } from "@trajmill/engine/errors"
import type { Address } from "@trajmill/engine/files"
import { type Done, runUnits, type Work } from "@trajmill/engine/runner"
import { cacheKey } from "@trajmill/engine/task"
import type { Product } from "@trajmill/store/commit"
import { contentNamed, STAGED } from "@trajmill/store/layout"
import type { Shard } from "@trajmill/store/manifest"
import { isAtHand } from "@trajmill/store/staging"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { ADDED, type Added } from "../measures/expressions.ts"
import type { Running, TableOperation } from "../operations/operation.ts"
import { checkRows, type Outcome } from "../operations/outcome.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import type { Writing } from "../sinks/sink.ts"
import { sinkOf } from "../sinks/sinks.ts"
import { fingerprintRows, listRows, UNIT_ROWS } from "../table/row-list.ts"
import type { Table } from "../table/table.ts"
import { joinShardTask } from "./join-task.ts"
import { cutShards, type PlannedShard, planFor, weigher } from "./split.ts"
import { shardTask } from "./task.ts"
import { filesAt, numbered, type ShardFile, type ShardOutput } from "./unit.ts"

export interface RenderedShard extends PlannedShard {
  readonly result: ShardOutput
  readonly files: ReadonlyArray<Product & Shard>
}

type Rendering = ExportRun & Partial<Writing>
type ShardWork = Work<typeof shardTask | typeof joinShardTask, PlannedShard>

/** As large as a row group. */
const PART_BYTES = 8_000_000
/** A shard with less text than this is mostly embedded media. Copying that from parts would cost more than they gain. */
const LEAST_TEXT_SHARE = 0.1

function productsOf({ partition, cut }: PlannedShard, format: string, files: ReadonlyArray<ShardFile>, key: string) {
  const { file, folder, name, split } = partition
  const stemAt = (index: number): string =>
    `${folder}/${files.length > 1 ? `${cut}_${String(index).padStart(4, "0")}` : cut}`
  return files.map(({ bytes, sha256, records }, index) => ({
    path: file ?? contentNamed(stemAt(index), sha256, format),
    bytes,
    sha256,
    rows: records,
    partition: name,
    split,
    staged: numbered(`${STAGED}/${key}`, index),
  }))
}

function cutParts(run: ExportRun, { rows, bytes }: PlannedShard): ReturnType<Table["cut"]> {
  if (sinkOf(run.plan).embeds && rows.weight < LEAST_TEXT_SHARE * bytes) return []
  const weightOf = weigher(run)
  const parts = rows.cut((row) => Math.max(PART_BYTES / UNIT_ROWS, weightOf(row)), PART_BYTES)
  return parts.length > 1 ? parts : []
}

/** The unit of a shard. A large one is rendered in parts, on as many workers, and then joined. */
function planShard(run: Rendering, shard: PlannedShard, partFiles: Map<PlannedShard, Address[]>): ShardWork {
  const { catalog, plan, files, output, copies } = run
  const { exporter, settings } = plan
  const { embeds, withLocations } = sinkOf(plan)
  const { partition, limit, bytes } = shard
  const options = { media: catalog.media, hasSplits: settings.hasSplits, withLocations }
  const template = files.expressions.columns
  const addedTo = (rows: Table): string[] | null =>
    template ? Array.from(rows, (row) => template.fill((row.get(ADDED) as Added)[0])) : null
  const inputFor = (rows: string, isPart: boolean) => ({
    exporter: exporter.name,
    exporterVersion: exporter.version,
    table: partition.table,
    settings,
    path: output ? (partition.file ?? partition.folder) : null,
    limit,
    rows,
    isPart,
  })
  const fingerprint = (rows: Table): string => keyOf(fingerprintRows(rows, options), addedTo(rows))
  const placesFor = async (rows: Table, staged: Address | null) => {
    const originsOf = embeds ? (await copies?.())?.originsOf : undefined
    return { list: listRows(rows, { ...options, originsOf }), added: addedTo(rows), staged }
  }
  const stagedAt = (key: string): Address | null =>
    output ? { uri: output.storage.uri, file: `${STAGED}/${key}` } : null
  const holds = async (result: ShardOutput, key: string): Promise<boolean> => {
    for (const product of productsOf(shard, settings.format, result.files, key))
      if (!(output && (await isAtHand(output, product)))) return false
    return true
  }

  const cuts = cutParts(run, shard)
  if (cuts.length === 0) {
    const input = inputFor(fingerprint(shard.rows), false)
    return { task: shardTask, input, about: shard, places: (key) => placesFor(shard.rows, stagedAt(key)), bytes, holds }
  }
  const parts = cuts.map(
    ({ rows }): Work<typeof shardTask> => ({
      task: shardTask,
      input: inputFor(fingerprint(rows), true),
      about: undefined,
      places: (key, workspace) => placesFor(rows, output ? workspace.addressOf("orders", key) : null),
      bytes: (bytes * rows.length) / shard.rows.length,
    }),
  )
  return {
    task: joinShardTask,
    input: inputFor(keyOf(parts.map(({ input }) => input.rows)), false),
    about: shard,
    parts,
    places(key, workspace, outputs = []) {
      const done = parts.map(({ task, input }, at) => ({
        firstRow: cuts[at]?.start ?? 0,
        staged: output ? workspace.addressOf("orders", cacheKey(task, input)) : null,
        output: outputs[at] as ShardOutput,
      }))
      partFiles.set(
        shard,
        done.flatMap((part) => filesAt(part.staged, part.output)),
      )
      return { parts: done, staged: stagedAt(key) }
    },
    bytes,
    holds,
  }
}

/** Without an output this is a preflight: rows are rendered, and nothing is kept. */
export function renderShards(
  run: Rendering,
  step: string,
  shards: ReadonlyArray<PlannedShard>,
): Running<RenderedShard[]> {
  const partFiles = new Map<PlannedShard, Address[]>()
  // The largest go first, so that no thread ends on a long one alone.
  const works = shards.map((shard) => planShard(run, shard, partFiles)).sort((a, b) => b.bytes - a.bytes)
  const rendered = new Map<PlannedShard, RenderedShard>()
  const take = async ({ about, output: result, key, cache }: Done<ShardWork>): Promise<void> => {
    rendered.set(about, { ...about, result, files: productsOf(about, run.plan.settings.format, result.files, key) })
    const spent = partFiles.get(about) ?? []
    if (spent.length > 0) await cache.storage.remove(spent.map(({ file }) => file))
  }
  return Effect.map(
    Stream.runForEach(runUnits(step, works), (done) => attempt(() => take(done))),
    () => shards.flatMap((shard) => rendered.get(shard) ?? []),
  )
}

/** Rejects the rows that a table refused. */
export function withoutRefused(rows: Table, shards: ReadonlyArray<RenderedShard>): Outcome {
  const problems = new Map<number, ShardOutput["rejected"][number]["problem"][]>()
  for (const shard of shards) {
    for (const { row: at, problem } of shard.result.rejected) {
      const { number } = shard.rows.at(at)
      if (!problems.has(number)) problems.set(number, [problem])
    }
  }
  return problems.size === 0 ? { table: rows } : checkRows(rows, (row) => problems.get(row.number) ?? [])
}

/** Renders a batch without writing it, so that a row which the exporter refuses can still be replaced by another. */
export const tryRendering = (run: ExportRun): TableOperation => ({
  name: "try rendering",
  run(table, { rowsBetween }) {
    if (!rowsBetween) return { table }
    const trial = { ...run, plan: planFor(run, table) }
    return Effect.map(renderShards(trial, "try", cutShards(trial, table)), (shards) => withoutRefused(table, shards))
  },
})
