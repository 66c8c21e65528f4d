import { compareText, groupBy, sumOf } from "@trajmill/engine/collections"
import * as Effect from "effect/Effect"
import { versionsOf } from "../mending/changes.ts"
import type { TableOperation } from "../operations/operation.ts"
import type { NearDuplicates } from "../operations/report.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import { queryContentsOf } from "../table/media-roles.ts"
import type { Table } from "../table/table.ts"

/** Groups of query images that look alike and are not all of one row, as the frames of a video are. */
function findGroups({ catalog, plan, steps }: ExportRun, written: Table): NearDuplicates[] {
  const { media, pictures } = catalog
  const users = new Map<number, string[]>()
  for (const row of written.filter(({ isRepeat }) => !isRepeat)) {
    for (const content of new Set(queryContentsOf(media, row)))
      if (!users.get(content)?.push(row.id)) users.set(content, [row.id])
  }
  // A holdout has looked at all rows, through which two of these may be linked.
  const isAsDrawn = steps.length === 0 && plan.selection.sides.length > 0
  const groups = isAsDrawn ? pictures.nearGroupsOfSources(catalog.rows) : pictures.nearGroups(users.keys())
  return [...groupBy(users.keys(), (content) => groups.rootOf(content)).values()]
    .filter((alike) => new Set(alike.map((content) => users.get(content)?.join("\n"))).size > 1)
    .map((alike) => ({
      images: alike
        .map((content) => ({ sha256: media.contents.hashOf(content), rows: users.get(content) as string[] }))
        .sort((a, b) => compareText(a.sha256, b.sha256)),
    }))
}

/** `--near-duplicates` compares what rows show, both before and after any step. */
export const lookAtQueries = (run: ExportRun): TableOperation => ({
  name: "near-duplicates",
  run(table) {
    const versions = [...table.filter((row) => row.hasMedia || row.before)].flatMap(versionsOf)
    return Effect.as(run.catalog.pictures.look(run.reading, versions, true), { table })
  },
  report(written) {
    const groups = findGroups(run, written)
    return {
      selection: { nearDuplicates: { groups: groups.length, images: sumOf(groups, ({ images }) => images.length) } },
      lists: { nearDuplicates: groups },
    }
  },
})
