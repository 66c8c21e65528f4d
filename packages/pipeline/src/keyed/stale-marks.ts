import { groupBy } from "@trajmill/engine/collections"
import type { Mark } from "@trajmill/model/marks"
import { haveSameContent, parseDigest, wereReadAlike } from "../table/source-digest.ts"

export interface DigestedRow {
  readonly id: string
  /** Its source digest. */
  readonly digest: string
}

export type DigestedMark = Mark & { readonly digest: string }

export const hasDigest = (mark: Mark): mark is DigestedMark => mark.digest !== undefined

/** A mark, and the row that has its id now. */
export interface PlacedMark {
  readonly mark: DigestedMark
  readonly row: DigestedRow | undefined
}

export interface StaleMark {
  readonly mark: DigestedMark
  /** The id that the marked row has now, if it is still there. */
  readonly movedTo: string | undefined
}

export const isDigestOf = (digest: string, row: DigestedRow): boolean =>
  haveSameContent(parseDigest(digest), parseDigest(row.digest))

const sourceOf = (id: string): string => id.slice(0, id.indexOf("/"))

/**
 * The marks that were made for another row than their id names now. Two digests that were not read alike may differ
 * for one source row. Such a mark, or one without a row, is stale only if its content has turned up under another id.
 */
export async function findStaleMarks(
  placed: ReadonlyArray<PlacedMark>,
  rowsWithText: (texts: ReadonlySet<string>) => Promise<ReadonlyArray<DigestedRow>>,
): Promise<StaleMark[]> {
  const doubtful = placed.filter(({ mark, row }) => !(row && isDigestOf(mark.digest, row)))
  if (doubtful.length === 0) return []
  const candidates = await rowsWithText(new Set(doubtful.map(({ mark }) => parseDigest(mark.digest).text)))
  const byText = groupBy(candidates, ({ digest }) => parseDigest(digest).text)
  return doubtful.flatMap(({ mark, row }) => {
    const marked = parseDigest(mark.digest)
    const source = sourceOf(row?.id ?? mark.id)
    const moved = byText
      .get(marked.text)
      ?.find((other) => sourceOf(other.id) === source && isDigestOf(mark.digest, other))
    const isStale = moved || (row && wereReadAlike(marked, parseDigest(row.digest)))
    return isStale ? [{ mark, movedTo: moved?.id }] : []
  })
}
