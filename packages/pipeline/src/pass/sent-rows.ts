import { keyOf } from "@trajmill/engine/digest"
import { READS, type RowNeeds } from "../measures/measure.ts"
import { ExistingCopies } from "../media/existing-copies.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import { BEFORE } from "../table/row.ts"
import { fingerprintRows, listRows } from "../table/row-list.ts"
import type { Table } from "../table/table.ts"
import type { PassGiven } from "./unit.ts"

/** What a pass needs of its run. */
export type PassContext = Pick<ExportRun, "reading" | "joined"> &
  Partial<Pick<ExportRun, "joinKeys">> & {
    readonly catalog: Pick<ExportRun["catalog"], "media" | "findMedia" | "rows">
  }

/** All that it takes to open some rows, on any thread. */
export type SentRows = Pick<PassGiven, "list" | "originals" | "columns" | "joined">

export interface RowSender {
  readonly reads: RowNeeds["reads"]
  /** Stands for what `send` gives, wherever the rows' files lie. */
  fingerprint(rows: Table): string
  send(rows: Table): Promise<SentRows>
}

/** Describes pieces of `table` with as much as these operations need. */
export function rowSender(
  { catalog: { media }, reading, joined }: PassContext,
  operations: ReadonlyArray<RowNeeds>,
  table: Table,
): RowSender {
  const reads = READS.findLast((level) => operations.some((one) => one.reads === level)) ?? "id"
  const options = { media: reads === "sizes" || reads === "bytes" ? media : undefined }
  const columns = new Set(operations.flatMap(({ wants }) => wants?.columns?.filter((one) => table.has(one)) ?? []))
  const tables = new Set(operations.flatMap(({ wants }) => wants?.tables ?? []))
  const wantsOriginals = operations.some(({ wants }) => wants?.original) && table.has(BEFORE)
  const copies = ExistingCopies.lazily(media, reading)
  const valuesIn = (rows: Table): Pick<SentRows, "columns" | "joined"> => ({
    columns: Array.from(columns, (column) => [column.name, Array.from(rows, (row) => row.get(column) ?? null)]),
    joined: Array.from(tables, (name) => [name, Array.from(rows, (row) => joined(name, row) ?? null)]),
  })
  return {
    reads,
    fingerprint(rows) {
      const originals = wantsOriginals ? fingerprintRows(rows.asBefore(), options) : null
      return keyOf(fingerprintRows(rows, options), originals, valuesIn(rows))
    },
    async send(rows) {
      const originsOf = reads === "bytes" ? (await copies()).originsOf : undefined
      return {
        list: listRows(rows, { ...options, originsOf }),
        originals: wantsOriginals ? listRows(rows.asBefore(), options) : null,
        ...valuesIn(rows),
      }
    },
  }
}
