import { sumOf } from "../collections.ts"
import { cutByContent, rankOfText } from "../cut.ts"
import { keyOf } from "../digest.ts"
import type { Job } from "../execution/jobs.ts"
import { pointerOf, type Row } from "../ingest/catalog.ts"
import type { RowPointer } from "../units/fragment.ts"
import { type ConversationsUnit, type ResultOf, STAGE_VERSIONS, type TokensUnit } from "../units/unit.ts"

const UNIT_BYTES = 4 << 20

/** Jobs that put an answer for each row into `answers`. They are cached by `name` and by what the rows hold. */
export const textJobs = <U extends TokensUnit | ConversationsUnit>(
  name: string,
  rows: ReadonlyArray<Row>,
  unitOf: (rows: RowPointer[]) => U,
  answers: Map<Row, ResultOf<U>[number]>,
): Job<U>[] =>
  cutByContent(
    rows,
    (row) => row.length,
    (row) => rankOfText(row.id),
    UNIT_BYTES,
  ).map(({ items }) => ({
    key: keyOf(
      name,
      STAGE_VERSIONS.texts,
      items.map((row) => row.digests),
    ),
    bytes: sumOf(items, (row) => row.length),
    unit: () => unitOf(items.map(pointerOf)),
    wrote: () => [],
    use(results) {
      for (const [at, row] of items.entries()) answers.set(row, results[at] as ResultOf<U>[number])
    },
  }))
