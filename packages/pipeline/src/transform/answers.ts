import type { RunError } from "@trajmill/engine/errors"
import type { Address } from "@trajmill/engine/files"
import { type Done, type Runner, runUnits } from "@trajmill/engine/runner"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { Prover } from "../conventions/prover.ts"
import type { CatalogEntry, Entries } from "../rows/entry.ts"
import type { ExportRun } from "../rows/export-run.ts"
import type { Services } from "../rows/reading.ts"
import type { Delivery } from "../rows/row-table.ts"
import { openScriptRun, type ScriptRun } from "../scripting/script-run.ts"
import { isFunctionStep, needsProofs } from "../steps/load.ts"
import { scriptOfStep } from "../steps/script.ts"
import type { Step } from "../steps/step.ts"
import { planStep, type StepWork, threw } from "./plan.ts"
import type { StepOutcome } from "./task.ts"

export interface Answered {
  readonly outcome: StepOutcome
  readonly fragment: Address
  readonly delivery: Delivery
}

/** All rows that would reach a step, with ordinals above `after` and up to `last`, whether or not they were drawn. */
export type RowsBetween = (after: number, last: number) => Effect.Effect<Entries, RunError, Services>

const runAll = (works: ReadonlyArray<StepWork>) => Stream.runCollect(runUnits("transform", works))

/** Asks one step of one export about rows, and about each row once. */
export class StepAnswers {
  /** By ordinal. */
  private readonly known = new Map<number, Answered>()
  /** The last row that a step which remembers rows has seen. */
  private lastInOrder = Number.NEGATIVE_INFINITY

  private constructor(
    private readonly run: ExportRun,
    private readonly step: Step,
    private readonly script: ScriptRun | undefined,
    private readonly rowsBetween: RowsBetween | undefined,
  ) {}

  /** Give `rowsBetween` if the rows come in several batches. */
  static open(
    run: ExportRun,
    step: Step,
    rowsBetween?: RowsBetween,
  ): Effect.Effect<StepAnswers, RunError, Runner | Scope.Scope> {
    const user = scriptOfStep(step)
    return Effect.map(
      user ? openScriptRun(user) : Effect.succeed(undefined),
      (script) => new StepAnswers(run, step, script, rowsBetween),
    )
  }

  /** What the step says of each of these rows, which are in source order. */
  of(rows: Entries): Effect.Effect<(row: CatalogEntry) => Answered, RunError, Services> {
    return Effect.gen(this, function* () {
      const due = rows.filter(({ ordinal }) => !this.known.has(ordinal))
      if (!this.remembersRows) yield* this.askApart(due)
      if (this.remembersRows && due.length > 0) yield* this.askInOrder(due)
      return ({ ordinal }: CatalogEntry) => this.known.get(ordinal) as Answered
    })
  }

  /** A caller's function cannot be started afresh, so it is not tested. Each batch reaches it in order anyway. */
  private get remembersRows(): boolean {
    if (!isFunctionStep(this.step)) return this.script?.remembersRows() ?? false
    return (this.step.code as { remembersRows?: boolean }).remembersRows === true
  }

  /** An exception may not happen again, so a row that has a cached one is asked anew. */
  private askApart(rows: Entries) {
    return Effect.gen(this, function* () {
      const { run, step, script } = this
      const proofsOf = needsProofs(step) ? yield* Prover.of(run).prove(rows) : undefined
      const answers = new Map<number, Answered>()
      for (let due = rows; due.length > 0; due = due.filter(({ ordinal }) => !answers.has(ordinal))) {
        const works = planStep(run, step, due, { proofsOf, isUsable: (outcomes) => !outcomes.every(threw) })
        const units = yield* script ? script.apart("transform", works) : runAll(works)
        if (units === undefined) return
        this.gather(units, answers)
      }
      for (const [ordinal, answer] of answers) this.known.set(ordinal, answer)
    })
  }

  /** The step also gets the rows before these that were not drawn, since its answers may depend on them. */
  private askInOrder(rows: Entries) {
    return Effect.gen(this, function* () {
      const { run, step, script } = this
      const last = (rows.at(-1) as CatalogEntry).ordinal
      const due = this.rowsBetween ? yield* this.rowsBetween(this.lastInOrder, last) : rows
      this.lastInOrder = last
      const works = planStep(run, step, due, { isUsable: (outcomes) => !outcomes.some(threw) })
      this.gather(yield* script ? script.inOrder("transform", works) : runAll(works), this.known)
    })
  }

  private gather(units: Iterable<Done<StepWork>>, answers: Map<number, Answered>) {
    for (const { about, output, key, cache, wasCached } of units) {
      const fragment = cache.addressOf("fragments", key)
      const delivery = this.run.catalog.table.receive(output.kept, fragment)
      for (const [at, outcome] of output.outcomes.entries()) {
        const { ordinal } = about[at] as CatalogEntry
        if (!answers.has(ordinal) && !(wasCached && threw(outcome)))
          answers.set(ordinal, { outcome, fragment, delivery })
      }
    }
  }
}
