import { compareText, Dictionary, getOrAdd, groupBy, keepIf, sumOf, Tally } from "@trajmill/engine/collections"
import { counted, type Finding, type FindingCode, isError, type Problem, SEVERITIES } from "@trajmill/model/finding"
import type { RowCounts, StepTotals } from "@trajmill/store/manifest"
import type { IngestOptions } from "../options/options.ts"
import type { NamedSource } from "../sources/source-plan.ts"
import { isUsersCode, type Step } from "../steps/step.ts"
import type { Catalog } from "./catalog.ts"
import type { CatalogEntry, Entries, Place } from "./entry.ts"
import type { PlacedProblem } from "./findings.ts"
import { findingOf, problemsAt } from "./findings.ts"
import { asPublished } from "./withheld.ts"

const REPORTED_WITHHELD = 100

type LeftOut = Pick<CatalogEntry, "id" | "source" | "ordinal">
type Account = { -readonly [K in keyof RowCounts]: number }

/** A line of `filtered.jsonl`. `step` is set if a step of `--transform`, or a reading script, gave the reason. */
export interface FilteredRow {
  readonly id: string
  readonly reason: string
  readonly step?: string
  /** The length of a row that is too long or too short. */
  readonly tokens?: number
}

/** These rows' warnings may be why they were left out. Those of any other filtered row say nothing of the dataset. */
const keepsWarnings = ({ reason, step }: Omit<FilteredRow, "id">) =>
  step !== undefined || ["finding", "unwanted-answer"].includes(reason)

/** Accounts for every row of one export: read = written + rejected + filtered. */
export class Ledger {
  readonly filtered = new Tally()
  readonly changes = new Tally()
  private readonly keysByChange = new Map<string, Tally>()
  /** For each step of `--transform`, in order. */
  readonly steps: ({ -readonly [K in Exclude<keyof StepTotals, "notes">]: StepTotals[K] } & { readonly notes: Tally })[]
  private placed: PlacedProblem[]
  private readonly leftOut: LeftOut[] = []
  /** For each of `leftOut`. */
  private readonly reasons: Omit<FilteredRow, "id">[] = []
  private readonly distinctReasons = new Dictionary<Omit<FilteredRow, "id">>()
  private readonly accounts = new Map<NamedSource, Account>()
  private readonly readByScript: ReadonlySet<Place["source"]>
  private readonly hasUsersCode: boolean

  constructor(catalog: Catalog, steps: ReadonlyArray<Step>) {
    this.steps = steps.map(({ label }) => ({
      step: label,
      rows: 0,
      changed: 0,
      filtered: 0,
      rejected: 0,
      notes: new Tally(),
    }))
    this.hasUsersCode = steps.some(isUsersCode)
    this.readByScript = new Set(catalog.plans.flatMap(({ reader, sources }) => (reader?.script ? sources : [])))
    this.placed = [...catalog.problems]
    for (const [source, { read, rejected }] of catalog.counts) {
      this.accounts.set(source, { read, written: 0, rejected, filtered: 0 })
    }
    for (const record of catalog.passedOver) this.leaveOut(record, record.reason, { step: record.script })
  }

  get stepTotals(): StepTotals[] {
    return this.steps.map(({ notes, ...totals }) => {
      const counts = Object.entries(notes.toRecord()).sort((a, b) => b[1] - a[1])
      return counts.length > 0 ? { ...totals, notes: Object.fromEntries(counts) } : totals
    })
  }

  countKey(change: string, key: string, rows: number): void {
    getOrAdd(this.keysByChange, change, () => new Tally()).add(key, rows)
  }

  get changedKeys(): Record<string, Record<string, number>> | undefined {
    const changes = [...this.keysByChange].sort(([a], [b]) => compareText(a, b))
    return changes.length > 0 ? Object.fromEntries(changes.map(([code, keys]) => [code, keys.toRecord()])) : undefined
  }

  accountOf(source: NamedSource): Account {
    return this.accounts.get(source) as Account
  }

  /** With an error among them, the row counts as rejected, and the caller drops it. */
  report(row: CatalogEntry, problems: ReadonlyArray<Problem>, byUsersCode = false): void {
    if (row.isCopy) return
    if (problems.some(isError)) this.accountOf(row.source).rejected++
    const isFromUsersCode = byUsersCode || (this.hasUsersCode && row.before !== undefined)
    for (const placed of problemsAt(row, problems))
      this.placed.push(isFromUsersCode ? { ...placed, isFromUsersCode } : placed)
  }

  /** A warning about a file that is no source's, such as a script. */
  warn(file: string, problem: Problem): void {
    this.placed.push({ place: { ordinal: -1, source: { name: "" }, file, row: null, line: null, id: null }, problem })
  }

  /** Takes back these rows' warnings of these kinds, before the rows are checked again. */
  withdraw(rows: Entries, codes: ReadonlyArray<FindingCode>): void {
    const ordinals = new Set(rows.map((row) => row.ordinal))
    this.placed = this.placed.filter(
      ({ place, problem }) => !(ordinals.has(place.ordinal) && codes.includes(problem.code)),
    )
  }

