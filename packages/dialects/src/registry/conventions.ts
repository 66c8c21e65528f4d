import type { Convention } from "@trajmill/model/geometry/convention"
import type { ImageRule } from "@trajmill/model/geometry/gallery"
import type { Mark, MarkedCall } from "@trajmill/model/geometry/marks"
import { statedConvention, statesOtherOrder } from "@trajmill/model/geometry/wording"
import { DIALECTS } from "./dialects.ts"

/** What a row's dataset says of a mark, if the tool is the dataset's own and its schema does not say otherwise. */
export function fixedByDataset(
  dialect: string,
  { call, tool }: MarkedCall,
  mark: Mark,
): { readonly convention: Convention; readonly rules: ReadonlyArray<ImageRule> } | undefined {
  const [argument = ""] = mark.names
  const fixed = DIALECTS.find(({ name }) => name === dialect)?.coordinates
  if (!fixed?.arguments.includes(`${call.name}.${argument}`) || statesOtherOrder(tool, mark)) return undefined
  const { convention } = fixed
  const { scale = convention.scale, order = convention.order } = statedConvention(tool, argument)
  return scale === convention.scale && order === convention.order ? fixed : undefined
}
