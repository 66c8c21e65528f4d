import { Dictionary } from "@trajmill/engine/collections"
import * as Effect from "effect/Effect"
import { sideAt, TRAIN } from "../options/sides.ts"
import { DIGEST_LENGTH } from "../rows/digests.ts"
import type { CatalogEntry, Entries } from "../rows/entry.ts"
import { queryMediaIds } from "../rows/media-roles.ts"
import { drawOf } from "./chance.ts"
import type { ContentGroups } from "./content-groups.ts"
import { isTrain } from "./mix.ts"
import { distinctiveQueryContents, groupsAround } from "./query-groups.ts"
import type { Selecting, SelectionStep } from "./selecting.ts"

/** Gives a row, as its source has it, the number from 0 to 1 that decides its side. */
type Draw = (row: CatalogEntry) => number

/** A group's lowest hash decides, so only a new image in the group can change its side. */
function drawByGroup({ catalog: { media }, plan }: Selecting, groups: ContentGroups): Draw {
  const { contents } = media
  const lowest = new Int32Array(contents.count).map((_, content) => content)
  for (let content = 0; content < contents.count; content++) {
    const root = groups.rootOf(content)
    if (root !== content && contents.compare(content, lowest[root] as number) < 0) lowest[root] = content
  }
  const nameGroup = (row: CatalogEntry): string => {
    const [first] = distinctiveQueryContents(media, row)
    if (first !== undefined) return contents.hashOf(lowest[groups.rootOf(first)] as number)
    if (row.modality !== "text") return `row ${row.id}`
    return row.question !== 0 ? `question ${row.question}` : `messages ${row.digests.slice(0, DIGEST_LENGTH)}`
  }
  return (row) => drawOf("holdout", plan.selection.holdoutSeed ?? 0, nameGroup(row))
}

/** The draw is right for each row that has no media, or that asks about one of these media ids or a copy of it. */
const drawAround = (run: Selecting, seeds: ReadonlyArray<number>) =>
  Effect.map(groupsAround(run, seeds), (groups) => drawByGroup(run, groups))

/** Tells of such a row, as its source has it, whether that source or the draw holds it out. */
export const heldOutAround = (run: Selecting, seeds: ReadonlyArray<number>) =>
  Effect.map(
    drawAround(run, seeds),
    (draw) =>
      (row: CatalogEntry): boolean =>
        !isTrain(row) || sideAt(run.plan.selection.sides, draw(row)) !== TRAIN,
  )

/** Gives each train row its side. A row that its source holds out stays where it is. */
const drawSides = (run: Selecting, rows: Entries) =>
  Effect.gen(function* () {
    const { notes, plan } = run
    const seeds: number[] = []
    for (const row of rows)
      for (const mediaId of isTrain(row) ? queryMediaIds(row.before ?? row) : []) seeds.push(mediaId)
    const draw = yield* drawAround(run, seeds)
    const changes = new Dictionary<{ split: string }>()
    return rows.map((row): CatalogEntry => {
      if (!isTrain(row)) return row
      const drawn = draw(row.before ?? row)
      const split = sideAt(plan.selection.sides, drawn)
      notes.drawn.rows.push(row)
      notes.drawn.draws.push(drawn)
      return row.with(changes.shared({ split }, split))
    })
  })

export const holdOut: SelectionStep = { needs: "media", isWanted: ({ sides }) => sides.length > 0, apply: drawSides }

export const warnOfSplits: SelectionStep = {
  needs: "all rows",
  isWanted: () => true,
  apply({ catalog, plan, notes }, rows) {
    const { sides } = plan.selection
    const heldOut = catalog.rows.find((row) => !isTrain(row))
    if (!heldOut) return rows
    const source = heldOut.source.name
    if (sides.length > 0) {
      notes.warn(
        `${source} has splits of its own, so --holdout draws from its train rows only. To draw all sides anew, give it a mapping with split: null.`,
      )
    } else if (rows.some((row) => isTrain(row) && row.source !== heldOut.source && row.split === null)) {
      notes.warn(
        `Only some sources have splits. The rows of the others go to train, and only with --holdout are they checked for the held-out images of ${source}.`,
      )
    }
    return rows
  },
}
