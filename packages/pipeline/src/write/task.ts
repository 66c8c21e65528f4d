import type { RenderContext, Table } from "@trajmill/dialects/exporter"
import { problemOf } from "@trajmill/dialects/problems"
import { exporterNamed } from "@trajmill/dialects/registry/exporters"
import { columnsWithAdded, withAdded } from "@trajmill/dialects/trainer/added-columns"
import { attempt } from "@trajmill/engine/errors"
import { Address } from "@trajmill/engine/files"
import { closing, pulled } from "@trajmill/engine/resources"
import { defineTask } from "@trajmill/engine/task"
import { contentPath } from "@trajmill/io/media/types"
import { loadFormat } from "@trajmill/io/open/formats"
import type { TableRecord } from "@trajmill/io/tables/format"
import { OriginReader } from "@trajmill/media/origins"
import type { Problem } from "@trajmill/model/finding"
import type { Media, Trajectory } from "@trajmill/model/trajectory"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import type { StoredRow } from "../table/codec.ts"
import { RowList, specsIn } from "../table/row-list.ts"
import { assemble, mediaReaderFor, NO_BYTES, type RowSpec } from "../table/spec.ts"
import { storedBatches } from "../table/stored-rows.ts"
import { ShardFiles } from "./shard-files.ts"
import { Changes, KeyCounts } from "./tallies.ts"
import { filesAt, ShardInput, ShardOutput } from "./unit.ts"

/** What a target says of one row as it renders it. */
class RowChanges {
  details: Map<string, string> | undefined
  keys: Map<string, readonly [code: string, key: string]> | undefined

  readonly add: RenderContext["changed"] = (code, detail, keys = []) => {
    this.details ??= new Map()
    if (!this.details.has(code)) this.details.set(code, detail)
    this.keys ??= new Map()
    for (const key of keys) this.keys.set(`${code} ${key}`, [code, key])
  }
}

/** Renders rows for an exporter, and writes them in its format: a whole shard, or a part of one. */
export const shardTask = defineTask({
  name: "shard",
  version: 3,
  input: ShardInput,
  places: Schema.Struct({
    list: RowList,
    /** The JSON of what `--columns` adds to each row. */
    added: Schema.NullOr(Schema.Array(Schema.String)),
    staged: Schema.NullOr(Address),
  }),
  output: ShardOutput,
  run: ({ settings, staged, limit, list, added, ...given }, storages) =>
    Effect.gen(function* () {
      const exporter = exporterNamed(given.exporter)
      const table = exporter.tables[given.table] as Table
      const format = yield* attempt(() => loadFormat(settings.format))
      const media = yield* closing(() => new OriginReader(storages))
      const limits = { limit, typingBytes: table.typingBytes?.(settings) }
      const columns = columnsWithAdded(table, settings)
      const files = staged && (yield* closing(() => new ShardFiles(storages, staged, format, columns, limits)))
      const rejected: { row: number; problem: Problem }[] = []
      const changed = new Changes()
      const unconverted = new Changes()
      const keys = new KeyCounts()
      const pathOf = (item: Media): string => settings.mediaPrefix + contentPath(item)

      const render = async (
        trajectory: Trajectory,
        spec: RowSpec,
        row: number,
      ): Promise<ReadonlyArray<TableRecord>> => {
        const changes = new RowChanges()
        try {
          const records = await table.render(trajectory, {
            settings,
            split: settings.hasSplits ? spec.label.split : null,
            pathOf,
            bytesOf: spec.media?.origins ? mediaReaderFor(spec.media, media) : NO_BYTES,
            changed: changes.add,
          })
          for (const [code, detail] of changes.details ?? []) changed.add(row, code, staged ? undefined : detail)
          for (const [code, key] of changes.keys?.values() ?? []) keys.add(code, key)
          return records
        } catch (cause) {
          rejected.push({ row, problem: problemOf(cause) })
          return []
        }
      }

      const specs = specsIn(list)
      let row = 0
      const writeBatch = async (batch: StoredRow[]): Promise<void> => {
        for (const stored of batch.splice(0)) {
          const spec = specs[row] as RowSpec
          const trajectory = assemble(stored, spec)
          for (const record of await render(trajectory, spec, row)) {
            const whole = added ? withAdded(record, added[row] as string, settings.addedColumns ?? {}) : record
            await files?.add(whole, table.beside?.(record))
          }
          for (const { code, detail } of (!staged &&
            trajectory.kind !== "pair" &&
            exporter.unconverted?.(trajectory)) ||
            [])
            unconverted.add(row, code, detail)
          row++
        }
      }
      yield* Stream.runForEach(pulled(storedBatches(storages, specs)), (batch) => attempt(() => writeBatch(batch)))
      const written = files ? yield* attempt(() => files.finish()) : []
      return { files: written, rejected, changes: changed.all, keys: keys.all, unconverted: unconverted.all }
    }),
  files: ({ staged }, output) => filesAt(staged, output),
})
