import { usageError } from "@trajmill/engine/errors"
import type { Storages } from "@trajmill/io/open/storages"
import { counted, quote } from "@trajmill/model/finding"
import type { Catalog } from "../read/catalog.ts"
import type { Row } from "../table/row.ts"
import type { IdList } from "./id-lists.ts"
import type { KeyedFile } from "./keyed-file.ts"
import { ancestorsOf, type Match } from "./matching.ts"
import { RowDigests } from "./row-digests.ts"
import { findStaleMarks, hasDigest, type PlacedMark, type StaleMark } from "./stale-marks.ts"

const MARKS_NAMED = 20

function messageOf({ option, typed }: KeyedFile, stale: ReadonlyArray<StaleMark>): string {
  const lines = stale.slice(0, MARKS_NAMED).map(({ mark, movedTo }) => {
    const fate = movedTo === undefined ? "has changed or is gone" : `is now ${quote(movedTo)}`
    return `  The row that was marked ${mark.mark} as ${quote(mark.id)} ${fate}.`
  })
  return [
    `${option}: ${typed} has ${counted(stale.length, "mark")} whose id no longer names the row that was marked.`,
    ...lines,
    ...(stale.length > MARKS_NAMED ? [`  And ${stale.length - MARKS_NAMED} more.`] : []),
    `Give each mark its row's new id in the file, or review the rows under the filter mark=stale of \`trajmill view SOURCE --marks ${typed}\`.`,
    'To apply a mark to its id whatever the row holds, remove its "digest". Rows without ids are numbered, so add new ones at the end.',
  ].join("\n")
}

/** Throws `UsageError` if a mark that the list uses would choose another row than the one that was marked. */
export async function requireCurrentMarks(
  storages: Storages,
  catalog: Catalog,
  list: IdList & KeyedFile,
  match: Match,
): Promise<void> {
  const awaited = new Set(match.awaited)
  const isAwaited = ({ id }: { readonly id: string }): boolean => awaited.has(match.numberOfId(id) ?? -1)
  const marks = list.marks?.filter(hasDigest) ?? []
  if (marks.length === 0) return
  const digests = await RowDigests.open(storages, catalog)
  const isListed = (row: Row): boolean => match.numberOf(row) !== undefined
  const listed = [...catalog.rows.filter(isListed)]
  const digested = await digests.of(listed)
  const byNumber = new Map(listed.map((row, at) => [match.numberOf(row), digested[at]]))
  // A row that a step makes has the digest of the row that it comes from.
  const parents = [...catalog.rows.filter((row) => match.leadsTo(row))]
  const parentDigests = await digests.of(parents)
  const parentsById = new Map(parents.flatMap((row, at) => [row.id, row.ownId].map((id) => [id, parentDigests[at]])))
  const parentOf = (id: string) => Array.from(ancestorsOf(id), (one) => parentsById.get(one)).find(Boolean)
  const placed = marks.map(
    (mark): PlacedMark => ({
      mark,
      row: isAwaited(mark) ? parentOf(mark.id) : byNumber.get(match.numberOfId(mark.id)),
    }),
  )

  // An output may lack a marked row and still have a duplicate of it. Only a numbered row can have moved from an id
  // that is gone, and the move does no harm if its new id is listed too.
  const mayHaveMoved = (row: Row): boolean => !isListed(row) && !row.records.groupOf(row.number).ids
  const withRow = placed.filter(({ row }) => row)
  const withoutRow = placed.filter(({ row }) => !row)
  const stale = [
    ...(await findStaleMarks(withRow, (texts) => digests.withText(texts))),
    ...(await findStaleMarks(withoutRow, (texts) => digests.withText(texts, catalog.rows.filter(mayHaveMoved)))),
  ]
  if (stale.length > 0) throw usageError(messageOf(list, stale))
}
