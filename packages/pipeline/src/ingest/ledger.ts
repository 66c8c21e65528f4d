import { counted, type Finding, isError, type Problem } from "@trajmill/model/finding"
import { sumOf, Tally } from "../collections.ts"
import type { RowCounts } from "../dataset/manifest.ts"
import type { IngestOptions } from "../options/options.ts"
import type { NamedSource } from "../plan/source-plan.ts"
import { type Catalog, findingsAt, type PlacedFinding, type Row } from "./catalog.ts"

type Account = { -readonly [K in keyof RowCounts]: number }

/** Accounts for every row of one export: read = written + rejected + filtered. */
export class Ledger {
  readonly filtered = new Tally()
  readonly changes = new Tally()
  private readonly placed: PlacedFinding[]
  private readonly accounts = new Map<NamedSource, Account>()

  constructor(catalog: Catalog) {
    this.placed = [...catalog.findings]
    for (const [source, { read, rejected }] of catalog.counts) {
      this.accounts.set(source, { read, written: 0, rejected, filtered: 0 })
    }
  }

  accountOf(source: NamedSource): Account {
    return this.accounts.get(source) as Account
  }

  /** With an error among them, the row counts as rejected, and the caller drops it. */
  report(row: Row, problems: ReadonlyArray<Problem>): void {
    if (row.isCopy) return
    const errors = problems.filter(isError)
    if (errors.length > 0) this.accountOf(row.source).rejected++
    this.placed.push(...findingsAt(row, errors.length > 0 ? errors : problems))
  }

  /** The rows for which `reasonOf` gives no reason. The others are counted under theirs. */
  keep(rows: ReadonlyArray<Row>, reasonOf: (row: Row) => string | undefined): Row[] {
    return rows.filter((row) => {
      const reason = reasonOf(row)
      if (reason === undefined) return true
      this.filtered.add(reason)
      this.accountOf(row.source).filtered++
      return false
    })
  }

  /** Counts the rows that came through, and crashes sooner than publish totals that do not add up. */
  close(written: ReadonlyArray<Row>): void {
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
    return this.placed.sort((a, b) => a.ordinal - b.ordinal).map(({ finding }) => finding)
  }

  get findingCounts(): Record<string, number> {
    const tally = new Tally()
    for (const { finding } of this.placed) tally.add(finding.code)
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
    const errors = this.findings.filter((finding) => finding.source === source && isError(finding))
    const tally = new Tally()
    for (const { code } of errors) tally.add(code)
    const [code, count] = Object.entries(tally.toRecord()).sort((a, b) => b[1] - a[1])[0] ?? []
    const example = errors.find((finding) => finding.code === code)
    return `The commonest error is ${code} (${count}), first in row ${example?.row} of ${example?.file}: ${example?.message}`
  }
}
