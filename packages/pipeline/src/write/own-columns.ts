import { commonColumns } from "@trajmill/io/json/inferred"
import type { Columns } from "@trajmill/io/tables/columns"
import type { Kind } from "@trajmill/model/trajectory"
import * as Effect from "effect/Effect"
import { measureOwnTypes, OWN_TYPES } from "../measures/own-types.ts"
import type { Running } from "../operations/operation.ts"
import { measure } from "../pass/answers.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import type { Table } from "../table/table.ts"

// A file has one schema, and a trainer joins only files whose schemas agree. So the columns that rows bring are typed
// before any shard is written.

const typesOf = (run: ExportRun, rows: Table): Running<Columns> =>
  Effect.map(measure(run, rows, measureOwnTypes(run.plan.exporter, run.plan.settings)), (measured) => {
    const distinct = new Set<Columns>()
    for (const row of measured) distinct.add(row.get(OWN_TYPES) as Columns)
    return [...distinct].reduce(commonColumns, {})
  })

/** The run, with the types of its rows' own columns in its settings. It reads rows only if some have such columns. */
export const withOwnTypes = (run: ExportRun, rows: Table): Running<ExportRun> =>
  Effect.gen(function* () {
    const { plan } = run
    const ownColumns: Partial<Record<Kind, Columns>> = {}
    for (const [kind, { trait }] of Object.entries(plan.exporter.ownColumns ?? {})) {
      if (!rows.some((row) => row.traits?.includes(trait) && row.kind === kind)) continue
      ownColumns[kind as Kind] = yield* typesOf(
        run,
        rows.filter((row) => row.kind === kind),
      )
    }
    if (Object.keys(ownColumns).length === 0) return run
    return { ...run, plan: { ...plan, settings: { ...plan.settings, ownColumns } } }
  })
