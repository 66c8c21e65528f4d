import type { NamedDraft } from "@trajmill/dialects/plain/print"
import { sumOf } from "@trajmill/engine/collections"
import type { Storages } from "@trajmill/io/open/storages"
import type { OriginReader } from "@trajmill/media/origins"
import type { StoredRow } from "../table/codec.ts"
import { type OpenedRow, openRow } from "../table/opened.ts"
import { specsIn } from "../table/row-list.ts"
import type { RowSpec } from "../table/spec.ts"
import { readStoredRows, storedBatches } from "../table/stored-rows.ts"
import { PassingRow, type Sent } from "./passing-row.ts"
import type { SentRows } from "./sent-rows.ts"
import type { PassGiven } from "./unit.ts"

/** Enough to keep a script busy, and few enough that the images which it makes fit in memory. */
const SCRIPT_BATCH_ROWS = 32
/** A row holds the media that was read for it until its batch is over. */
const BATCH_MEDIA_BYTES = 8 << 20

/** A row of a unit. */
export class IndexedRow extends PassingRow {
  /** How many media items it came with. */
  readonly itemCount: number

  constructor(
    readonly index: number,
    opened: OpenedRow,
    sent: Sent,
    asRead?: NamedDraft,
  ) {
    super(opened, sent, asRead)
    this.itemCount = opened.draft.media.length
  }
}

const mediaBytesIn = ({ media, itemCount }: IndexedRow): number =>
  sumOf(Array(itemCount).keys(), (index) => media.factsOf(index)?.bytes ?? 0)

function* inSmallerBatches(rows: IndexedRow[], mostRows: number): Generator<IndexedRow[]> {
  while (rows.length > 0) {
    let count = 0
    for (let bytes = 0; count < Math.min(rows.length, mostRows) && bytes < BATCH_MEDIA_BYTES; count++)
      bytes += mediaBytesIn(rows[count] as IndexedRow)
    yield rows.splice(0, count)
  }
}

/** Gives a function that takes a unit's rows as they are read, and hands on those whose groups are complete. */
function wholeGroups(sizes: ReadonlyArray<number>): (rows: ReadonlyArray<IndexedRow>) => Generator<IndexedRow[]> {
  let open: IndexedRow[] = []
  let group = 0
  return function* (rows) {
    let batch: IndexedRow[] = []
    for (const row of rows) {
      row.group = group
      if (open.push(row) < (sizes[group] as number)) continue
      batch = batch.concat(open)
      open = []
      group++
      if (batch.length >= SCRIPT_BATCH_ROWS) yield batch.splice(0)
    }
    if (batch.length > 0) yield batch
  }
}

/** Stands in for the text of a row of which only the id is read. */
const NO_TEXT = { media: [] } as unknown as StoredRow

/** A unit's rows, in order. The next batch is read only when this one has been taken. */
export async function* passingBatches(
  given: SentRows & Pick<PassGiven, "reads" | "groups">,
  storages: Storages,
  reader: OriginReader,
  runsUsersCode: boolean,
): AsyncGenerator<IndexedRow[]> {
  const specs = specsIn(given.list)
  const originalSpecs = given.originals ? specsIn(given.originals) : []
  const originals = await readStoredRows(storages, originalSpecs)
  const columns = new Map(given.columns)
  const joined = new Map(given.joined)
  let count = 0
  const open = (stored: StoredRow): IndexedRow => {
    const index = count++
    const sent: Sent = {
      column: (name) => columns.get(name)?.[index],
      joined: (table) => (joined.get(table)?.[index] ?? undefined) as string | undefined,
    }
    const original = originals[index]
    const asRead = original && openRow(original, originalSpecs[index] as RowSpec, reader).draft
    return new IndexedRow(index, openRow(stored, specs[index] as RowSpec, reader), sent, asRead)
  }
  if (given.reads === "id") return yield specs.map(() => open(NO_TEXT))
  const inGroups = given.groups && wholeGroups(given.groups)
  for await (const batch of storedBatches(storages, specs)) {
    const rows = batch.splice(0).map(open)
    if (inGroups) yield* inGroups(rows)
    else if (given.reads === "bytes") yield* inSmallerBatches(rows, runsUsersCode ? SCRIPT_BATCH_ROWS : rows.length)
    else yield rows
  }
}
