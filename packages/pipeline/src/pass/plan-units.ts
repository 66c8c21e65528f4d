import { randomUUID } from "node:crypto"
import type { AnswerStore } from "@trajmill/engine/answer-store"
import type { Work } from "@trajmill/engine/runner"
import { inspection, MEDIA_UNIT_BYTES } from "@trajmill/media/inspect"
import { isFunctionStep } from "../steps/load.ts"
import { isUsersCode } from "../steps/step.ts"
import { holdsFragment } from "../table/fragment.ts"
import { mediaBytesOf } from "../table/media-roles.ts"
import type { Row } from "../table/row.ts"
import { UNIT_ROWS } from "../table/row-list.ts"
import type { Table } from "../table/table.ts"
import { answerBytesOf, fingerprintAnswers, readAnswers } from "./answered-rows.ts"
import { cutByGroups, type Piece } from "./groups.ts"
import type { Verdict } from "./passing-row.ts"
import { isStepping, type RowOperation } from "./row-operation.ts"
import { type PassContext, rowSender } from "./sent-rows.ts"
import { passTask } from "./task.ts"
import type { SentOperation } from "./unit.ts"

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

export type PassWork = Work<typeof passTask, Table>

export const threw = ({ problems }: Verdict): boolean => problems[0]?.code === "step-failed"

function sentOperation(operation: RowOperation): SentOperation {
  if (!isStepping(operation))
    return { measure: operation.measure.name, version: operation.measure.version, settings: operation.settings }
  const { code: _, waiting, ...step } = operation.step
  return { step, waits: waiting && true }
}

/** A step that waits has been answered already, so its code stays here. */
function codeOf(operation: RowOperation): unknown {
  if (!isStepping(operation)) return operation.places ?? null
  return (operation.step.waiting ? null : operation.step.code) ?? null
}

/** Cuts the rows into the units of one pass. `isUsable` says whether a cached unit with these verdicts is of use. Throws `UsageError`. */
export function planUnits(
  context: PassContext,
  operations: ReadonlyArray<RowOperation>,
  table: Table,
  {
    isUsable,
    store,
  }: { readonly isUsable: (verdicts: ReadonlyArray<Verdict>) => boolean; readonly store: AnswerStore },
): PassWork[] {
  const { catalog, reading } = context
  const steps = operations.filter(isStepping).map(({ step }) => step)
  const sender = rowSender(context, operations, table)
  const { reads } = sender
  const isDear = operations.some((one) => one.isDear)
  const isFunction = steps.some(isFunctionStep)
  const waits = steps.some(({ waiting }) => waiting)

  const limits = LIMITS[isDear ? "dear" : "cheap"]
  const shareOfUnit = (row: Row): number => {
    const mediaBytes = reads === "bytes" && row.hasMedia ? mediaBytesOf(catalog.media, row) : 0
    const textBytes = row.weight + (waits ? answerBytesOf(row) : 0)
    return Math.max(1 / limits.rows, textBytes / limits.textBytes, mediaBytes / limits.mediaBytes)
  }

  const forGroups = steps.find(({ group }) => group)
  const pieces: ReadonlyArray<Piece> = forGroups
    ? cutByGroups(table, shareOfUnit, forGroups.label)
    : table.cut(shareOfUnit, 1)
  return pieces.map(
    ({ rows, groups }): PassWork => ({
      task: passTask,
      input: {
        operations: operations.map(sentOperation),
        reads,
        rows: sender.fingerprint(rows) + (waits ? fingerprintAnswers(rows) : ""),
        groups,
        once: isFunction ? randomUUID() : null,
        inspection: isDear && steps.length > 0 ? inspection(reading.check) : null,
      },
      about: rows,
      places: async (key, workspace) => ({
        codes: operations.map(codeOf),
        ...(await sender.send(rows)),
        answers: waits ? await readAnswers(store, rows) : [],
        fragment: workspace.addressOf("fragments", key),
      }),
      bytes: rows.weight,
      onThisThread: isFunction,
      runsUsersCode: !waits && steps.some(isUsersCode),
      holds: (output, key, cache) =>
        (steps.length === 0 || isUsable(output.verdicts)) && holdsFragment(output, key, cache),
    }),
  )
}
