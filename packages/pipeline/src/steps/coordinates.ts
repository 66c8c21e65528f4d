import { usageError } from "@trajmill/engine/errors"
import {
  type Convention,
  isInPixels,
  ownConventionOf,
  type StatedConvention,
} from "@trajmill/model/geometry/convention"
import { reworded } from "@trajmill/model/geometry/wording"
import type { PlainRow } from "@trajmill/model/plain"
import type { VisionRules } from "@trajmill/model/vision"
import * as Schema from "effect/Schema"
import { declaredFor, GivenTarget, loadMoving, MOVING_FIELDS, type MovingSettings } from "../moving/declared.ts"
import { moveRow } from "../moving/move-row.ts"
import { ANY_SIZE, type Change } from "../moving/moves.ts"
import { findOtherConvention, rewordPrompt } from "../moving/prompts.ts"
import { uprightSizeOf } from "../moving/row-images.ts"
import { takeToolsFromPrompt } from "./prompt-tools.ts"
import { defineStep, type RowSection, type StepContext } from "./step.ts"

interface Settings extends MovingSettings {
  readonly to: Convention
  readonly replacedLater: ReadonlyArray<RowSection>
}

/** In `to` alone, `model` is the model's own convention, which for most is not its pixels. */
function targetOf({ scale, order, vision: named }: StatedConvention, vision: VisionRules): Convention {
  if (scale !== "model") return { scale, order: order ?? "xyxy" }
  const rules = named ?? vision
  const own = ownConventionOf(rules)
  const chosen = order ?? own.order
  if (chosen) return { ...own, order: chosen }
  throw usageError(
    `coordinates: the order in which ${rules.model} points is not known. Write "to: model yxyx" or "to: model xyxy".`,
  )
}

const convertingTo = (to: Convention, context: StepContext): Change => ({
  resizes: false,
  touches: () => true,
  leaves: (scale) => scale === to.scale && to.order === "xyxy",
  async reframe(convention, findImage) {
    const hasSameScale = JSON.stringify([convention.scale, convention.vision]) === JSON.stringify([to.scale, to.vision])
    const needsSize = !hasSameScale && (isInPixels(convention) || isInPixels(to))
    const size = needsSize ? await uprightSizeOf(await findImage(), context) : ANY_SIZE
    return { from: { convention, size }, to: { convention: to, size } }
  },
})

/** Rewords the prompts where it can, and says what is still untrue in them. */
function settlePrompts({ messages }: PlainRow, { to, from, replacedLater }: Settings, hasMoved: boolean): string[] {
  // Unless the answer's boxes are converted, a question may speak of coordinates for its own reasons.
  const convertsAnswers = from.some(([place, convention]) => place === "answer" && convention !== "none")
  const stale: string[] = []
  for (const message of messages) {
    const isSystem = message.role === "system" && !replacedLater.includes("system")
    const isQuestion = message.role === "user" && (hasMoved || convertsAnswers)
    if (isSystem || (isQuestion && convertsAnswers)) rewordPrompt(message, to)
    const isMinded = isSystem || isQuestion || (message.role === "assistant" && hasMoved)
    const stated = isMinded && findOtherConvention(message, to)
    if (!stated) continue
    const remedy = isSystem ? "replace it with a system step" : "reword it with a replace step before this one"
    stale.push(`the ${message.role} turn still speaks of ${stated} (${remedy})`)
  }
  return stale
}

export const coordinates = defineStep({
  name: "coordinates",
  version: 5,
  help: "convert boxes, points and lines to one convention",
  needsProofs: true,
  options: Schema.Struct({ to: GivenTarget, ...MOVING_FIELDS }),
  load: async (options, { vision, replacedLater }) => ({
    to: targetOf(options.to, vision),
    ...loadMoving(options, vision),
    replacedLater,
  }),
  async transform(row, settings, context) {
    const { to, from } = settings
    const settleRest = (hasMoved: boolean): string[] => settlePrompts(row, settings, hasMoved)
    const reason = await moveRow(row, { ...convertingTo(to, context), settleRest }, settings, context)
    if (reason) return reason
    takeToolsFromPrompt(row, settings.replacedLater)
    const tools = context.mapTools(row.tools, (tool) =>
      reworded(tool, to, (argument) => declaredFor(from, tool.name, [argument])?.[1] === "none"),
    )
    return { ...row, tools }
  },
})
