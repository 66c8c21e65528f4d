import { LEFT_OUT } from "@trajmill/media/table"
import type { RowSummary, Summary } from "@trajmill/store/summary"
import * as Effect from "effect/Effect"
import { type Counting, GLIMPSE, type Glimpse, measureGlimpse } from "../measures/summary.ts"
import type { Running } from "../operations/operation.ts"
import { measure } from "../pass/answers.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import { imageCountOf } from "../table/media-roles.ts"
import type { Row } from "../table/row.ts"
import type { Table } from "../table/table.ts"
import { ItemNumbers } from "./item-numbers.ts"

function summaryOf(row: Row, items: ReadonlyArray<number>): RowSummary {
  const { id, domain, modality, kind, split, turns, calls, mediaIds } = row
  const [preview, tokens] = row.get(GLIMPSE) as Glimpse
  const roles = row.mediaRoles.filter((_, index) => mediaIds[index] !== LEFT_OUT)
  const cover = roles.findIndex((role) => role.kind !== "video-file")
  return {
    id,
    source: row.source.name,
    domain,
    modality,
    kind,
    split,
    turns,
    calls,
    images: imageCountOf(row),
    tokens,
    preview,
    cover: cover === -1 ? null : cover,
    items,
  }
}

/** The summary of rows that no dataset holds, in memory. Their media may be unread. */
export const summarise = (run: ExportRun, table: Table, counting: Counting): Running<Summary> =>
  Effect.map(measure(run, table, measureGlimpse(counting)), (measured) => {
    const numbers = new ItemNumbers(run.catalog.media)
    const rows = Array.from(measured, (row) => summaryOf(row, numbers.numbersOf(row)))
    return { rows, items: numbers.takeNew() }
  })
