import { sumOf } from "@trajmill/engine/collections"
import { counted, type FindingCode, isError } from "@trajmill/model/finding"
import { FINDING_MEANINGS } from "@trajmill/model/finding-meanings"
import type { Accounts } from "@trajmill/pipeline/report"
import { FILTERED, REJECTS, WARNINGS } from "@trajmill/store/layout"
import { CHANGE_MEANINGS, REASON_MEANINGS } from "./meanings.ts"
import { columns, figure } from "./text.ts"

/** A script may give each row a reason of its own. */
const MOST_CODES = 25

type Counts = Readonly<Record<string, number>>
type Line = ReadonlyArray<string | number>

interface Group {
  readonly label: string
  readonly counts: Counts
  readonly meanings: Readonly<Record<string, string>>
  /** The file of a dataset that has a line for each count. */
  readonly list?: string
}

function groupLines({ label, counts, meanings }: Group, changedKeys: Accounts["changedKeys"] = {}): Line[] {
  const commonestFirst = Object.entries(counts).sort(([, a], [, b]) => b - a)
  const lines = commonestFirst.slice(0, MOST_CODES).map(([code, count], at): Line => {
    const meaning = Object.hasOwn(meanings, code) ? meanings[code] : undefined
    const keys = Object.entries(changedKeys[code] ?? {}).map(([key, rows]) =>
      rows === count ? key : `${key} (${counted(rows, "row")})`,
    )
    const details = meaning && keys.length > 0 ? `: ${keys.join(", ")}` : ""
    return [at === 0 ? label : "", code, count, (meaning ?? "") + details]
  })
  const others = commonestFirst.slice(MOST_CODES)
  if (others.length === 0) return lines
  const rows = sumOf(others, ([, count]) => count)
  return [...lines, ["", `${figure(others.length)} more`, rows, "--json lists all"]]
}

function groupsIn({ filtered, changes }: Accounts, findings: Counts): Group[] {
  const withSeverity = (wantsErrors: boolean): Counts =>
    Object.fromEntries(
      Object.entries(findings).filter(([code]) => isError({ code: code as FindingCode }) === wantsErrors),
    )
  const groups: Group[] = [
    { label: "filtered", counts: filtered, meanings: REASON_MEANINGS, list: FILTERED },
    { label: "changed", counts: changes, meanings: CHANGE_MEANINGS },
    { label: "rejected", counts: withSeverity(true), meanings: FINDING_MEANINGS, list: REJECTS },
    { label: "warnings", counts: withSeverity(false), meanings: FINDING_MEANINGS, list: WARNINGS },
  ]
  return groups.filter(({ counts }) => Object.keys(counts).length > 0)
}

/** A line for each code, with its count and its meaning. Only a written dataset has `findings`, and files that list them. */
export function codesTable(accounts: Accounts, findings?: Counts): string[] {
  const groups = groupsIn(accounts, findings ?? {})
  if (groups.length === 0) return []
  const lines = groups.flatMap((group) => groupLines(group, accounts.changedKeys))
  const lists = findings ? groups.flatMap(({ list }) => list ?? []) : []
  const pointer = lists.length > 0 ? [`  The rows are listed in ${lists.join(", ")}.`] : []
  return ["", ...columns(lines), ...pointer]
}
