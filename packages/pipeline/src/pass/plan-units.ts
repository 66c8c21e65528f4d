import { randomUUID } from "node:crypto"
import { keyOf } from "@trajmill/engine/digest"
import type { Work } from "@trajmill/engine/runner"
import { inspection, MEDIA_UNIT_BYTES } from "@trajmill/media/inspect"
import { READS } from "../measures/measure.ts"
import { ExistingCopies } from "../media/existing-copies.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import { isFunctionStep } from "../steps/load.ts"
import { holdsFragment } from "../table/fragment.ts"
import { mediaBytesOf } from "../table/media-roles.ts"
import { BEFORE, type Row } from "../table/row.ts"
import { fingerprintRows, listRows, UNIT_ROWS } from "../table/row-list.ts"
import type { Table } from "../table/table.ts"
import { cutByGroups, type Piece } from "./groups.ts"
import type { Verdict } from "./passing-row.ts"
import { isStepping, type RowOperation } from "./row-operation.ts"
import { passTask } from "./task.ts"
import type { PassGiven, SentOperation } from "./unit.ts"

/** A unit is full at any of these. It is what a thread takes at once, and what a stopped run loses. */
interface UnitLimits {
  readonly rows: number
  readonly textBytes: number
  /** Only where media's bytes are read. */
  readonly mediaBytes: number
}

const LIMITS: Readonly<Record<"cheap" | "dear", UnitLimits>> = {
  cheap: { rows: UNIT_ROWS, textBytes: 4 << 20, mediaBytes: 4 * MEDIA_UNIT_BYTES },
  dear: { rows: 256, textBytes: 2 << 20, mediaBytes: MEDIA_UNIT_BYTES },
}

/** What a pass needs of its run. */
export type PassContext = Pick<ExportRun, "reading" | "joined"> &
  Partial<Pick<ExportRun, "joinKeys">> & {
    readonly catalog: Pick<ExportRun["catalog"], "media" | "findMedia" | "rows">
  }

export type PassWork = Work<typeof passTask, Table>

export const threw = ({ problems }: Verdict): boolean => problems[0]?.code === "step-failed"

function sentOperation(operation: RowOperation): SentOperation {
  if (!isStepping(operation))
    return { measure: operation.measure.name, version: operation.measure.version, settings: operation.settings }
  const { code: _, ...step } = operation.step
  return { step }
}

/** Cuts the rows into the units of one pass. `isUsable` says whether a cached unit with these verdicts is of use. Throws `UsageError`. */
export function planUnits(
  { catalog: { media }, reading, joined }: PassContext,
  operations: ReadonlyArray<RowOperation>,
  table: Table,
  isUsable: (verdicts: ReadonlyArray<Verdict>) => boolean,
): PassWork[] {
  const steps = operations.filter(isStepping).map(({ step }) => step)
  const reads = READS.findLast((level) => operations.some((one) => one.reads === level)) ?? "id"
  const isDear = operations.some((one) => one.isDear)
  const isFunction = steps.some(isFunctionStep)
  const options = { media: reads === "sizes" || reads === "bytes" ? media : undefined }
  const columns = new Set(operations.flatMap(({ wants }) => wants?.columns?.filter((one) => table.has(one)) ?? []))
  const tables = new Set(operations.flatMap(({ wants }) => wants?.tables ?? []))
  const wantsOriginals = operations.some(({ wants }) => wants?.original) && table.has(BEFORE)
  const copies = ExistingCopies.lazily(media, reading)

  const limits = LIMITS[isDear ? "dear" : "cheap"]
  const shareOfUnit = (row: Row): number => {
    const mediaBytes = reads === "bytes" && row.hasMedia ? mediaBytesOf(media, row) : 0
    return Math.max(1 / limits.rows, row.weight / limits.textBytes, mediaBytes / limits.mediaBytes)
  }
  const valuesIn = (rows: Table): Pick<PassGiven, "columns" | "joined"> => ({
    columns: Array.from(columns, (column) => [column.name, Array.from(rows, (row) => row.get(column) ?? null)]),
    joined: Array.from(tables, (name) => [name, Array.from(rows, (row) => joined(name, row) ?? null)]),
  })

  const forGroups = steps.find(({ group }) => group)
  const pieces: ReadonlyArray<Piece> = forGroups
    ? cutByGroups(table, shareOfUnit, forGroups.label)
    : table.cut(shareOfUnit, 1)
  return pieces.map(({ rows, groups }): PassWork => {
    const originals = wantsOriginals ? fingerprintRows(rows.asBefore(), options) : null
    return {
      task: passTask,
      input: {
        operations: operations.map(sentOperation),
        reads,
        rows: keyOf(fingerprintRows(rows, options), originals, valuesIn(rows)),
        groups,
        once: isFunction ? randomUUID() : null,
        inspection: isDear && steps.length > 0 ? inspection(reading.check) : null,
      },
      about: rows,
      async places(key, workspace) {
        const originsOf = reads === "bytes" ? (await copies()).originsOf : undefined
        return {
          codes: operations.map((one) => (isStepping(one) ? one.step.code : one.places) ?? null),
          list: listRows(rows, { ...options, originsOf }),
          originals: wantsOriginals ? listRows(rows.asBefore(), options) : null,
          ...valuesIn(rows),
          fragment: workspace.addressOf("fragments", key),
        }
      },
      bytes: rows.weight,
      onThisThread: isFunction,
      holds: (output, key, cache) =>
        (steps.length === 0 || isUsable(output.verdicts)) && holdsFragment(output, key, cache),
    }
  })
}
