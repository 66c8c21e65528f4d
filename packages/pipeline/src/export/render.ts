import * as Effect from "effect/Effect"
import { sumOf } from "../collections.ts"
import type { Row } from "../ingest/catalog.ts"
import type { Ledger } from "../ingest/ledger.ts"
import type { RowChange } from "../report.ts"
import { partitionsOf } from "./partitions.ts"
import { type RenderedShard, shardJobs } from "./shards.ts"

/** Each kind of change once for a row, however many tables it goes to. */
export function changesIn(shards: ReadonlyArray<RenderedShard>, list: "changes" | "unconverted"): RowChange[] {
  const changes = new Map<string, RowChange & { ordinal: number }>()
  for (const { rows, result } of shards) {
    for (const { row, ...change } of result[list]) {
      const { id, ordinal, isCopy } = rows[row] as Row
      if (!isCopy) changes.set(`${change.code} ${id}`, { id, ...change, ordinal })
    }
  }
  return [...changes.values()].sort((a, b) => a.ordinal - b.ordinal).map(({ ordinal: _, ...change }) => change)
}

/** Renders rows for the target. Gives the shards, and the rows that the target could hold. */
export const renderRows = (writing: Parameters<typeof shardJobs>[0], chosen: ReadonlyArray<Row>, ledger: Ledger) =>
  Effect.gen(function* () {
    for (let rows = chosen; ; ) {
      const partitions = partitionsOf(rows, writing.plan)
      const shards: RenderedShard[] = []
      yield* writing.jobs.run(
        "write",
        shardJobs(writing, partitions, (shard) => shards.push(shard)),
      )
      const refused = new Set<Row>()
      for (const shard of shards) {
        for (const { row: at, problem } of shard.result.rejected) {
          const row = shard.rows[at] as Row
          if (refused.size < refused.add(row).size) ledger.report(row, [problem])
        }
      }
      const places = sumOf(partitions, (partition) => sumOf(partition.rows, (row) => (refused.has(row) ? 1 : 0)))
      rows = rows.filter((row) => !refused.has(row))
      // A row that one table refused must not stay in another.
      if (places > sumOf(shards, (shard) => shard.result.rejected.length)) continue
      for (const { code } of changesIn(shards, "changes")) ledger.changes.add(code)
      return { shards, rows }
    }
  })
