import { groupBy, sumOf } from "@trajmill/engine/collections"
import { LEFT_OUT } from "@trajmill/media/table"
import { counted } from "@trajmill/model/finding"
import * as Effect from "effect/Effect"
import { readMedia } from "../media/deduplicate.ts"
import { awaited, type Running, type SoFar, type TableOperation } from "../operations/operation.ts"
import { keepRows, type Outcome } from "../operations/outcome.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import { type MediaRole, queryContentsOf, queryMediaIds, type ShowsMedia } from "../table/media-roles.ts"
import { type Row, RowSet } from "../table/row.ts"
import { rowsIn, type Table } from "../table/table.ts"
import { heldOutAmong } from "./group-draws.ts"
import { HeldOutImages } from "./held-out-images.ts"

// Sides are drawn by the query media that rows have in their sources. A held-out image can still reach a train row, as
// a tool's result, through a step or by mending. That row is left out, since moving it would give two exports different
// sides.

const ASKED_ABOUT: MediaRole = { kind: "image", inQuery: true }

/** The held-out images that may be among `shown`. Other rows' media is read only as far as it may equal those. */
const findHeldOutImages = (run: ExportRun, shown: ReadonlyArray<number>, changed: ReadonlyArray<Table>) =>
  Effect.gen(function* () {
    const { catalog, plan, reading } = run
    const { nearDuplicates = false } = plan.selection
    const seeds = shown.concat(Array.from(rowsIn(changed), (row) => queryMediaIds(row.before as Row)).flat())
    // Finding the groups may read more media, so only then is it known which rows have some that has been read.
    const asking = yield* heldOutAmong(
      run,
      catalog.rows.filter((row) => queryMediaIds(row).length > 0),
      seeds,
    )
    const held = [asking.filter((row) => queryContentsOf(catalog.media, row).length > 0)]
    for (const rows of changed) held.push(yield* heldOutAmong(run, rows, seeds))

    yield* catalog.pictures.look(reading, rowsIn(held), nearDuplicates)
    if (nearDuplicates) {
      const everything: ShowsMedia = { mediaIds: shown, mediaRoles: shown.map(() => ASKED_ABOUT) }
      yield* catalog.pictures.look(reading, [everything], true)
    }
    const images = new HeldOutImages(catalog, nearDuplicates)
    for (const row of rowsIn(held)) images.add(row, !row.isTrain)
    return images
  })

/** A train row that showed the query image of a held-out row. */
interface Leak {
  readonly row: Row
  readonly holder: Row
}

const leaveOutLeaks = (run: ExportRun, table: Table, { withNewMedia }: SoFar): Running<Outcome<ReadonlyArray<Leak>>> =>
  Effect.gen(function* () {
    const { media } = run.catalog
    const laterVersions = groupBy(rowsIn(withNewMedia), (row) => row.number)
    /** All that a train row shows in any turn: as it was read, and after each step that gave it other media. */
    const shownBy = (row: Row): number[] => {
      if (!row.isTrain) return []
      const versions = [row.before ?? row, ...row.lineage.flatMap((number) => laterVersions.get(number) ?? [])]
      return versions.flatMap(({ mediaIds }) => mediaIds.filter((mediaId) => mediaId !== LEFT_OUT))
    }
    const shown: number[] = []
    for (const row of media.count > 0 ? table : []) for (const mediaId of shownBy(row)) shown.push(mediaId)
    if (shown.length === 0) return { table }

    const images = yield* findHeldOutImages(run, shown, withNewMedia)
    const leaks = new Map<number, Leak>()
    const reasonOf = (row: Row): string | undefined => {
      for (const mediaId of shownBy(row)) {
        const holder = images.findHolder(media.contentOf(mediaId), row)
        if (!holder) continue
        leaks.set(row.number, { row, holder })
        return "held-out-image"
      }
      return undefined
    }
    const outcome = keepRows(table, reasonOf, ({ number }) => ({
      detail: `it shows an image of ${leaks.get(number)?.holder.id}, which is held out`,
    }))
    return { ...outcome, found: [...leaks.values()] }
  })

export const withoutLeaks = (run: ExportRun): TableOperation<ReadonlyArray<Leak>> => ({
  name: "leave out train rows that show held-out images",
  run: (table, soFar) => leaveOutLeaks(run, table, soFar),
  report(_, found) {
    const [first] = found.flat()
    if (!first) return {}
    const count = counted(
      sumOf(found, ({ length }) => length),
      "train row",
    )
    const example = `For example, ${first.row.id} shows an image of ${first.holder.id}.`
    return { warnings: [`Left out as held-out-image: ${count}. ${example}`] }
  },
})

/** `--limit` and `--sample` take rows by batch, and a step or mending may give a later batch the image of an earlier one. */
export const withoutLeaksBetweenBatches = (run: ExportRun): TableOperation<ReadonlyArray<Leak>> => ({
  ...withoutLeaks(run),
  run: (table, soFar) => (soFar.withNewMedia.length > 0 ? leaveOutLeaks(run, table, soFar) : { table }),
})

/**
 * Learns what the steps and mending make of the held-out rows that are no candidates, as when `--source` names another
 * source. A sibling export may write those rows. `planMediaChanges` gives the operations that lead up to that.
 */
export const followOtherHeldOutRows = (
  run: ExportRun,
  hasMediaSteps: boolean,
  planMediaChanges: (aside: ExportRun) => ReadonlyArray<TableOperation>,
): TableOperation => ({
  name: "find the images of held-out rows that are not written",
  run: (table, soFar) =>
    Effect.gen(function* () {
      const { catalog } = run
      const makesImages = hasMediaSteps || soFar.withNewMedia.length > 0
      if (!makesImages || soFar.candidates.length === catalog.rows.length) return { table }

      const taken = new RowSet(soFar.candidates)
      const others = catalog.rows.filter((row) => !taken.has(row))
      // These rows are accounted for already, and none of their media is stored.
      const aside = { ...run, reading: { ...run.reading, mediaDestination: undefined } }
      const seeds = Array.from(others, queryMediaIds).flat()
      yield* readMedia(catalog.media, [{ mediaIds: seeds }], aside.reading)
      let rows = yield* heldOutAmong(run, others, seeds)
      const withNewMedia: Table[] = []
      for (const operation of planMediaChanges(aside)) {
        const outcome = yield* awaited(() => operation.run(rows, soFar))
        withNewMedia.push(...(outcome.withNewMedia ?? []))
        rows = outcome.table
      }
      return { table, withNewMedia }
    }),
})
