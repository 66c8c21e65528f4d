import type { Unused } from "@trajmill/dialects/exporter"
import { stemOf } from "@trajmill/dialects/layouts"
import { getOrAdd } from "@trajmill/engine/collections"
import { usageError } from "@trajmill/engine/errors"
import { quote } from "@trajmill/model/finding"
import type { TableOperation } from "../operations/operation.ts"
import { keepRows } from "../operations/outcome.ts"
import type { ExportPlan } from "../options/export-plan.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import type { Row } from "../table/row.ts"
import { rowsIn, type Table } from "../table/table.ts"

const NO_PLACE = "no-place"

/** Leaves out the rows that the exporter has no use for, such as tasks in a format for trajectories. */
export const usableRows = ({ exporter, settings }: ExportPlan): TableOperation<ReadonlyArray<Table>> => ({
  name: `leave out rows that ${exporter.name} cannot take`,
  run(table) {
    const remedies = new Map<string, string>()
    const reasonOf = (row: Row): string | undefined => {
      const placed = exporter.place(row, settings)
      if (!("filtered" in placed)) return placed.length === 0 ? NO_PLACE : undefined
      if (placed.remedy && !remedies.has(placed.remedy)) remedies.set(placed.remedy, placed.filtered)
      return placed.filtered
    }
    const outcome = keepRows(table, reasonOf, (row) => {
      const { remedy = "" } = exporter.place(row, settings) as Partial<Unused>
      return { detail: `--to ${exporter.name} has no use for such a row. ${remedy}`.trim() }
    })
    return {
      ...outcome,
      warnings: Array.from(
        remedies,
        ([remedy, reason]) => `--to ${exporter.name} leaves out rows as ${reason}. ${remedy}`,
      ),
      found: outcome.leftOut?.filter(({ reason }) => reason !== NO_PLACE).map(({ rows }) => rows),
    }
  },
  report: (_, found) => ({
    unused: () =>
      [...rowsIn(found.flat())]
        .sort((a, b) => a.ordinal - b.ordinal)
        .map((row) => ({ id: row.id, code: (exporter.place(row, settings) as Unused).filtered })),
  }),
})

/** Such a layout names its files as the source did, without their folders, so `train/a` and `test/a` would be one. */
function requireSplitsApart({ exporter }: ExportPlan, rows: Table): void {
  const firstByName = new Map<string, Row>()
  for (const row of rows) {
    const file = row.split === null ? undefined : row.positions[0]?.file
    const first = file === undefined ? row : getOrAdd(firstByName, stemOf(file), () => row)
    if (first.split === row.split || first.positions[0]?.file === file) continue
    throw usageError(
      `--to ${exporter.name} would join ${first.split} and ${row.split} rows in one file. Write each with --only-split.`,
    )
  }
}

/** A dataset's own layout holds rows of that dataset, from one source. Throws `UsageError`. */
function requireOneDataset({ catalog, plan }: ExportRun, rows: Table): void {
  const { exporter } = plan
  if (plan.selection.onlySplit?.length !== 1) requireSplitsApart(plan, rows)
  const names = [...new Set(Array.from(rows, (row) => row.source.name))]
  if (names.length > 1) {
    throw usageError(
      `--to ${exporter.name} holds one source, and ${names.map(quote).join(" and ")} both fit it. Choose one.`,
    )
  }
  if (
    names.length > 0 ||
    catalog.rows.length + catalog.passedOver.length === 0 ||
    catalog.rows.some((row) => row.dialect === exporter.name)
  )
    return
  const given = catalog.sources.map(({ name }) => name).join(", ")
  throw usageError(
    `--to ${exporter.name} writes back rows of that dataset, and there are none in ${given}. Use --to canonical, or a trainer's format.`,
  )
}

export const checkOneDataset = (run: ExportRun): TableOperation => ({
  name: "check for one dataset",
  run(table) {
    requireOneDataset(run, table)
    return { table }
  },
})
