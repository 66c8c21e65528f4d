import { keyOf } from "@trajmill/engine/digest"
import { attempt } from "@trajmill/engine/errors"
import { Notice } from "@trajmill/engine/services"
import * as Effect from "effect/Effect"
import { matchKeys } from "../keyed/key-matching.ts"
import { type Match, matchIds } from "../keyed/matching.ts"
import { evaluate, joinKey, joinKeyColumn } from "../measures/expressions.ts"
import type { Measuring } from "../measures/measure.ts"
import type { Running } from "../operations/operation.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import { sinkOf } from "../sinks/sinks.ts"
import { isFunctionStep, makesRows } from "../steps/load.ts"
import type { Step } from "../steps/step.ts"
import { Execution } from "./execution.ts"
import { expressionContext, type Plan, planOperations } from "./plan.ts"
import { Quota } from "./quota.ts"

/** An export whose candidates are known. */
export interface Admitted extends ExportRun {
  readonly operations: Plan
  readonly execution: Execution
  readonly quota: Quota
}

const isSameStep = (one: Step, other: Step | undefined): boolean =>
  other !== undefined && (isFunctionStep(one) ? one.code === other.code : keyOf(one) === keyOf(other))

/** How many of an export's first steps all the others begin with too. */
function countSharedSteps(steps: ReadonlyArray<Step>, others: ReadonlyArray<ReadonlyArray<Step>>): number {
  const firstOwn = steps.findIndex((step, at) => !others.every((their) => isSameStep(step, their[at])))
  return others.length === 0 ? 0 : firstOwn === -1 ? steps.length : firstOwn
}

function openRun(given: Omit<ExportRun, "matches" | "joinKeys" | "joined">): ExportRun {
  const { catalog, plan, steps, files, reading } = given
  const matches = new Map<string, Match>()
  const joinKeys = new Map<string, Measuring>()
  for (const [name, table] of files.tables) {
    const on = files.expressions.joinKeys.get(name)
    const column = joinKeyColumn(name)
    if (on) joinKeys.set(name, evaluate(joinKey, column, [on], expressionContext(given)))
    matches.set(
      name,
      on ? matchKeys(table, column) : matchIds(catalog, table, { isTable: true, makesRows: steps.some(makesRows) }),
    )
  }
  return {
    catalog,
    plan,
    steps,
    files,
    reading: { ...reading, isReferenced: sinkOf(plan).withLocations },
    matches,
    joinKeys,
    joined(name, row) {
      const number = matches.get(name)?.numberOf(row)
      return number === undefined ? undefined : files.tables.get(name)?.recordAt(number)
    },
  }
}

function warnOfPayingForAll({ steps, plan: { selection } }: ExportRun): string[] {
  const [waiting, grouping] = [steps.find(({ waiting }) => waiting), steps.find(({ group }) => group)]
  if (!waiting || !grouping || (selection.sample === undefined && selection.limit === undefined)) return []
  const cause = `${grouping.label} needs whole groups, so the sample is drawn last, and ${waiting.label} gets every row.`
  return [`${cause} To try it on a few, put a keep step first.`]
}

/** Plans an export, and makes the choices that need no media. `siblings` are the steps of the run's other exports. */
export const admit = (
  given: Omit<ExportRun, "matches" | "joinKeys" | "joined">,
  siblings: ReadonlyArray<ReadonlyArray<Step>> = [],
): Running<Admitted> =>
  Effect.gen(function* () {
    const run = yield* attempt(() => openRun(given))
    const operations = planOperations(run, countSharedSteps(run.steps, siblings))
    const execution = new Execution(run, yield* Notice)
    const quota = new Quota(
      run.plan.selection,
      yield* execution.applyToAll(operations.admit, run.catalog.rows),
      run.steps.some(({ group }) => group),
    )
    execution.add({ table: quota.candidates, leftOut: [{ rows: quota.beyondShare, reason: "sample" }] })
    execution.add({ table: quota.candidates, warnings: warnOfPayingForAll(run) })
    return { ...run, operations, execution, quota }
  }).pipe(Effect.scoped)
