import { attempt, usageError } from "@trajmill/engine/errors"
import { StorageAccess } from "@trajmill/engine/services"
import { counted, quote } from "@trajmill/model/finding"
import * as Effect from "effect/Effect"
import type { KeyedFile } from "../keyed/keyed-file.ts"
import { requireCurrentMarks } from "../keyed/mark-check.ts"
import { type Match, matchIds } from "../keyed/matching.ts"
import type { TableOperation } from "../operations/operation.ts"
import { keepRows } from "../operations/outcome.ts"
import type { Report } from "../operations/report.ts"
import { portable } from "../options/selection-plan.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import { makesRows } from "../steps/load.ts"
import type { Row } from "../table/row.ts"
import { rowsIn, type Table } from "../table/table.ts"

const IDS_NAMED = 10

interface MatchedFile {
  readonly file: KeyedFile
  readonly match: Match
}

function warnOfUnmatched({ file, match: { unmatched } }: MatchedFile, rows: Table): string[] {
  if (unmatched.length === 0) return []
  const named = Array.from(unmatched.subarray(0, IDS_NAMED), (number) => quote(file.ids.get(number))).join(", ")
  const more = unmatched.length > IDS_NAMED ? ", and more in unmatched-ids.jsonl" : ""
  const matchesNone = unmatched.length === file.ids.length && rows.length > 0
  const like = matchesNone ? ` The rows have ids such as ${quote(rows.at(0).id)}.` : ""
  return [
    `${file.option}: ${file.typed} has ${counted(unmatched.length, "id")} that no row has: ${named}${more}.${like}`,
  ]
}

function reportFiles(matched: ReadonlyArray<MatchedFile>): Report {
  const files = matched.map(({ file: { option, typed, sha256, ids }, match }) => ({
    option,
    file: portable(typed),
    sha256,
    ids: ids.length,
    unmatched: match.unmatched.length,
  }))
  const unmatchedIds = matched.flatMap(({ file, match }) =>
    Array.from(match.unmatched, (number) => ({ file: portable(file.typed), id: file.ids.get(number) })),
  )
  return { selection: { files }, lists: unmatchedIds.length > 0 ? { unmatchedIds } : {} }
}

/** Tells of what the tables of `--join` have that is of no use. */
export function reviewTables({ catalog, files, matches }: ExportRun): TableOperation {
  const matched = Array.from(files.tables, ([name, file]) => ({ file, match: matches.get(name) as Match }))
  const readAsText = [...files.tables].flatMap(([name, { columns, whyText }]) =>
    columns.flatMap((column) => {
      const why = whyText?.(column)
      return why ? `--join ${name}: the column ${quote(column)} has numbers, and is read as text, since ${why}.` : []
    }),
  )
  return {
    name: "join",
    run: (table) => ({
      table,
      warnings: matched.flatMap((one) => warnOfUnmatched(one, catalog.rows)).concat(readAsText),
    }),
    report: () => reportFiles(matched),
  }
}

/** The operations for a list of ids: one for the rows as they were read, and one for those that steps make. */
export function byIds(
  { catalog, files, steps }: ExportRun,
  key: "onlyIds" | "excludeIds",
  reason: string,
): Record<"ofRead" | "ofMade", TableOperation> {
  const keepsListed = key === "onlyIds"
  const options = { isTable: false, makesRows: steps.some(makesRows) }
  let known: MatchedFile[] | undefined
  const matched = (): MatchedFile[] => {
    known ??= files[key].map((file) => ({ file, match: matchIds(catalog, file, options) }))
    return known
  }
  const isListed = (row: Row): boolean => matched().some(({ match }) => match.numberOf(row) !== undefined)
  // A row that a script makes of a group needs all of that group, and only its first row shows in its id.
  const hasGroupScript = steps.some((step) => step.group && makesRows(step))
  const mayLeadToListed = (row: Row): boolean =>
    matched().some(({ match }) => match.leadsTo(row) || (hasGroupScript && match.awaited.length > 0))
  const isWanted = (row: Row): boolean => isListed(row) || mayLeadToListed(row)

  const ofRead: TableOperation = {
    name: reason,
    run: (table) =>
      Effect.flatMap(StorageAccess, (storages) =>
        attempt(async () => {
          for (const { file, match } of matched()) await requireCurrentMarks(storages, catalog, file, match)
          const outcome = keepRows(table, (row) =>
            (keepsListed ? isWanted(row) : !isListed(row)) ? undefined : reason,
          )
          return { ...outcome, warnings: matched().flatMap((one) => warnOfUnmatched(one, catalog.rows)) }
        }),
      ),
    check() {
      if (keepsListed && !catalog.rows.some(isWanted))
        throw usageError(
          "--only-ids names none of the rows, so nothing would be left. From a file of the viewer's marks, it keeps only the rows marked good.",
        )
    },
    report: () => reportFiles(matched()),
  }
  const ofMade: TableOperation = {
    name: reason,
    run: (table) => keepRows(table, (row) => (isListed(row) === keepsListed ? undefined : reason)),
    check({ known: versions, warn }) {
      for (const { file, match } of matched()) {
        const unmet = new Set(match.awaited)
        for (const row of unmet.size > 0 ? rowsIn(versions) : []) unmet.delete(match.numberOf(row) ?? -1)
        const [first] = unmet
        if (first !== undefined)
          warn(
            `${file.option}: ${file.typed} has ${counted(unmet.size, "id")} of rows that no step has made, such as ${quote(file.ids.get(first))}.`,
          )
      }
    },
  }
  return { ofRead, ofMade }
}
