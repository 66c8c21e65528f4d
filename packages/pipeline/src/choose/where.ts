import { pulled } from "@trajmill/engine/resources"
import { StorageAccess } from "@trajmill/engine/services"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { CONDITION } from "../measures/expressions.ts"
import type { TableOperation } from "../operations/operation.ts"
import { keepRows } from "../operations/outcome.ts"
import type { Predicate } from "../options/selection.ts"
import { RowSet } from "../table/row.ts"
import { type ListOptions, specOf } from "../table/row-list.ts"
import { assemble } from "../table/spec.ts"
import { storedBatches } from "../table/stored-rows.ts"

/** `--where`, once its condition has been measured. */
export const whereItHolds = (expression: string): TableOperation => ({
  name: "where",
  run: (table) =>
    keepRows(
      table,
      (row) => (row.get(CONDITION) ? undefined : "where"),
      () => ({ detail: `not true: ${expression}` }),
    ),
})

/** The library's `where`. A function cannot go to another thread, so this one reads each whole row. */
export const byPredicate = (predicate: Predicate, options: ListOptions): TableOperation => ({
  name: "where",
  run: (table) =>
    Effect.gen(function* () {
      const pointers = Array.from(table, (row) => row.pointer)
      const passing = new RowSet()
      let index = 0
      yield* Stream.runForEach(pulled(storedBatches(yield* StorageAccess, pointers)), (batch) =>
        Effect.promise(async () => {
          for (const stored of batch) {
            const row = table.at(index++)
            if (await predicate(assemble(stored, specOf(row, options)))) passing.add(row)
          }
        }),
      )
      return keepRows(table, (row) => (passing.has(row) ? undefined : "where"))
    }),
})
