import * as Effect from "effect/Effect"
import { attempt } from "../errors.ts"
import { orderOf } from "../export/shards.ts"
import { pointerOf, type Row } from "../ingest/catalog.ts"
import type { Predicate } from "../options/selection.ts"
import { assemble } from "../units/assemble.ts"
import { FragmentReader } from "../units/fragment.ts"
import { closing } from "../units/resources.ts"
import type { Selecting } from "./selecting.ts"

/** A function cannot go to another thread, so this one reads each whole row, one at a time. */
export const passingPredicate = (selecting: Selecting, rows: ReadonlyArray<Row>, where: Predicate) =>
  Effect.gen(function* () {
    const { storages, catalog, plan, ledger } = selecting
    const fragments = yield* closing(() => new FragmentReader(storages))
    const failed = new Set<Row>()
    for (const row of rows) {
      const stored = yield* attempt(() => fragments.read(pointerOf(row)))
      const trajectory = assemble(stored, orderOf(row, catalog.media, plan))
      if (!(yield* Effect.promise(async () => where(trajectory)))) failed.add(row)
    }
    return ledger.keep(rows, (row) => (failed.has(row) ? "where" : undefined))
  }).pipe(Effect.scoped)
