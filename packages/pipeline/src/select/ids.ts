import { attempt, usageError } from "@trajmill/engine/errors"
import { StorageAccess } from "@trajmill/engine/services"
import { counted, quote } from "@trajmill/model/finding"
import * as Effect from "effect/Effect"
import type { KeyedFile } from "../keyed/keyed-file.ts"
import { requireCurrentMarks } from "../keyed/mark-check.ts"
import { type Match, matchIds } from "../keyed/matching.ts"
import type { Catalog } from "../rows/catalog.ts"
import type { ExportRun } from "../rows/export-run.ts"
import type { Notes } from "./notes.ts"
import type { SelectionStep } from "./selecting.ts"
import type { SelectionFiles } from "./selection-files.ts"

const IDS_NAMED = 10

function matched(catalog: Catalog, notes: Notes, file: KeyedFile, isTable: boolean): Match {
  const match = matchIds(catalog, file, isTable)
  const { unmatched } = match
  notes.keyedFiles.push({ file, unmatched })
  if (unmatched.length === 0) return match
  const named = Array.from(unmatched.subarray(0, IDS_NAMED), (number) => quote(file.ids.get(number))).join(", ")
  const more = unmatched.length > IDS_NAMED ? ", and more in unmatched-ids.jsonl" : ""
  const like =
    unmatched.length === file.ids.length && catalog.rows[0]
      ? ` The rows have ids such as ${quote(catalog.rows[0].id)}.`
      : ""
  notes.warn(
    `${file.option}: ${file.typed} has ${counted(unmatched.length, "id")} that no row has: ${named}${more}.${like}`,
  )
  return match
}

/** Finds each row's record in each table of `--join`. */
export function joinTables(catalog: Catalog, { tables }: SelectionFiles, notes: Notes): ExportRun["joined"] {
  const matches = new Map(Array.from(tables, ([name, table]) => [name, matched(catalog, notes, table, true)]))
  for (const [name, { columns, whyText }] of tables) {
    for (const column of columns) {
      const why = whyText?.(column)
      if (why) notes.warn(`--join ${name}: the column ${quote(column)} has numbers, and is read as text, since ${why}.`)
    }
  }
  return (name, row) => {
    const number = matches.get(name)?.numberOf(row)
    return number === undefined ? undefined : tables.get(name)?.recordAt(number)
  }
}

export const byIds = (key: "onlyIds" | "excludeIds", reason: string): SelectionStep => ({
  needs: "source",
  isWanted: (selection) => selection[key],
  apply: ({ catalog, files, ledger, notes }, rows) =>
    Effect.flatMap(StorageAccess, (storages) =>
      attempt(async () => {
        const matches: Match[] = []
        for (const file of files[key]) {
          const match = matched(catalog, notes, file, false)
          await requireCurrentMarks(storages, catalog, file, match)
          matches.push(match)
        }
        const isListed = (row: (typeof rows)[number]) => matches.some((match) => match.numberOf(row) !== undefined)
        if (key === "onlyIds" && !catalog.rows.some(isListed))
          throw usageError(
            "--only-ids names none of the rows, so nothing would be left. Of the viewer's marks, it takes the good ones.",
          )
        return ledger.keep(rows, (row) => (isListed(row) === (key === "onlyIds") ? undefined : reason))
      }),
    ),
})
