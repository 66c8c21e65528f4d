import { attempt, type RunError } from "@trajmill/engine/errors"
import type { Runner } from "@trajmill/engine/runner"
import type { StorageAccess } from "@trajmill/engine/services"
import type { FindingCode } from "@trajmill/model/finding"
import type { StepTotals } from "@trajmill/store/manifest"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type * as Stream from "effect/Stream"
import type { Row } from "../table/row.ts"
import type { Table } from "../table/table.ts"
import type { Names } from "./names.ts"
import type { Outcome } from "./outcome.ts"
import type { Report } from "./report.ts"

export type Services = Runner | StorageAccess

/** Work that may have the workers do some of it. */
export type Running<A> = Effect.Effect<A, RunError, Services>

/** Elements that are made only as fast as they are taken. */
export type Flow<A> = Stream.Stream<A, RunError, Services>

/** A plain value for what is pure. */
export type Result<A> = A | Promise<A> | Effect.Effect<A, RunError, Services | Scope.Scope>

/** What the export has come to when an operation runs. Most operations need only their table. */
export interface SoFar {
  /** The rows that may be drawn. */
  readonly candidates: Table
  /** With `--limit` or `--sample`, the rows that have come through in earlier batches. */
  readonly kept: Table
  /** The rows of the sources, and each revision of some. A label that the user types is looked up in these. */
  readonly known: ReadonlyArray<Table>
  /** The rows to which a step or mending has given other media, even if they were left out later. */
  readonly withNewMedia: ReadonlyArray<Table>
  readonly stepTotals: ReadonlyArray<StepTotals>
  findingCodes(): (row: Row) => FindingCode[]
  /** Set if rows come in several batches. It gives all candidates in a range of ordinals as they would reach the operation. */
  rowsBetween?(after: number, last: number): Effect.Effect<Table, RunError, Services | Scope.Scope>
}

/** Something that is done to a table on the main thread. It changes nothing, and says all in its outcome. */
export interface TableOperation<Found = unknown> {
  readonly name: string
  /** `--limit` and `--sample` then give it only as many rows as are still missing. */
  readonly paysForEachRow?: true
  /** Throws `UsageError` for options that the rows show to be wrong. */
  run(table: Table, soFar: SoFar): Result<Outcome<Found>>
  /** Called once all rows have passed it, to tell of names that no row has. `found` is from each of its outcomes. */
  check?(names: Names, found: ReadonlyArray<Found>): Result<void>
  /** Its part of the manifest and the summary. `written` are the rows that the dataset holds in the end. */
  report?(written: Table, found: ReadonlyArray<Found>): Report
}

export const awaited = <A>(get: () => Result<A>): Effect.Effect<A, RunError, Services | Scope.Scope> =>
  Effect.flatMap(
    attempt(async () => get()),
    (result) =>
      (Effect.isEffect(result) ? result : Effect.succeed(result)) as Effect.Effect<A, RunError, Services | Scope.Scope>,
  )
