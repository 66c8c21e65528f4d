import { groupBy } from "@trajmill/engine/collections"
import { LEFT_OUT } from "@trajmill/media/table"
import { counted } from "@trajmill/model/finding"
import { CONVERSATION } from "../measures/conversation.ts"
import type { Key } from "../measures/keys.ts"
import type { TableOperation } from "../operations/operation.ts"
import { type Explain, keepRows } from "../operations/outcome.ts"
import type { Duplicate } from "../operations/report.ts"
import { type Cells, countColumn } from "../table/columns.ts"
import { DIGEST_FIELDS, DIGEST_LENGTH } from "../table/digests.ts"
import { type Row, RowSet } from "../table/row.ts"
import type { Table } from "../table/table.ts"

const TARGETS_AT = DIGEST_FIELDS.indexOf("targets") * DIGEST_LENGTH

/** The number of the row that a duplicate repeats. */
const ORIGINAL = countColumn("original")

const explainRepeats =
  (originals: Cells<number>): Explain =>
  (row) => ({ duplicateOf: row.records.idOf(originals.get(row.number) as number) })

/** The rows that may say what another says. One that stands alone costs only a few bytes. */
function suspectsIn(table: Table): Table {
  const hashes = table.numbersBy((row) => (row.get(CONVERSATION) as Key)[0])
  const repeated = new Set(hashes.toSorted().filter((hash, at, sorted) => hash === sorted[at - 1]))
  return repeated.size === 0 ? table.empty : table.filter((_, index) => repeated.has(hashes[index] as number))
}

function warnOfDisputed(tasks: ReadonlyArray<Row>): string[] {
  if (tasks.length === 0) return []
  const found = `${counted(tasks.length, "task")}, such as ${tasks[0]?.id} and ${tasks[1]?.id},`
  return [`${found} share their prompt with another and differ in what the judge expects. --dedup-rows keeps them all.`]
}

/**
 * Leaves out the rows that repeat one which has passed, or an earlier one of their batch. `contentOf` gives the same
 * number for media items with the same bytes.
 */
export const withoutDuplicates = (
  contentOf: (mediaId: number) => number,
): TableOperation<ReadonlyArray<Duplicate>> => ({
  name: "dedup-rows",
  run(table, { kept }) {
    const describe = (row: Row): string =>
      `${row.kind} ${row.get(CONVERSATION)} ${row.mediaIds.map((id) => (id === LEFT_OUT ? id : contentOf(id)))}`
    const hasPassed = new RowSet(kept)
    const originals = ORIGINAL.newCells()
    const disputed: Row[] = []
    for (const alike of groupBy(suspectsIn(kept.concat(table)).inSourceOrder(), describe).values()) {
      const firsts: Row[] = []
      for (const same of groupBy(alike, ({ digests }) =>
        digests.slice(TARGETS_AT, TARGETS_AT + DIGEST_LENGTH),
      ).values()) {
        // If a source has a row in train and in test, the test set keeps it.
        const first = same.find((row) => hasPassed.has(row)) ?? same.find((row) => !row.isTrain) ?? (same[0] as Row)
        for (const other of same) if (other !== first) originals.set(other.number, first.number)
        firsts.push(first)
      }
      if (firsts.length > 1) for (const row of firsts) if (row.kind === "task") disputed.push(row)
    }
    const found: Duplicate[] = []
    const reasonOf = (row: Row): string | undefined => {
      const original = originals.get(row.number)
      if (original === undefined) return undefined
      found.push({ id: row.id, duplicateOf: row.records.idOf(original) })
      return "duplicate"
    }
    const outcome = keepRows(table, reasonOf, explainRepeats(originals))
    return { ...outcome, warnings: warnOfDisputed(disputed), found }
  },
  report: (_, found) => ({ lists: { duplicates: found.flat() } }),
})
