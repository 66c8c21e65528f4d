import { groupBy, sumOf, Tally } from "@trajmill/engine/collections"
import { type Finding, type FindingCode, isError, type Problem, SEVERITIES } from "@trajmill/model/finding"
import type { RowCounts, StepTotals } from "@trajmill/store/manifest"
import type { NamedSource } from "../sources/source-plan.ts"
import { BEFORE, type Place, Row, RowSet } from "../table/row.ts"
import { rowsIn, type Table } from "../table/table.ts"
import { findingOf, type PlacedProblem, problemsAt } from "./findings.ts"
import {
  type Explanation,
  type LeftOut,
  NO_STEP_COUNTS,
  type Outcome,
  type RowProblems,
  type StepCounts,
} from "./outcome.ts"
import { asPublished } from "./withheld.ts"

const REPORTED_WITHHELD = 100

type Account = { -readonly [K in keyof RowCounts]: number }

/** A line of `filtered.jsonl`. `step` is set if a step of `--transform`, or a reading script, gave the reason. */
export interface FilteredRow extends Explanation {
  readonly id: string
  readonly reason: string
  readonly step?: string
}

/** A record that a reading script left out. */
export interface PassedOver extends Pick<Row, "id" | "source" | "ordinal"> {
  readonly reason: string
  readonly script: string
}

/** What the accounts of an export start from. */
export interface OpeningBalance {
  readonly counts: ReadonlyMap<NamedSource, Pick<RowCounts, "read" | "rejected" | "added" | "merged">>
  readonly problems: ReadonlyArray<PlacedProblem>
  readonly passedOver: ReadonlyArray<PassedOver>
  readonly readByScript: ReadonlySet<Place["source"]>
  /** The labels of the export's steps. */
  readonly steps: ReadonlyArray<string>
  /** Whether the user wrote one of those. */
  readonly hasUsersCode: boolean
}

/** These rows' warnings may be why they were left out. Those of any other filtered row say nothing of the dataset. */
const keepsWarnings = ({ reason, step }: LeftOut): boolean =>
  step !== undefined || ["finding", "unwanted-answer"].includes(reason)

/** Most runs have none of these counts, and do not list them. */
const unlessZero = (counts: Readonly<Record<string, number | undefined>>): Record<string, number> =>
  Object.fromEntries(Object.entries(counts).flatMap(([name, count]) => (count ? [[name, count]] : [])))

/** The sum of one export's outcomes. It accounts for every row: read + added = written + rejected + filtered + merged. */
export class Accounts {
  readonly filtered = new Tally()
  readonly leftOut: LeftOut[] = []
  private readonly stepCounts: (Omit<StepCounts, "number" | "notes"> & { readonly notes: Tally })[]
  private placed: PlacedProblem[]
  private readonly accounts = new Map<NamedSource, Account>()

  constructor(private readonly opening: OpeningBalance) {
    this.stepCounts = opening.steps.map(() => ({ ...NO_STEP_COUNTS, notes: new Tally() }))
    this.placed = [...opening.problems]
    for (const [source, { read, rejected, added, merged }] of opening.counts)
      this.accounts.set(source, { read, written: 0, rejected, filtered: 0, ...unlessZero({ added, merged }) })
    for (const { source, reason } of opening.passedOver) {
      this.filtered.add(reason)
      this.accountOf(source).filtered++
    }
  }

  add({ outdated, findings = [], fileFindings = [], leftOut = [], stepCounts = [], reshaped }: Outcome): void {
    if (reshaped) {
      this.count(reshaped.made, "added", 1)
      this.count(reshaped.split, "added", -1)
      this.count(reshaped.merged, "merged", 1)
      this.dropWarnings(reshaped.merged)
    }
    if (outdated) this.dropWarnings(outdated.rows, outdated.codes)
    for (const found of findings) this.addProblems(found)
    for (const { file, problem } of fileFindings)
      this.placed.push({ place: { ordinal: -1, source: { name: "" }, file, row: null, line: null, id: null }, problem })
    for (const some of leftOut.filter(({ rows }) => rows.length > 0)) {
      this.leftOut.push(some)
      this.filtered.add(some.reason, some.rows.length)
      for (const row of some.rows) this.accountOf(row.source).filtered++
    }
    for (const { number, notes, ...counts } of stepCounts) {
      const totals = this.stepCounts[number] as (typeof this.stepCounts)[number]
      for (const key of ["rows", "changed", "filtered", "rejected", "added", "merged"] as const)
        totals[key] += counts[key]
      for (const [remark, rows] of notes) totals.notes.add(remark, rows)
    }
  }

  private count(rows: Table, key: "added" | "merged", each: number): void {
    for (const row of rows) {
      const account = this.accountOf(row.source)
      account[key] = (account[key] ?? 0) + each || undefined
    }
  }

  private addProblems({ row, problems, areFromUsersCode }: RowProblems): void {
    if (row.isRepeat) return
    if (problems.some(isError)) this.accountOf(row.source).rejected++
    const isFromUsersCode = areFromUsersCode || (this.opening.hasUsersCode && row.get(BEFORE) !== undefined)
    for (const placed of problemsAt(row, problems))
      this.placed.push(isFromUsersCode ? { ...placed, isFromUsersCode } : placed)
  }

  /** Without `codes`, all of them. */
  private dropWarnings(rows: Iterable<Row>, codes?: ReadonlyArray<FindingCode>): void {
    if (this.placed.length === 0) return
    const meant = new RowSet(rows)
    const isDropped = ({ place, problem }: PlacedProblem): boolean =>
      place instanceof Row && meant.has(place) && !isError(problem) && (codes?.includes(problem.code) ?? true)
    this.placed = this.placed.filter((placed) => !isDropped(placed))
  }

