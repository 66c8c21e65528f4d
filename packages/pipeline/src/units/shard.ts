import type { RenderContext, Table } from "@trajmill/dialects/exporter"
import { exporterNamed } from "@trajmill/dialects/exporters"
import { fileError } from "@trajmill/io/errors"
import { BATCH_BYTES, splitLines } from "@trajmill/io/json/split"
import { contentPath } from "@trajmill/io/media/types"
import { loadFormat } from "@trajmill/io/open/formats"
import type { Storages } from "@trajmill/io/open/storages"
import { chunksOf, worthwhileRead } from "@trajmill/io/storage/reading"
import type { Problem } from "@trajmill/model/finding"
import type { Trajectory } from "@trajmill/model/trajectory"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { attempt } from "../errors.ts"
import { assemble, type RowOrder } from "./assemble.ts"
import { FragmentReader } from "./fragment.ts"
import { after, OriginReader } from "./origins.ts"
import { closing, openSource, pulled } from "./resources.ts"
import { ShardFiles } from "./shard-files.ts"
import { problemOf } from "./stages.ts"
import { storedRows } from "./stored-rows.ts"
import type { Change, ShardUnit } from "./unit.ts"

const NO_BYTES = new Uint8Array()

/** Each content is read once for a row, however many records show it. */
function bytesFor(order: RowOrder, reader: OriginReader): RenderContext["bytesOf"] {
  const fetched = new Map<string, Promise<Uint8Array>>()
  // The reader serves one call at a time, and a target may ask for several at once.
  let previous: Promise<unknown> = Promise.resolve()
  return ({ sha256 }) => {
    const { origins } = order
    if (!origins) return Promise.resolve(NO_BYTES)
    const known = fetched.get(sha256)
    if (known) return known
    const index = order.media.findIndex((probed) => probed?.[0] === sha256)
    const read = () =>
      reader.fetch(
        { sha256, origins: origins[index] ?? [] },
        after(origins, index, (next) => next[0]),
      )
    const bytes = previous.then(read).then((held) => Buffer.from(held))
    fetched.set(sha256, bytes)
    previous = bytes
    return bytes
  }
}

/** The write pass: render rows for the target, and write them in its format. */
export const runShard = (storages: Storages, unit: ShardUnit) =>
  Effect.gen(function* () {
    const { settings, staged } = unit
    const target = exporterNamed(unit.target)
    const table = target.tables[unit.table] as Table
    const format = yield* attempt(() => loadFormat(settings.format))
    const orders = yield* openSource(storages, unit.orders)
    const fragments = yield* closing(() => new FragmentReader(storages))
    const media = yield* closing(() => new OriginReader(storages))
    const files =
      staged && (yield* closing(() => new ShardFiles(storages, staged, format, table.columns(settings), unit.limit)))
    const result = {
      rejected: [] as { row: number; problem: Problem }[],
      changes: [] as Change[],
      unconverted: [] as Change[],
    }

    const render = async (trajectory: Trajectory, order: RowOrder, row: number) => {
      const changes = new Map<string, string>()
      const context: RenderContext = {
        settings,
        split: order.split,
        pathOf: (item) => settings.mediaPrefix + contentPath(item),
        bytesOf: bytesFor(order, media),
        changed: (code, detail) => changes.set(code, changes.get(code) ?? detail),
      }
      try {
        const records = await table.render(trajectory, context)
        for (const [code, detail] of changes) result.changes.push(staged ? { row, code } : { row, code, detail })
        return records
      } catch (cause) {
        result.rejected.push({ row, problem: problemOf(cause) })
        return []
      }
    }

    let row = 0
    // On a network the rows of a batch are fetched together, so it is larger there.
    const batches = splitLines(chunksOf(orders), undefined, false, worthwhileRead(orders, BATCH_BYTES))
    yield* Stream.runForEach(pulled(batches), ({ records }) =>
      attempt(async () => {
        const due = records.map(({ value, damage }) => {
          if (damage) throw fileError(orders.name, `was damaged during the run. ${damage.message}`)
          return value as RowOrder
        })
        const first = row
        for await (const stored of storedRows(
          storages,
          fragments,
          due.map((order) => order.stored),
        )) {
          const order = due[row - first] as RowOrder
          const trajectory = assemble(stored, order)
          for (const record of await render(trajectory, order, row)) await files?.add(record, table.beside?.(record))
          if (!staged)
            result.unconverted.push(...(target.unconverted?.(trajectory) ?? []).map((harm) => ({ row, ...harm })))
          row++
        }
      }),
    )
    return { ...result, files: files ? yield* attempt(() => files.finish()) : [] }
  })
