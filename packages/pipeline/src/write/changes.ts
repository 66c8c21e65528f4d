import { compareText, getOrAdd, groupBy, Tally } from "@trajmill/engine/collections"
import type { RowChange } from "@trajmill/model/finding"
import type { Manifest } from "@trajmill/store/manifest"
import { eachMend } from "../mending/changes.ts"
import { type Row, RowSet } from "../table/row.ts"
import type { Table } from "../table/table.ts"
import type { RenderedShard } from "./render.ts"

// What a target has changed in the rows that it was given.

/** A change, and the row that has it. */
interface PlacedChange {
  readonly row: Row
  readonly change: Omit<RowChange, "id">
}

/** Each kind of change once for a row, however many tables it goes to. */
export function* eachChange(
  shards: ReadonlyArray<RenderedShard>,
  list: "changes" | "unconverted",
): Generator<PlacedChange> {
  const told = new Map<string, RowSet>()
  for (const { rows, result } of shards) {
    for (const { rows: places, ...change } of result[list]) {
      const met = getOrAdd(told, change.code, () => new RowSet())
      for (const place of places) {
        const row = rows.at(place)
        if (!row.isRepeat && met.add(row)) yield { row, change }
      }
    }
  }
}

/** By id, in the order of the sources. */
export const listChanges = (...lists: ReadonlyArray<Iterable<PlacedChange>>): RowChange[] =>
  lists
    .flatMap((changes) => [...changes])
    .sort((a, b) => a.row.ordinal - b.row.ordinal)
    .map(({ row, change }) => ({ id: row.id, ...change }))

/** Rows by the kind of change, and for the kinds that concern keys, by key. */
export function countChanges(
  rows: Table,
  shards: ReadonlyArray<RenderedShard>,
): Pick<Manifest, "changes" | "changedKeys"> {
  const changes = new Tally()
  for (const { change } of eachChange(shards, "changes")) changes.add(change.code)
  for (const { change } of eachMend(rows)) changes.add(change.code)
  const byCode = groupBy(
    shards.flatMap(({ result }) => result.keys),
    ({ code }) => code,
  )
  const changedKeys = [...byCode]
    .sort(([a], [b]) => compareText(a, b))
    .map(([code, counts]) => {
      const keys = new Tally()
      for (const count of counts) keys.add(count.key, count.rows)
      return [code, keys.toRecord()]
    })
  return {
    changes: changes.toRecord(),
    changedKeys: changedKeys.length > 0 ? Object.fromEntries(changedKeys) : undefined,
  }
}