  get stepTotals(): StepTotals[] {
    return this.stepCounts.map(({ notes, added, merged, ...counts }, number) => {
      const totals = { step: this.opening.steps[number] as string, ...counts, ...unlessZero({ added, merged }) }
      const remarks = Object.entries(notes.toRecord()).sort((a, b) => b[1] - a[1])
      return remarks.length > 0 ? { ...totals, notes: Object.fromEntries(remarks) } : totals
    })
  }

  get sources(): Iterable<NamedSource> {
    return this.accounts.keys()
  }

  accountOf(source: NamedSource): Account {
    return this.accounts.get(source) as Account
  }

  /** The codes of each row's findings so far. */
  findingCodes(): (row: Row) => FindingCode[] {
    const byRow = groupBy(this.placed, ({ place }) => place.ordinal)
    // The rows that were made from one have its ordinal, and its findings, but not each other's.
    const concerns = ({ place }: PlacedProblem, row: Row): boolean =>
      !(place instanceof Row) || row.lineage.includes(place.number)
    return (row) =>
      byRow.get(row.ordinal)?.flatMap((placed) => (concerns(placed, row) ? placed.problem.code : [])) ?? []
  }

  /** In the order of the sources. */
  *filteredRows(): Generator<FilteredRow> {
    const { passedOver } = this.opening
    const count = passedOver.length + sumOf(this.leftOut, ({ rows }) => rows.length)
    // For each line: its ordinal, its entry in `leftOut` or else -1, and its index there or among those passed over.
    const ordinals = new Uint32Array(count)
    const entries = new Int32Array(count)
    const indexes = new Uint32Array(count)
    let line = 0
    const addLine = (ordinal: number, entry: number, index: number): void => {
      ordinals[line] = ordinal
      entries[line] = entry
      indexes[line++] = index
    }
    for (const [index, { ordinal }] of passedOver.entries()) addLine(ordinal, -1, index)
    for (const [entry, { rows }] of this.leftOut.entries())
      for (let index = 0; index < rows.length; index++) addLine(rows.at(index).ordinal, entry, index)

    const order = ordinals.map((_, at) => at).sort((a, b) => (ordinals[a] as number) - (ordinals[b] as number) || a - b)
    for (const at of order) {
      const some = this.leftOut[entries[at] as number]
      if (some) {
        const row = some.rows.at(indexes[at] as number)
        yield { id: row.id, reason: some.reason, step: some.step, ...some.explain?.(row, some.reason) }
      } else {
        const { id, reason, script } = passedOver[indexes[at] as number] as PassedOver
        yield { id, reason, step: script }
      }
    }
  }

  /** Counts the rows that came through, and crashes sooner than publish totals that do not add up. */
  close(written: Table): void {
    this.dropWarnings(rowsIn(this.leftOut.filter((some) => !keepsWarnings(some)).map(({ rows }) => rows)))
    for (const row of written) {
      const account = this.accountOf(row.source)
      if (row.isRepeat) account.repeated = (account.repeated ?? 0) + 1
      else account.written++
    }
    for (const [{ name }, account] of this.accounts) {
      const { read, added = 0, rejected, filtered, merged = 0 } = account
      if (read + added === account.written + rejected + filtered + merged) continue
      throw new Error(`the rows of ${name} do not add up: ${JSON.stringify(account)}`)
    }
  }

  get totals(): RowCounts {
    const total = (key: keyof RowCounts) => sumOf(this.accounts.values(), (account) => account[key] ?? 0)
    return {
      read: total("read"),
      written: total("written"),
      rejected: total("rejected"),
      filtered: total("filtered"),
      ...unlessZero({ added: total("added"), merged: total("merged"), repeated: total("repeated") }),
    }
  }

  /** In the order of the sources. */
  get findings(): Finding[] {
    return [...this.eachFinding("error", "warning")]
  }

  /** In the order of the sources. They are for the user, and a dataset holds `eachPublished`. */
  *eachFinding(...severities: ReadonlyArray<Finding["severity"]>): Generator<Finding> {
    for (const placed of this.eachPlaced(severities)) yield findingOf(placed)
  }

  /** The same, without the text and the values that came from the user's code. */
  *eachPublished(severity: Finding["severity"]): Generator<Finding> {
    for (const placed of this.eachPlaced([severity])) yield findingOf({ ...placed, problem: this.publishedOf(placed) })
  }

  /** In full, those of which `eachPublished` leaves something out. */
  *eachWithheld(...severities: ReadonlyArray<Finding["severity"]>): Generator<Finding> {
    for (const placed of this.eachPlaced(severities))
      if (this.publishedOf(placed).message !== placed.problem.message) yield findingOf(placed)
  }

  /** For a run's report. Undefined if there are none. */
  get firstWithheld(): Finding[] | undefined {
    const first: Finding[] = []
    for (const finding of this.eachWithheld("error")) if (first.push(finding) === REPORTED_WITHHELD) break
    return first.length > 0 ? first : undefined
  }

  private *eachPlaced(severities: ReadonlyArray<Finding["severity"]>): Generator<PlacedProblem> {
    for (const placed of this.placed.sort((a, b) => a.place.ordinal - b.place.ordinal))
      if (severities.includes(SEVERITIES[placed.problem.code])) yield placed
  }

  private publishedOf({ place, problem, isFromUsersCode }: PlacedProblem): Problem {
    return isFromUsersCode || this.opening.readByScript.has(place.source) ? asPublished(problem) : problem
  }

  get findingCounts(): Record<string, number> {
    const tally = new Tally()
    for (const { problem } of this.placed) tally.add(problem.code)
    return tally.toRecord()
  }
}
