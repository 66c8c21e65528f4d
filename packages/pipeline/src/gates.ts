import { counted } from "@trajmill/model/finding"
import type { IngestOptions } from "./options/options.ts"
import type { ExportRun } from "./rows/export-run.ts"

const REASONS_NAMED = 5

/** Says why an export is too small, if it is. A row that is neither rejected nor filtered so far may yet be written. */
function tooFewRows({ ledger, plan: { minRows } }: ExportRun): string[] {
  const { read, rejected, filtered } = ledger.totals
  const left = read - rejected - filtered
  if (left >= minRows) return []
  const reasons = Object.entries({ ...ledger.filtered.toRecord(), ...(rejected > 0 && { rejected }) })
    .sort((a, b) => b[1] - a[1])
    .slice(0, REASONS_NAMED)
    .map(([reason, rows]) => `${reason} ${rows.toLocaleString("en-US")}`)
  const remarks = ledger.stepTotals.flatMap(({ step, notes = {} }) =>
    Object.entries(notes)
      .slice(0, REASONS_NAMED)
      .map(([remark, rows]) => `\n  ${step}, ${counted(rows, "row")}: ${remark}`),
  )
  const found = `Of ${counted(read, "row")}, ${left === 0 ? "none" : `only ${left.toLocaleString("en-US")}`} can be written`
  const why = reasons.length > 0 ? ` Left out: ${reasons.join(", ")}.` : ""
  return [`${found}, and --min-rows is ${minRows}.${why}${remarks.join("")}`]
}

/** A sentence for each gate that the export fails, as far as it has come. */
export function gateFailures(options: IngestOptions, run: ExportRun): string[] {
  const ofSources = run.ledger.failures(options)
  return ofSources.length > 0 ? ofSources : tooFewRows(run)
}
