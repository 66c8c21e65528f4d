import * as Effect from "effect/Effect"
import { groupBy } from "../collections.ts"
import type { Row } from "../ingest/catalog.ts"
import { LEFT_OUT } from "../ingest/media-table.ts"
import type { ConversationsUnit } from "../units/unit.ts"
import type { Selecting } from "./selecting.ts"
import { textJobs } from "./text-jobs.ts"

/** Leaves out the rows that repeat one of `kept`, or an earlier one of their own. */
export const withoutDuplicates = (selecting: Selecting, rows: ReadonlyArray<Row>, kept: ReadonlyArray<Row>) =>
  Effect.gen(function* () {
    const { jobs, catalog, ledger, notes } = selecting
    const contentOf = (slot: number) => (slot === LEFT_OUT ? slot : catalog.media.contentOf(slot))
    const outlineOf = (row: Row) => `${row.kind} ${row.question} ${row.calls} ${row.slots.map(contentOf)}`
    // Only rows that agree in outline need their text compared.
    const suspects = [...groupBy(kept.concat(rows), outlineOf).values()].filter((alike) => alike.length > 1)
    const said = new Map<Row, string>()
    const unitOf = (rows: ConversationsUnit["rows"]): ConversationsUnit => ({ type: "conversations", rows })
    const inOrder = suspects.flat().sort((a, b) => a.ordinal - b.ordinal)
    yield* jobs.run("dedup", textJobs("conversations", inOrder, unitOf, said))

    const originals = new Map<Row, Row>()
    for (const alike of suspects) {
      for (const [first, ...others] of groupBy(alike, (row) => said.get(row)).values()) {
        for (const other of others) originals.set(other, first as Row)
      }
    }
    return ledger.keep(rows, (row) => {
      const original = originals.get(row)
      if (original) notes.duplicates.push({ id: row.id, duplicateOf: original.id })
      return original && "duplicate"
    })
  })
