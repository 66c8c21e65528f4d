import { isInPixels, withVision } from "@trajmill/model/geometry/convention"
import { reworded, scaleIn } from "@trajmill/model/geometry/wording"
import { textIn } from "@trajmill/model/plain-calls"
import * as Schema from "effect/Schema"
import { declaredBy, declaredFor, GivenConvention, GivenSources } from "./declared.ts"
import { ANY_SIZE, Mover, uprightSizeOf } from "./moving.ts"
import { defineStep } from "./step.ts"

export const coordinates = defineStep({
  name: "coordinates",
  version: 2,
  help: "convert the boxes, points and lines of calls to one convention",
  needsProofs: true,
  options: Schema.Struct({ to: GivenConvention, from: Schema.optional(GivenSources) }),
  load: async ({ to, from }, { vision }) => ({ to: withVision(to, vision), from: declaredBy(from, vision) }),
  async transform(row, { to, from }, context) {
    const mover = new Mover(row, from, context)
    const moved = await mover.move(mover.scenes, async (scene, mark, convention) => {
      const hasSameScale =
        JSON.stringify([convention.scale, convention.vision]) === JSON.stringify([to.scale, to.vision])
      const needsSize = !hasSameScale && (isInPixels(convention) || isInPixels(to))
      const image = needsSize && (await mover.imageOf(scene, mark, convention))
      const size = image === false ? ANY_SIZE : image && (await uprightSizeOf(image, context))
      return size && { from: { convention, size }, to: { convention: to, size } }
    })
    if (typeof moved === "string") return moved
    if (moved.hasMoved || mover.scenes.every(({ marks }) => marks.length === 0)) mover.noteUnmoved()

    const [first] = row.messages
    const stated = first?.role === "system" && scaleIn(textIn(first))
    if (stated && stated !== (isInPixels(to) ? "pixels" : to.scale))
      context.note(
        "coordinates-stale",
        `the system prompt still speaks of ${stated}; replace it with a system step before this one`,
      )
    const tools = row.tools.map((tool) =>
      reworded(tool, to, (argument) => declaredFor(from, tool.name, [argument])?.[1] === "none"),
    )
    return { ...row, tools }
  },
})
