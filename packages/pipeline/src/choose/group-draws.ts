import * as Effect from "effect/Effect"
import { DRAWS, drawByText, drawFor } from "../measures/draws.ts"
import { readMedia } from "../media/deduplicate.ts"
import type { DisjointSets } from "../media/disjoint-sets.ts"
import type { Running, TableOperation } from "../operations/operation.ts"
import { sideAt, TRAIN } from "../options/sides.ts"
import { measure } from "../pass/answers.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import { queryMediaIds } from "../table/media-roles.ts"
import type { Row } from "../table/row.ts"
import type { Table } from "../table/table.ts"
import { type LinkedDraws, linkFamilies } from "./families.ts"
import { GROUP_DRAW } from "./holdout.ts"
import { distinctiveQueryContents, groupsAround } from "./query-groups.ts"

/** A group's lowest hash decides, so only a new image in the group can change its side. Undefined for a row in none. */
function drawByMedia({ catalog }: ExportRun, groups: DisjointSets, seed: number): (row: Row) => number | undefined {
  const { contents } = catalog.media
  const lowest = new Int32Array(contents.count).map((_, content) => content)
  for (let content = 0; content < contents.count; content++) {
    const root = groups.rootOf(content)
    if (root !== content && contents.compare(content, lowest[root] as number) < 0) lowest[root] = content
  }
  return (row) => {
    if (!row.hasMedia) return undefined
    const [first] = distinctiveQueryContents(catalog, row)
    if (first !== undefined) return drawFor("holdout", seed, contents.hashOf(lowest[groups.rootOf(first)] as number))
    return row.modality === "text"
      ? undefined
      : drawFor("holdout", seed, `row ${row.records.idOf(row.records.rootOf(row.number))}`)
  }
}

/**
 * Gives the train rows a `GROUP_DRAW`, by what they asked in their sources. That is right for each row that had no
 * media, or that asked about one of the `seeds` or a copy of it.
 */
const withQueryDraws = (run: ExportRun, rows: Table, seeds: ReadonlyArray<number>): Running<Table> =>
  Effect.gen(function* () {
    const seed = run.plan.selection.holdoutSeed ?? 0
    const drawOf = drawByMedia(run, yield* groupsAround(run, seeds), seed)
    const drawn = rows.with(GROUP_DRAW, (row) =>
      row.isTrain ? (drawOf(row.before ?? row) ?? row.get(DRAWS.holdout)) : undefined,
    )
    const unmeasured = drawn.filter((row) => row.get(GROUP_DRAW) === undefined && row.isTrain)
    if (unmeasured.length === 0) return drawn
    const late = yield* measure(run, unmeasured.asBefore(), drawByText(seed))
    return drawn.with(GROUP_DRAW, (row) => row.get(GROUP_DRAW) ?? late.row(row.number).get(DRAWS.holdout))
  })

const linksOfExports = new WeakMap<ExportRun["plan"], LinkedDraws>()

/** Any row may link two families, so this needs the draws of all. */
const findLinks = (run: ExportRun): Running<LinkedDraws> =>
  Effect.gen(function* () {
    const known = linksOfExports.get(run.plan)
    if (known) return known
    const { rows, media } = run.catalog
    const seeds = Array.from(rows, queryMediaIds).flat()
    yield* readMedia(media, [{ mediaIds: seeds }], { ...run.reading, mediaDestination: undefined })
    const links = linkFamilies(yield* withQueryDraws(run, rows, seeds))
    linksOfExports.set(run.plan, links)
    return links
  })

/** Rows that a step makes inherit their draw. Those that were read as parts of one record must be linked. */
const withGroupDraws = (run: ExportRun, rows: Table, seeds: ReadonlyArray<number>): Running<Table> =>
  Effect.gen(function* () {
    if (!rows.records.hasFormerParents) return yield* withQueryDraws(run, rows, seeds)
    const linked = yield* findLinks(run)
    const drawn = yield* withQueryDraws(run, rows, seeds)
    return drawn.with(GROUP_DRAW, (row) => (row.isTrain ? linked(row.get(GROUP_DRAW) as number) : undefined))
  })

/** Those of such rows, which have no side yet, that their source or the draw holds out. */
export const heldOutAmong = (run: ExportRun, rows: Table, seeds: ReadonlyArray<number>): Running<Table> =>
  Effect.map(withGroupDraws(run, rows, seeds), (drawn) =>
    drawn.filter((row) => !row.isTrain || sideAt(run.plan.selection.sides, row.get(GROUP_DRAW) as number) !== TRAIN),
  )

/** Finds each train row's group among all rows of the sources, and gives it that group's draw. */
export const drawGroups = (run: ExportRun): TableOperation => ({
  name: "find the holdout's groups",
  run(table) {
    const seeds: number[] = []
    for (const row of run.catalog.media.count > 0 ? table : [])
      if (row.isTrain) for (const mediaId of queryMediaIds(row.before ?? row)) seeds.push(mediaId)
    return Effect.map(withGroupDraws(run, table, seeds), (drawn) => ({ table: drawn }))
  },
})
