import type { RunError } from "@trajmill/engine/errors"
import { attempt } from "@trajmill/engine/errors"
import { type Done, Runner, runUnits } from "@trajmill/engine/runner"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import type { Measuring, RowNeeds } from "../measures/measure.ts"
import type { Running, Services, SoFar } from "../operations/operation.ts"
import { openScriptRun, type ScriptRun } from "../scripting/script-run.ts"
import { isFunctionStep } from "../steps/load.ts"
import { scriptOfStep } from "../steps/script.ts"
import type { Table } from "../table/table.ts"
import type { Verdict } from "./passing-row.ts"
import { type PassWork, planUnits, threw } from "./plan-units.ts"
import { PassResults } from "./results.ts"
import { isStepping, type RowOperation } from "./row-operation.ts"
import type { PassContext } from "./sent-rows.ts"

/** What the report calls the work. A dear measure goes by its own name. */
function workNameOf(operations: ReadonlyArray<RowOperation>): string {
  if (operations.some(isStepping)) return "transform"
  return operations.find(({ isDear }) => isDear)?.name ?? "measure"
}

/** Has the workers take rows through one pass, and each row only once. */
export class PassAnswers {
  readonly results: PassResults
  /** The ordinal of the last row that a step which remembers rows has seen. */
  private lastInOrder = Number.NEGATIVE_INFINITY

  private constructor(
    private readonly context: PassContext,
    private readonly operations: ReadonlyArray<RowOperation>,
    private readonly script: ScriptRun | undefined,
  ) {
    this.results = new PassResults(context, operations)
  }

  static open(
    context: PassContext,
    operations: ReadonlyArray<RowOperation>,
  ): Effect.Effect<PassAnswers, RunError, Runner | Scope.Scope> {
    const user = operations.map((one) => isStepping(one) && !one.step.waiting && scriptOfStep(one.step)).find(Boolean)
    return Effect.map(
      user ? openScriptRun(user) : Effect.succeed(undefined),
      (script) => new PassAnswers(context, operations, script),
    )
  }

  /** Afterwards `results` has each of these rows, which are in source order, unless no operation applies to it. */
  ask(table: Table, rowsBetween?: SoFar["rowsBetween"]): Effect.Effect<void, RunError, Services | Scope.Scope> {
    return Effect.gen(this, function* () {
      const { operations } = this
      const isForAll = operations.some(({ appliesTo }) => !appliesTo)
      const meant = isForAll ? table : table.filter((row) => operations.some(({ appliesTo }) => appliesTo?.(row)))
      if (meant !== table) this.results.keepVersions(table)
      const due = this.unanswered(meant)
      if (!this.remembersRows) yield* this.askApart(due)
      if (this.remembersRows && due.length > 0) yield* this.askInOrder(due, rowsBetween)
    })
  }

  private unanswered(table: Table): Table {
    return table.filter((row) => !this.results.has(row))
  }

  /** A caller's function cannot be started afresh, so it is not tested. Each batch reaches it in order anyway. */
  private get remembersRows(): boolean {
    const step = this.operations.find(isStepping)?.step
    if (!step || !isFunctionStep(step)) return this.script?.remembersRows() ?? false
    return (step.code as { remembersRows?: boolean }).remembersRows === true
  }

  private plan(table: Table, isUsable: (verdicts: ReadonlyArray<Verdict>) => boolean): Running<PassWork[]> {
    return Effect.gen(this, function* () {
      const { context, operations } = this
      const keyed = yield* withJoinKeys(context, operations, table)
      const { answers: store } = yield* Runner
      return yield* attempt(() => planUnits(context, operations, keyed, { isUsable, store }))
    })
  }

  private askApart(table: Table): Running<void> {
    return Effect.gen(this, function* () {
      for (let due = table; due.length > 0; due = this.unanswered(due)) {
        const works = yield* this.plan(due, (verdicts) => !verdicts.every(threw))
        if (!this.script) {
          yield* this.runAll(works)
          continue
        }
        const units = yield* this.script.apart("transform", works)
        if (units === undefined) return
        yield* this.takeAll(units)
      }
    })
  }

  /** The step also gets the rows before these that were not drawn, since its answers may depend on them. */
  private askInOrder(table: Table, rowsBetween: SoFar["rowsBetween"]) {
    return Effect.gen(this, function* () {
      const last = table.at(table.length - 1).ordinal
      const due = rowsBetween ? yield* rowsBetween(this.lastInOrder, last) : table
      this.lastInOrder = last
      const works = yield* this.plan(due, (verdicts) => !verdicts.some(threw))
      yield* this.script ? this.takeAll(yield* this.script.inOrder("transform", works)) : this.runAll(works)
    })
  }

  private runAll(works: ReadonlyArray<PassWork>): Running<void> {
    const name = workNameOf(this.operations)
    const detail = [...new Set(this.operations.map((one) => one.name))].filter((one) => one !== name).join(", ")
    return Stream.runForEach(runUnits(name, works, detail), (done) => attempt(() => this.results.take(done)))
  }

  private takeAll(units: Done<PassWork>[]): Running<void> {
    return attempt(async () => {
      for (const done of units.splice(0)) await this.results.take(done)
    })
  }
}

/** The table with the columns of these measures. */
export const measure = (context: PassContext, table: Table, ...measures: ReadonlyArray<Measuring>): Running<Table> =>
  Effect.gen(function* () {
    const answers = yield* PassAnswers.open(context, measures)
    yield* answers.ask(table)
    return answers.results.applyTo(table)
  }).pipe(Effect.scoped)

/** A table that is joined on an expression is looked up by what that gives for the rows as they are now. */
export function withJoinKeys(context: PassContext, operations: ReadonlyArray<RowNeeds>, table: Table): Running<Table> {
  const tables = new Set(operations.flatMap(({ wants }) => wants?.tables ?? []))
  const keys = [...tables].flatMap((name) => context.joinKeys?.get(name) ?? [])
  return keys.length > 0 ? measure(context, table, ...keys) : Effect.succeed(table)
}
