import { awaited, type Running, type TableOperation } from "@trajmill/pipeline/operations/operation"
import type { Outcome } from "@trajmill/pipeline/operations/outcome"
import { pass } from "@trajmill/pipeline/pass/pass"
import { stepping } from "@trajmill/pipeline/pass/row-operation"
import type { Admitted } from "@trajmill/pipeline/plan/admit"
import type { Step } from "@trajmill/pipeline/steps/step"
import type { Row } from "@trajmill/pipeline/table/row"
import type { Table } from "@trajmill/pipeline/table/table"
import * as Effect from "effect/Effect"

// A run keeps a row only as it enters and leaves each pass. The states in between are made again for one row, when
// someone looks at it. Nothing is asked a second time: a script has a pass of its own, and a model's answers are a
// column of the table that enters the pass.

interface SeenPass {
  /** The places of its steps among the export's. */
  readonly steps: ReadonlyArray<number>
  readonly given: Table
  readonly outcome: Outcome
}

/** What one step made of a row. Without `after`, the step left the row out, or the row is invalid until a later step. */
export interface TracedStep {
  readonly after: Table | undefined
  readonly leavesOut: boolean
}

/** Each table has one row. `steps` ends early if the row does. */
export interface Trace {
  readonly start: Table
  readonly steps: ReadonlyArray<TracedStep>
}

/** The row as this table has it, or else the nearest row that it was made from. */
function findRelative(table: Table, row: Row): Table | undefined {
  for (const number of row.lineage) if (table.some((other) => other.number === number)) return table.withRows([number])
  return undefined
}

function traced({ table, leftOut = [] }: Outcome, row: Row): TracedStep {
  const leavesOut = leftOut.some(({ rows }) => rows.some(({ number }) => number === row.number))
  return { after: leavesOut ? undefined : findRelative(table, row), leavesOut }
}

/** Watches an export's passes without changing them. */
export class StepPasses {
  /** The export, to be run in place of the one that was given. */
  readonly run: Admitted
  private readonly seen: SeenPass[] = []

  constructor(run: Admitted) {
    const eachBatch = run.operations.eachBatch.map((operation) => this.watched(operation))
    this.run = { ...run, operations: { ...run.operations, eachBatch } }
  }

  private watched(operation: TableOperation): TableOperation {
    return {
      ...operation,
      run: (given, soFar) =>
        Effect.tap(
          awaited(() => operation.run(given, soFar)),
          (outcome) => {
            const steps = outcome.stepCounts?.map(({ number }) => number)
            if (steps) this.seen.push({ steps, given, outcome })
          },
        ),
    }
  }

  /** The pass that begins with this step, in the batch that had the row. */
  private passFrom(step: number, row: Row): (SeenPass & { readonly entering: Table }) | undefined {
    for (const seen of this.seen.filter(({ steps }) => steps[0] === step)) {
      const entering = findRelative(seen.given, row)
      if (entering) return { ...seen, entering }
    }
    return undefined
  }

  private runAgain(numbers: ReadonlyArray<number>, entering: Table): Running<Outcome> {
    const operations = numbers.map((number) => stepping(this.run.steps[number] as Step, number))
    const soFar = {
      candidates: entering,
      kept: entering.empty,
      known: [entering],
      withNewMedia: [],
      stepTotals: [],
      findingCodes: () => () => [],
    }
    return Effect.scoped(awaited(() => pass(this.run, operations).run(entering, soFar)))
  }

  /** Undefined for a row that was left out before the first step. */
  trace(row: Row): Running<Trace | undefined> {
    return Effect.gen(this, function* () {
      const start = this.passFrom(0, row)?.entering
      if (!start) return undefined
      const steps: TracedStep[] = []
      for (let seen = this.passFrom(0, row); seen; seen = this.passFrom(steps.length, row)) {
        for (let count = 1; count <= seen.steps.length; count++) {
          const isWhole = count === seen.steps.length
          const outcome = isWhole ? seen.outcome : yield* this.runAgain(seen.steps.slice(0, count), seen.entering)
          const step = traced(outcome, row)
          steps.push(step)
          if (step.leavesOut) return { start, steps }
        }
      }
      return { start, steps }
    })
  }
}