  /** The codes of each row's findings so far. */
  findingCodes(): (row: CatalogEntry) => FindingCode[] {
    const byRow = groupBy(this.placed, ({ place }) => place.ordinal)
    return (row) => byRow.get(row.ordinal)?.map(({ problem }) => problem.code) ?? []
  }

  /** The row counts as filtered, and the caller drops it. */
  leaveOut(row: LeftOut, reason: string, details?: Pick<FilteredRow, "step" | "tokens">): void {
    this.filtered.add(reason)
    this.accountOf(row.source).filtered++
    this.leftOut.push(row)
    this.reasons.push(this.distinctReasons.shared({ reason, ...details }, details ? undefined : reason))
  }

  /** In the order of the sources. */
  *leftOutRows(): Generator<Omit<FilteredRow, "id"> & { readonly row: LeftOut }> {
    const rowAt = (at: number) => this.leftOut[at] as LeftOut
    for (const at of [...this.leftOut.keys()].sort((a, b) => rowAt(a).ordinal - rowAt(b).ordinal)) {
      yield { row: rowAt(at), ...(this.reasons[at] as Omit<FilteredRow, "id">) }
    }
  }

  *filteredRows(): Generator<FilteredRow> {
    for (const { row, ...why } of this.leftOutRows()) yield { id: row.id, ...why }
  }

  /** The rows for which `reasonOf` gives no reason. The others are counted under theirs. */
  keep(rows: Entries, reasonOf: (row: CatalogEntry) => string | undefined): Entries {
    return keepIf(rows, (row) => {
      const reason = reasonOf(row)
      if (reason !== undefined) this.leaveOut(row, reason)
      return reason === undefined
    })
  }

  /** Counts the rows that came through, and crashes sooner than publish totals that do not add up. */
  close(written: ReadonlyArray<CatalogEntry>): void {
    this.dropWarningsOfFiltered()
    for (const row of written) {
      const account = this.accountOf(row.source)
      if (row.isCopy) account.repeated = (account.repeated ?? 0) + 1
      else account.written++
    }
    for (const [{ name }, account] of this.accounts) {
      if (account.read === account.written + account.rejected + account.filtered) continue
      throw new Error(`the rows of ${name} do not add up: ${JSON.stringify(account)}`)
    }
  }

  private dropWarningsOfFiltered() {
    const warned = new Set(this.placed.map(({ place }) => place.ordinal))
    for (const [at, reason] of this.reasons.entries())
      if (!keepsWarnings(reason)) warned.delete((this.leftOut[at] as LeftOut).ordinal)
    this.placed = this.placed.filter(({ place, problem }) => isError(problem) || warned.has(place.ordinal))
  }

  get totals(): RowCounts {
    const total = (key: keyof RowCounts) => sumOf(this.accounts.values(), (account) => account[key] ?? 0)
    const repeated = total("repeated")
    return {
      read: total("read"),
      written: total("written"),
      rejected: total("rejected"),
      filtered: total("filtered"),
      ...(repeated > 0 && { repeated }),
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
    return isFromUsersCode || this.readByScript.has(place.source) ? asPublished(problem) : problem
  }

  get findingCounts(): Record<string, number> {
    const tally = new Tally()
    for (const { problem } of this.placed) tally.add(problem.code)
    return tally.toRecord()
  }

  /** A sentence for each source that fails a gate. Each has its own budget, so a clean one hides no other. */
  failures({
    maxRejects = { percent: 1 },
    expectRows = {},
  }: Pick<IngestOptions, "maxRejects" | "expectRows">): string[] {
    return [...this.accounts].flatMap(([{ name }, { read, rejected }]) => {
      const expected = Object.hasOwn(expectRows, name) ? (expectRows[name] as number) : read
      if (expected !== read) {
        const cause = read < expected ? " The snapshot looks incomplete." : ""
        return [`${name} has ${counted(read, "row")}, and ${expected.toLocaleString("en-US")} were expected.${cause}`]
      }
      const byRows = "rows" in maxRejects
      if (byRows ? rejected <= maxRejects.rows : rejected * 100 <= read * maxRejects.percent) return []
      const budget = byRows ? maxRejects.rows : `${maxRejects.percent}%`
      const lost = `${rejected.toLocaleString("en-US")} of ${counted(read, "row")} rejected`
      return [`${name}: ${lost}, more than --max-rejects ${budget} allows. ${this.commonestError(name)}`]
    })
  }

  private commonestError(source: string) {
    const errors = [...this.eachFinding("error")].filter((finding) => finding.source === source)
    const tally = new Tally()
    for (const { code } of errors) tally.add(code)
    const [code, count] = Object.entries(tally.toRecord()).sort((a, b) => b[1] - a[1])[0] ?? []
    const example = errors.find((finding) => finding.code === code)
    return `The commonest error is ${code} (${count}), first in row ${example?.row} of ${example?.file}: ${example?.message}`
  }
}
