import type { AnswerCount, StepCount } from "@trajmill/engine/counts"
import type { Finding, RowChange } from "@trajmill/model/finding"
import type { SelectionLists, SelectionReport } from "./operations/report.ts"

// What a run gives back, in the library and with --json. These types must not need Node's, which a caller may lack.

/**
 * read + added = written + rejected + filtered + merged. A row that becomes three adds two, and two that become one merge
 * one. `repeated` counts the extra copies that a mix made. Those three are absent where they are 0.
 */
export type RowTotals = Readonly<Record<"read" | "written" | "rejected" | "filtered", number>> & {
  readonly added?: number
  readonly merged?: number
  readonly repeated?: number
}

export interface Accounts {
  readonly target: string
  readonly rows: RowTotals
  readonly sources: ReadonlyArray<{
    readonly name: string
    readonly dialect: string
    readonly rows: RowTotals
    /** The keys that were taken for something that their names do not say, each with what that is. */
    readonly takenKeys?: Readonly<Record<string, string>>
  }>
  /** Rows by the reason that they were left out. */
  readonly filtered: Readonly<Record<string, number>>
  /** Rows by the kind of change that the target needed. */
  readonly changes: Readonly<Record<string, number>>
  /** For the kinds of change that concern keys, such as `keys-dropped`: rows by key. */
  readonly changedKeys?: Readonly<Record<string, Readonly<Record<string, number>>>>
  /** What each step of `transform` did. `notes` count rows by what the step remarked on. */
  readonly steps?: ReadonlyArray<
    { readonly step: string; readonly notes?: Readonly<Record<string, number>> } & Readonly<
      Record<"rows" | "changed" | "filtered" | "rejected", number> & Partial<Record<"added" | "merged", number>>
    >
  >
  /** What each step that waits for answers has asked in this run. */
  readonly answers?: ReadonlyArray<AnswerCount>
  readonly selection?: SelectionReport
  readonly media: { readonly mode: string } & Readonly<
    Record<"references" | "referencedBytes" | "distinct" | "distinctBytes" | "savedBytes", number>
  >
}

export interface ConvertReport extends Accounts {
  readonly out: string
  readonly format: string
  /** Findings by code. */
  readonly findings: Readonly<Record<string, number>>
  /** In full, the first 100 rejects of which rejects.jsonl leaves something out, such as the text of an exception. */
  readonly withheld?: ReadonlyArray<Finding>
  /** With `perStep`, how many records the rows became. */
  readonly records?: number
  readonly shards: number
  readonly shardBytes: number
  readonly work: ReadonlyArray<StepCount>
}

export interface ValidateReport extends Accounts, SelectionLists {
  /** Whether `convert` would pass its gates. `failures` says why not. */
  readonly ok: boolean
  readonly failures: ReadonlyArray<string>
  /** For each source whose rows were misread, a mapping or a script that was tried on its first rows. */
  readonly advice: ReadonlyArray<string>
  readonly findings: ReadonlyArray<Finding>
  /** The rows that the target has no use for. */
  readonly unused: ReadonlyArray<RowChange>
  /** The rows that the export would change for the target. */
  readonly changed: ReadonlyArray<RowChange>
  /** What the trainer would get wrong if it were given the source as it is. */
  readonly unconverted: ReadonlyArray<RowChange>
}
