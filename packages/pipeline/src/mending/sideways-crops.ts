import { CROPPING_TOOL } from "@trajmill/model/geometry/proof"
import * as Effect from "effect/Effect"
import { CROPS, type Replayed, replayCrops } from "../measures/crops.ts"
import type { TableOperation } from "../operations/operation.ts"
import { keepRows } from "../operations/outcome.ts"
import { measure } from "../pass/answers.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import { CURRENT } from "../table/row.ts"
import { MENDED } from "./changes.ts"

// A tool that ignores an image's orientation takes boxes on the pixels as they are stored. On the upright image, such
// a box is on something else, and the crop that came back shows it.

const isMisplaced = ({ tool, replay }: Replayed): boolean => CROPPING_TOOL.test(tool) && replay?.fits.length === 0

/** Leaves out the rows with an image that was turned upright, and a crop that no reading of its box gives. */
export const withoutSidewaysCrops = (run: ExportRun): TableOperation => ({
  name: "leave out crops that do not fit a mended image",
  run(table) {
    if (!table.has(MENDED)) return { table }
    const turned = table.filter((row) => row.get(MENDED)?.includes("image-made-upright"))
    // Each is judged by its own crops alone, whatever it was before and whatever other rows have proved.
    return Effect.map(measure(run, turned.only(CURRENT), replayCrops(run.plan.profile.vision)), (replayed) =>
      keepRows(table, ({ number }) =>
        replayed.row(number).get(CROPS)?.some(isMisplaced) ? "crop-not-upright" : undefined,
      ),
    )
  },
})
