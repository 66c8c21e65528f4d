import { getOrAdd } from "@trajmill/engine/collections"
import { type FindingCode, isError, type Problem } from "@trajmill/model/finding"
import type { Row } from "../table/row.ts"
import type { Table } from "../table/table.ts"

/** Why one row is left out, beyond the name of its reason. */
export interface Explanation {
  /** For people to read, such as the expression or the limit. A dataset publishes it, so it quotes no row's text. */
  readonly detail?: string
  /** The length of a row that is too long or too short. */
  readonly tokens?: number
  /** The id of the row that a duplicate repeats. */
  readonly duplicateOf?: string
}

/** It is called only as a left-out row is listed, so nothing is made or kept for each row. */
export type Explain = (row: Row, reason: string) => Explanation

/** Rows that count as filtered, for one reason. */
export interface LeftOut {
  readonly rows: Table
  readonly reason: string
  /** Set if a step gave the reason. */
  readonly step?: string
  readonly explain?: Explain
}

/** With an error among the problems, the row counts as rejected. */
export interface RowProblems {
  readonly row: Row
  readonly problems: ReadonlyArray<Problem>
  readonly areFromUsersCode?: boolean
}

/** What one of the export's steps did to some rows. `notes` count rows by what it remarked on. */
export interface StepCounts extends Record<"rows" | "changed" | "filtered" | "rejected" | "added" | "merged", number> {
  /** Its place among the steps. */
  readonly number: number
  readonly notes: Map<string, number>
}

export const NO_STEP_COUNTS: Readonly<Omit<StepCounts, "number" | "notes">> = {
  rows: 0,
  changed: 0,
  filtered: 0,
  rejected: 0,
  added: 0,
  merged: 0,
}

/** What an operation has made of a table. Each row that it was given is in `table`, is left out, has an error, or was split or merged. */
export interface Outcome<Found = unknown> {
  readonly table: Table
  readonly leftOut?: ReadonlyArray<LeftOut>
  readonly findings?: ReadonlyArray<RowProblems>
  /** The new rows, whatever became of them, those whose place they took, and those that are now part of another. */
  readonly reshaped?: Readonly<Record<"made" | "split" | "merged", Table>>
  /** These rows' earlier warnings of these kinds were about what the rows no longer say or show. */
  readonly outdated?: { readonly rows: Table; readonly codes: ReadonlyArray<FindingCode> }
  /** Warnings in the dataset about a file that is no source's, such as a script. */
  readonly fileFindings?: ReadonlyArray<{ readonly file: string; readonly problem: Problem }>
  /** For the user, who is told each once. */
  readonly warnings?: ReadonlyArray<string>
  readonly stepCounts?: ReadonlyArray<StepCounts>
  /** Those of `table` that steps have changed. */
  readonly revised?: Table
  /** Rows that now show other media. */
  readonly withNewMedia?: ReadonlyArray<Table>
  /** For the operation's own `check` and `report`. */
  readonly found?: Found
}

/** Keeps the rows for which `reasonOf` gives no reason, and leaves each of the others out under its own. */
export function keepRows(table: Table, reasonOf: (row: Row) => string | undefined, explain?: Explain): Outcome<never> {
  const byReason = new Map<string, number[]>()
  const kept = table.filter((row) => {
    const reason = reasonOf(row)
    if (reason !== undefined) getOrAdd(byReason, reason, () => []).push(row.number)
    return reason === undefined
  })
  const leftOut = Array.from(byReason, ([reason, numbers]) => ({ reason, rows: table.withRows(numbers), explain }))
  return { table: kept, leftOut }
}

/** Keeps the rows in which `problemsOf` finds no error. */
export function checkRows(table: Table, problemsOf: (row: Row) => ReadonlyArray<Problem>): Outcome<never> {
  const findings: RowProblems[] = []
  const kept = table.filter((row) => {
    const problems = problemsOf(row)
    if (problems.length > 0) findings.push({ row, problems })
    return !problems.some(isError)
  })
  return { table: kept, findings }
}
