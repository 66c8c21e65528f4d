import { getOrAdd } from "@trajmill/engine/collections"
import { attempt, type RunError } from "@trajmill/engine/errors"
import { StorageAccess } from "@trajmill/engine/services"
import { isError } from "@trajmill/model/finding"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Measuring } from "../measures/measure.ts"
import { withSoundMedia } from "../media/deduplicate.ts"
import type { Running, Services, SoFar, TableOperation } from "../operations/operation.ts"
import type { LeftOut, Outcome, RowProblems, StepCounts } from "../operations/outcome.ts"
import { requireMediaOutside } from "../sources/separation.ts"
import { changesMedia } from "../steps/load.ts"
import { isUsersCode } from "../steps/step.ts"
import type { Row } from "../table/row.ts"
import type { Table } from "../table/table.ts"
import { PassAnswers } from "./answers.ts"
import type { Verdict } from "./passing-row.ts"
import type { PassContext } from "./plan-units.ts"
import { type PassResults, rejected } from "./results.ts"
import { isStepping, type RowOperation, type Stepping } from "./row-operation.ts"
import { CONTENT_WARNINGS } from "./verdicts.ts"

/** What each step did, from how many rows have each verdict. */
function countSteps(steps: ReadonlyArray<Stepping>, tally: ReadonlyMap<Verdict, number>): StepCounts[] {
  return steps.map(({ number }, at) => {
    const counts = { number, rows: 0, changed: 0, filtered: 0, rejected: 0, notes: new Map<string, number>() }
    for (const [{ changedBy, notes, stop }, rows] of tally) {
      if (stop && stop.step < at) continue
      counts.rows += rows
      if (changedBy.includes(at)) counts.changed += rows
      if (stop?.step === at) counts[stop.reason === undefined ? "rejected" : "filtered"] += rows
      for (const [step, remark] of notes)
        if (step === at) counts.notes.set(remark, (counts.notes.get(remark) ?? 0) + rows)
    }
    return counts
  })
}

/** Sorts the rows by their verdicts. Their findings and their reasons are those of the rows as they were given. */
function sortOut(given: Table, steps: ReadonlyArray<Stepping>, results: PassResults) {
  const areFromUsersCode = steps.some(({ step }) => isUsersCode(step))
  const tally = new Map<Verdict, number>()
  const findings: RowProblems[] = []
  const stopped = new Map<string, Omit<LeftOut, "rows"> & { readonly numbers: number[] }>()
  for (const row of given) {
    const verdict = results.verdictOf(row)
    const { problems, stop } = verdict
    tally.set(verdict, (tally.get(verdict) ?? 0) + 1)
    if (problems.length > 0) findings.push({ row, problems, areFromUsersCode })
    if (stop?.reason === undefined) continue
    const { reason } = stop
    const group = getOrAdd(stopped, `${stop.step} ${reason}`, () => ({
      reason,
      step: steps[stop.step]?.name,
      numbers: [],
    }))
    group.numbers.push(row.number)
  }
  const leftOut = Array.from(stopped.values(), ({ numbers, ...why }) => ({ ...why, rows: given.withRows(numbers) }))
  return { tally, findings, leftOut }
}

const showTheSame = (one: Row, other: Row): boolean =>
  one.mediaRoles === other.mediaRoles && one.mediaIds.join() === other.mediaIds.join()

/** The outcome of a pass with steps. The media of the rows that they have changed is read and checked again. */
const stepOutcome = (context: PassContext, given: Table, steps: ReadonlyArray<Stepping>, results: PassResults) =>
  Effect.gen(function* () {
    const { tally, findings, leftOut } = sortOut(given, steps, results)
    const wasChanged = (row: Row): boolean => results.verdictOf(row).changedBy.length > 0
    const passed = results.applyTo(given).filter((row) => !results.verdictOf(row).stop)
    const checked = yield* withSoundMedia(context, passed.filter(wasChanged))
    const unsound = new Set<number>()
    for (const found of checked.findings ?? []) {
      findings.push(found)
      if (!found.problems.some(isError)) continue
      const verdict = results.verdictOf(found.row)
      tally.set(verdict, (tally.get(verdict) as number) - 1).set(rejected(verdict, found.problems), 1)
      unsound.add(found.row.number)
    }
    const revised = checked.table
    return {
      table: unsound.size > 0 ? passed.filter((row) => !unsound.has(row.number)) : passed,
      leftOut,
      findings,
      outdated: { rows: given.filter(wasChanged), codes: CONTENT_WARNINGS },
      stepCounts: countSteps(steps, tally),
      revised,
      withNewMedia: steps.some(({ step }) => changesMedia(step))
        ? [revised.filter((row) => row.hasMedia && !showTheSame(row, given.row(row.number)))]
        : [],
    } satisfies Outcome
  })

/** The table operation that has the workers run these row operations together. */
export function pass(context: PassContext, operations: ReadonlyArray<RowOperation>): TableOperation {
  const steps = operations.filter(isStepping)
  /** Kept from batch to batch, with any script that it has running. */
  let kept: PassAnswers | undefined
  const run = (
    table: Table,
    rowsBetween: SoFar["rowsBetween"],
  ): Effect.Effect<Outcome, RunError, Services | Scope.Scope> =>
    Effect.gen(function* () {
      const { catalog, reading } = context
      const answers = kept ?? (yield* PassAnswers.open(context, operations))
      if (rowsBetween) kept = answers
      const firstNewMedia = catalog.media.count
      yield* answers.ask(table, rowsBetween)
      if (steps.length === 0) return { table: answers.results.applyTo(table) }
      const storages = yield* StorageAccess
      yield* attempt(() => requireMediaOutside(storages, reading.outputs ?? [], catalog.media, firstNewMedia))
      return yield* stepOutcome(context, table, steps, answers.results)
    })
  return {
    name: operations.map(({ name }) => name).join(", "),
    // With one batch, a script is let go as soon as its pass is over.
    run: (table, { rowsBetween }) => (rowsBetween ? run(table, rowsBetween) : Effect.scoped(run(table, undefined))),
  }
}

/** The table with the columns of these measures. */
export const measure = (context: PassContext, table: Table, ...measures: ReadonlyArray<Measuring>): Running<Table> =>
  Effect.gen(function* () {
    const answers = yield* PassAnswers.open(context, measures)
    yield* answers.ask(table)
    return answers.results.applyTo(table)
  }).pipe(Effect.scoped)
