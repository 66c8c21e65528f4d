import { getOrAdd } from "@trajmill/engine/collections"
import { type RunError, usageError } from "@trajmill/engine/errors"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { Accounts } from "../operations/accounts.ts"
import type { Names } from "../operations/names.ts"
import { awaited, type Services, type SoFar, type TableOperation } from "../operations/operation.ts"
import type { Outcome } from "../operations/outcome.ts"
import { type MergedReport, mergeReports } from "../operations/report.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import { isUsersCode } from "../steps/step.ts"
import type { Table } from "../table/table.ts"
import type { Quota } from "./quota.ts"

type Operations = ReadonlyArray<TableOperation>
type Scoped<A> = Effect.Effect<A, RunError, Services | Scope.Scope>

/** Runs one export's operations, and adds up their outcomes. Nothing else changes its accounts. */
export class Execution {
  readonly accounts: Accounts
  private readonly warnings = new Set<string>()
  /** By the operations that have run, in their order. */
  private readonly found = new Map<TableOperation, unknown[]>()
  private known: ReadonlyArray<Table>
  private withNewMedia: ReadonlyArray<Table> = []

  constructor(
    { catalog, steps }: ExportRun,
    private readonly notice: (message: string) => void,
  ) {
    this.known = [catalog.rows]
    this.accounts = new Accounts({
      ...catalog,
      readByScript: new Set(catalog.plans.flatMap(({ reader, sources }) => (reader?.script ? sources : []))),
      steps: steps.map(({ label }) => label),
      hasUsersCode: steps.some(isUsersCode),
    })
  }

  private readonly warn = (message: string): void => {
    if (!this.warnings.has(message)) this.notice(`warning: ${message}`)
    this.warnings.add(message)
  }

  /** Gives the rows that go on. */
  add(outcome: Outcome): Table {
    const { table, warnings = [], revised, withNewMedia = [] } = outcome
    this.accounts.add(outcome)
    for (const warning of warnings) this.warn(warning)
    if (revised?.length) this.known = [...this.known, revised]
    this.withNewMedia = this.withNewMedia.concat(withNewMedia.filter(({ length }) => length > 0))
    return table
  }

  private soFar(table: Table, quota?: Quota): SoFar {
    return {
      candidates: quota?.candidates ?? table,
      kept: quota?.kept ?? table.empty,
      known: this.known,
      withNewMedia: this.withNewMedia,
      stepTotals: this.accounts.stepTotals,
      findingCodes: () => this.accounts.findingCodes(),
    }
  }

  private apply(operation: TableOperation, table: Table, soFar: SoFar): Scoped<Table> {
    return Effect.map(
      awaited(() => operation.run(table, soFar)),
      (outcome) => {
        const found = getOrAdd(this.found, operation, () => [])
        if (outcome.found !== undefined) found.push(outcome.found)
        return this.add(outcome)
      },
    )
  }

  /** For operations that get all their rows at once. */
  applyToAll(operations: Operations, table: Table): Scoped<Table> {
    return Effect.reduce(operations, table, (rows, operation) =>
      Effect.tap(this.apply(operation, rows, this.soFar(rows)), () => this.check([operation], true)),
    )
  }

  /** Applies the operations from the place `first` on. Call `check` after the last batch. */
  applyToBatch(operations: Operations, batch: Table, quota: Quota, first = 0): Scoped<Table> {
    const soFarAt = (place: number, rows: Table): SoFar => ({
      ...this.soFar(rows, quota),
      rowsBetween: quota.hasReserve ? (after, last) => rowsReaching(place, after, last) : undefined,
    })
    // These rows have not been drawn, so nothing is counted for them.
    const rowsReaching = (place: number, after: number, last: number): Scoped<Table> =>
      Effect.reduce(
        operations.slice(0, place),
        quota.candidates.filter(({ ordinal }) => ordinal > after && ordinal <= last).inSourceOrder(),
        (rows, operation, at) =>
          Effect.map(
            awaited(() => operation.run(rows, soFarAt(at, rows))),
            ({ table }) => table,
          ),
      )
    return Effect.reduce(operations.slice(first), batch, (rows, operation, at) =>
      this.apply(operation, rows, soFarAt(first + at, rows)),
    )
  }

  /** If the operations have not had all rows, a step might have given a name to one of the others. So that only warns. */
  check(operations: Operations, hadAllRows: boolean): Scoped<void> {
    const refuse = (message: string): never => {
      throw usageError(message)
    }
    const names: Names = { known: this.known, warn: this.warn, refuse: hadAllRows ? refuse : this.warn }
    const checkOne = (operation: TableOperation): Scoped<void> =>
      awaited(() => operation.check?.(names, this.found.get(operation) ?? []))
    return Effect.forEach(operations, checkOne, { discard: true })
  }

  /** Closes the accounts. `written` are the rows that the dataset holds in the end. */
  close(written: Table): MergedReport {
    this.accounts.close(written)
    const reports = Array.from(this.found, ([operation, found]) => operation.report?.(written, found) ?? {})
    for (const { warnings = [] } of reports) for (const warning of warnings) this.warn(warning)
    return mergeReports(reports, [...this.warnings])
  }
}
