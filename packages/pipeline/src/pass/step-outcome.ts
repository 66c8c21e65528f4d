import { getOrAdd } from "@trajmill/engine/collections"
import { isError, type Problem, quote } from "@trajmill/model/finding"
import * as Effect from "effect/Effect"
import { withSoundMedia } from "../media/deduplicate.ts"
import type { Running } from "../operations/operation.ts"
import {
  checkRows,
  type LeftOut,
  NO_STEP_COUNTS,
  type Outcome,
  type RowProblems,
  type StepCounts,
} from "../operations/outcome.ts"
import { changesMedia, mergesRows } from "../steps/load.ts"
import { isUsersCode } from "../steps/step.ts"
import { type Row, RowSet } from "../table/row.ts"
import { rowsIn, type Table } from "../table/table.ts"
import { explainStop } from "./explain-stop.ts"
import { withJointLicences } from "./joint-licences.ts"
import type { Verdict } from "./passing-row.ts"
import type { PassResults } from "./results.ts"
import type { Stepping } from "./row-operation.ts"
import type { PassContext } from "./sent-rows.ts"
import { CONTENT_WARNINGS } from "./verdicts.ts"

/** How many rows have each verdict. */
function tallyOf(rows: Table, results: PassResults): Map<Verdict, number> {
  const tally = new Map<Verdict, number>()
  for (const row of rows) {
    const verdict = results.verdictOf(row)
    tally.set(verdict, (tally.get(verdict) ?? 0) + 1)
  }
  return tally
}

const isRejecting = (stop: Verdict["stop"]): boolean => stop !== undefined && !stop.reason && !stop.fate

/** What each step did to the rows that the pass was given. */
function countSteps(steps: ReadonlyArray<Stepping>, tally: ReadonlyMap<Verdict, number>): StepCounts[] {
  return steps.map(({ number }, at) => {
    const counts = { number, ...NO_STEP_COUNTS, notes: new Map<string, number>() }
    for (const [{ changedBy, notes, stop }, rows] of tally) {
      if (stop && stop.step < at) continue
      const own = stop?.step === at ? stop : undefined
      counts.rows += rows
      if (changedBy.includes(at) || own?.fate === "split") counts.changed += rows
      if (own?.reason) counts.filtered += rows
      if (isRejecting(own)) counts.rejected += rows
      if (own?.fate === "split") counts.added -= rows
      if (own?.fate === "merged") counts.merged += rows
      for (const [step, remark] of notes)
        if (step === at) counts.notes.set(remark, (counts.notes.get(remark) ?? 0) + rows)
    }
    return counts
  })
}

/** The findings and the reasons of rows, which are reported as the rows are in `table`. */
function sortOut(table: Table, steps: ReadonlyArray<Stepping>, results: PassResults) {
  const areFromUsersCode = steps.some(({ step }) => isUsersCode(step) || step.waiting)
  const findings: RowProblems[] = []
  const stopped = new Map<string, Omit<LeftOut, "rows"> & { readonly numbers: number[] }>()
  for (const row of table) {
    const { problems, stop } = results.verdictOf(row)
    if (problems.length > 0) findings.push({ row, problems, areFromUsersCode })
    if (stop?.reason === undefined) continue
    const { reason } = stop
    const { name, step } = steps[stop.step] as Stepping
    const why = () => ({
      reason,
      step: name,
      explain: (one: Row) => explainStop(results.verdictOf(one), step, reason),
      numbers: [],
    })
    getOrAdd(stopped, `${stop.step} ${reason}`, why).numbers.push(row.number)
  }
  const leftOut = Array.from(stopped.values(), ({ numbers, ...why }) => ({ ...why, rows: table.withRows(numbers) }))
  return { findings, leftOut }
}

