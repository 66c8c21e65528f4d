import type { Scale } from "@trajmill/model/geometry/convention"
import { type Scene, scenesOf } from "@trajmill/model/geometry/marks"
import { scaleInSchema } from "@trajmill/model/geometry/wording"
import type { PlainRow } from "@trajmill/model/plain"
import type { OriginalRow } from "../geometry/original.ts"
import { CallConventions } from "./call-conventions.ts"
import { declaredFor, type MovingSettings, namesArgument } from "./declared.ts"
import { ListJudge } from "./list-likelihood.ts"
import { moveCalls } from "./move-calls.ts"
import { moveText } from "./move-text.ts"
import type { MovingContext } from "./moves.ts"
import { type Change, Doubt } from "./moves.ts"
import { passagesIn } from "./passages.ts"
import { RowImages } from "./row-images.ts"

function scenesIn(row: PlainRow, { from }: MovingSettings, { original }: MovingContext): Scene[] {
  // A `*` for the argument does not make coordinates of a colour.
  const scenes = scenesOf(row, (tool, argument) => namesArgument(declaredFor(from, tool, [argument])))
  return scenes.map((scene) =>
    scene.marks.length > 0 ? { ...scene, subject: original.subjectOf(scene, scenes.length) } : scene,
  )
}

const scalesStatedIn = ({ scenes }: OriginalRow): Scale[] =>
  [...new Set(scenes.map(({ tool }) => tool))].flatMap((tool) => scaleInSchema(tool, "") ?? [])

const showsAnything = ({ messages }: PlainRow): boolean =>
  messages.some(({ content }) => content.some(({ type }) => type === "image" || type === "video"))

/**
 * Moves the coordinates of a row, in its calls and in its texts, or gives the reason for leaving the row out.
 * `settleRest` does what is particular to the step, and says what would still be untrue in the row.
 */
export async function moveRow(
  row: PlainRow,
  change: Change & { settleRest(hasMoved: boolean): ReadonlyArray<string> },
  settings: MovingSettings,
  context: MovingContext,
): Promise<string | undefined> {
  // Coordinates in these are moved in place.
  if (row.targets) row.targets = structuredClone(row.targets)
  if (Object.keys(row.extra).length > 0) row.extra = structuredClone(row.extra)
  const scenes = scenesIn(row, settings, context)
  const images = new RowImages(settings, context)
  const conventions = new CallConventions(scenes, images, settings, context)
  const stale: string[] = []
  const reportStale = (remark: string): void => void stale.push(remark)
  try {
    const placeOf = ({ turn }: Scene): number => row.messages.indexOf(turn)
    const moves = await moveCalls(scenes, { change, conventions, images, placeOf, reportStale })
    const passages = showsAnything(row) || moves.length > 0 ? passagesIn(row, scenes) : []
    const judge = new ListJudge(row)
    const statedScales = (): Scale[] => scalesStatedIn(context.original)
    const { from } = settings
    const hasMoved = await moveText(passages, moves, { change, from, images, judge, statedScales, reportStale })
    stale.push(...change.settleRest(hasMoved))
  } catch (cause) {
    if (!(cause instanceof Doubt)) throw cause
    for (const remark of cause.remarks) context.note("step-left-out", `left out, since ${remark}`)
    return cause.reason
  }
  for (const remark of stale) {
    if (settings.keepsStale) context.note("coordinates-stale", remark)
    else context.note("step-left-out", `left out, since ${remark}; to keep the row, give the step "stale: keep"`)
  }
  return stale.length > 0 && !settings.keepsStale ? "coordinates-stale" : undefined
}
