import { Tally } from "@trajmill/engine/collections"
import { counted } from "@trajmill/model/finding"
import { ORDERS, ownConventionOf, spellConvention } from "@trajmill/model/geometry/convention"
import type { VisionRules } from "@trajmill/model/vision"
import { MARKS, PROOFS } from "../measures/marks.ts"
import type { TableOperation } from "../operations/operation.ts"

/** Tells of calls whose coordinates the model does not take. It needs `MARKS`, and decodes nothing. */
export const warnOfConventions = (vision: VisionRules, isModelNamed: boolean): TableOperation => ({
  name: "warn of coordinates that do not fit the model",
  run(table) {
    const own = ownConventionOf(vision)
    // Where the model's order is not known, any will do.
    const fitting = (own.order ? [own.order] : ORDERS).map((order) => spellConvention({ ...own, order }))
    const others = new Tally()
    for (const row of table) {
      const known = row.get(MARKS)?.map((mark) => mark.convention ?? row.get(PROOFS)?.[mark.interface]?.convention)
      if (!known) continue
      for (const convention of new Set(known)) if (convention && !fitting.includes(convention)) others.add(convention)
    }
    const found = Object.entries(others.toRecord()).map(
      ([convention, count]) => `${convention} in ${counted(count, "row")}`,
    )
    if (found.length === 0) return { table }
    const target = own.order ? own.scale : "model ORDER"
    const orders = own.order ? "" : ", with yxyx or xyxy as the ORDER that the model points in"
    const remedy = `Add the step coordinates: { to: ${target} }${orders}${isModelNamed ? "" : ", or name another --vision-model"}.`
    const mismatch = `${vision.model} takes coordinates as ${fitting[0]}, and calls have them as ${found.join(", ")}.`
    return { table, warnings: [`${mismatch} ${remedy}`] }
  },
})