/** The table with the rows that were made after each parent, and those rows alone. */
function withMadeRows(table: Table, results: PassResults): { readonly all: Table; readonly made: Table } {
  const all: number[] = []
  const made: number[] = []
  for (const row of table.records.hasChildren ? table : []) {
    all.push(row.number)
    for (const number of results.madeFrom(row)) {
      all.push(number)
      made.push(number)
    }
  }
  return { all: made.length > 0 ? table.withRows(all) : table, made: table.withRows(made) }
}

/** Rejects a row that was made if an earlier one has its id, as a source's "a/0" has that of the first row of "a". */
function withNewIds(made: Table, earlier: ReadonlyArray<Table>): Outcome {
  if (made.length === 0) return { table: made }
  const taken = new Set<string>()
  for (const { id, ownId } of rowsIn(earlier)) if (/\/\d+$/.test(ownId)) taken.add(id)
  const problem = ({ id }: Row): Problem => ({
    code: "id-repeated",
    message: `A step has made a row whose id, ${quote(id)}, another row has.`,
    field: "id",
  })
  return checkRows(made, (row) => (taken.has(row.id) ? [problem(row)] : []))
}

const showTheSame = (one: Row, other: Row): boolean =>
  one.mediaRoles === other.mediaRoles && one.mediaIds.join() === other.mediaIds.join()

/** The outcome of a pass with steps. The media of the rows that they have changed or made is read and checked again. */
export const stepOutcome = (
  context: PassContext,
  given: Table,
  steps: ReadonlyArray<Stepping>,
  results: PassResults,
): Running<Outcome> =>
  Effect.gen(function* () {
    const verdictOf = (row: Row): Verdict => results.verdictOf(row)
    const wasChanged = (row: Row): boolean => verdictOf(row).changedBy.length > 0
    const { all: answered, made } = withMadeRows(results.applyTo(given), results)
    const merging = steps.find(({ step }) => step.group && mergesRows(step))
    const all = merging ? withJointLicences(given, answered, merging.step, results) : answered
    const { findings, leftOut } = sortOut(given, steps, results)
    const stepCounts = countSteps(steps, tallyOf(given, results))
    const [firstCounts] = stepCounts as [StepCounts]
    firstCounts.added += made.length
    firstCounts.rejected += made.filter((row) => verdictOf(row).stop).length
    for (const found of sortOut(made, steps, results).findings) findings.push(found)

    const unsound = new Set<number>()
    const madeRows = new RowSet(made)
    const addChecks = (checked: Outcome): void => {
      for (const found of checked.findings ?? []) {
        findings.push(found)
        if (!found.problems.some(isError)) continue
        // The last step that changed the row answers for it.
        const last = verdictOf(found.row).changedBy.at(-1) ?? 0
        const counts = stepCounts[last] as StepCounts
        counts.rejected++
        if (!madeRows.has(found.row)) counts.changed--
        for (const later of stepCounts.slice(last + 1)) later.rows--
        unsound.add(found.row.number)
      }
    }
    const goesOn = (row: Row): boolean => !verdictOf(row).stop && !unsound.has(row.number)
    addChecks(withNewIds(made.filter(goesOn), [context.catalog.rows, given]))
    const checked = yield* withSoundMedia(
      context,
      all.filter((row) => goesOn(row) && wasChanged(row)),
    )
    addChecks(checked)

    const revised = checked.table
    const withFate = (fate: string): Table => given.filter((row) => verdictOf(row).stop?.fate === fate)
    const mayShowMore = steps.some(({ step }) => changesMedia(step) || step.group)
    const showsMore = (row: Row): boolean => row.hasMedia && !showTheSame(row, given.row(row.number))
    const reshapes = steps.some((step) => step.reshapes)
    return {
      table: all.filter(goesOn),
      leftOut,
      findings,
      reshaped: reshapes ? { made, split: withFate("split"), merged: withFate("merged") } : undefined,
      outdated: { rows: given.filter((row) => wasChanged(row) || verdictOf(row).stop?.fate), codes: CONTENT_WARNINGS },
      stepCounts,
      revised,
      withNewMedia: mayShowMore ? [revised.filter(showsMore)] : [],
    }
  })
