import { Tally } from "@trajmill/engine/collections"
import { counted } from "@trajmill/model/finding"
import type { Accounts } from "./operations/accounts.ts"
import type { IngestOptions } from "./options/options.ts"
import type { Admitted } from "./plan/admit.ts"
import { makesRows } from "./steps/load.ts"

const REASONS_NAMED = 5

/** Says why an export is too small, if it is. A row that is neither rejected nor filtered so far may yet be written. */
function tooFewRows(accounts: Accounts, minRows: number): string[] {
  const { read, rejected, filtered, added = 0, merged = 0 } = accounts.totals
  const left = read + added - rejected - filtered - merged
  if (left >= minRows) return []
  const reasons = Object.entries({ ...accounts.filtered.toRecord(), ...(rejected > 0 && { rejected }) })
    .sort((a, b) => b[1] - a[1])
    .slice(0, REASONS_NAMED)
    .map(([reason, rows]) => `${reason} ${rows.toLocaleString("en-US")}`)
  const remarks = accounts.stepTotals.flatMap(({ step, notes = {} }) =>
    Object.entries(notes)
      .slice(0, REASONS_NAMED)
      .map(([remark, rows]) => `\n  ${step}, ${counted(rows, "row")}: ${remark}`),
  )
  const found = `Of ${counted(read + added, "row")}, ${left === 0 ? "none" : left.toLocaleString("en-US")} can be written`
  const why = reasons.length > 0 ? ` Left out: ${reasons.join(", ")}.` : ""
  return [`${found}, but --min-rows is ${minRows}.${why}${remarks.join("")}`]
}

function commonestError(accounts: Accounts, source: string): string {
  const errors = [...accounts.eachFinding("error")].filter((finding) => finding.source === source)
  const tally = new Tally()
  for (const { code } of errors) tally.add(code)
  const [code, count] = Object.entries(tally.toRecord()).sort((a, b) => b[1] - a[1])[0] ?? []
  const example = errors.find((finding) => finding.code === code)
  return `The commonest error is ${code} (${count}), first in row ${example?.row} of ${example?.file}: ${example?.message}`
}

/** A sentence for each source that fails a gate. Each has its own budget, so a clean one hides no other. */
export function sourceFailures(
  { maxRejects = { percent: 1 }, expectRows = {} }: Pick<IngestOptions, "maxRejects" | "expectRows">,
  accounts: Accounts,
): string[] {
  return [...accounts.sources].flatMap((source) => {
    const { name } = source
    const { read, rejected, added = 0, merged = 0 } = accounts.accountOf(source)
    // A file of 100 records that is rejected as one row is all of a source that has no other.
    const rows = read + added - merged
    const expected = Object.hasOwn(expectRows, name) ? (expectRows[name] as number) : read
    if (expected !== read) {
      const cause = read < expected ? " The snapshot looks incomplete." : ""
      return [`${name} has ${counted(read, "row")}, and ${expected.toLocaleString("en-US")} were expected.${cause}`]
    }
    const byRows = "rows" in maxRejects
    if (byRows ? rejected <= maxRejects.rows : rejected * 100 <= rows * maxRejects.percent) return []
    const budget = byRows ? maxRejects.rows : `${maxRejects.percent}%`
    const lost = `${rejected.toLocaleString("en-US")} of ${counted(rows, "row")} rejected`
    return [`${name}: ${lost}, more than --max-rejects ${budget} allows. ${commonestError(accounts, name)}`]
  })
}

/** A sentence for each gate that the export fails, as far as it has come. */
export function gateFailures(options: IngestOptions, { execution: { accounts }, plan, steps }: Admitted): string[] {
  const mayGrow = steps.some(makesRows) && accounts.stepTotals.every(({ rows }) => rows === 0)
  const ofSources = sourceFailures(options, accounts)
  return ofSources.length > 0 ? ofSources : tooFewRows(accounts, mayGrow ? Math.min(1, plan.minRows) : plan.minRows)
}
