import type { Row } from "../ingest/catalog.ts"
import type { MediaTable } from "../ingest/media-table.ts"
import { factsOf } from "../units/inspect.ts"
import type { RowKey } from "../units/unit.ts"
import {
  DEFAULT_VISION,
  type Extent,
  frameListTokens,
  imageTokens,
  type VisionRules,
  videoFileTokens,
} from "./vision-tokens.ts"

export interface Tokens {
  readonly text: number
  readonly vision: number
}

/** A row's length. `extentOf` gives the facts of the media item at an index; a video with a file is counted by it. */
export function tokensOf(
  { textTokens, shown, kinds }: Pick<RowKey, "textTokens" | "shown" | "kinds">,
  extentOf: (index: number) => Extent,
  rules: VisionRules = DEFAULT_VISION,
): Tokens {
  let vision = 0
  for (const { 0: item, index } of shown.matchAll(/i|vf*/gi)) {
    if (item.toLowerCase() === "i") vision += imageTokens(extentOf(index), rules)
    else if (kinds[index] === "v") vision += videoFileTokens(extentOf(index), rules)
    else vision += frameListTokens(extentOf(index), item.length, rules)
  }
  return { text: textTokens, vision }
}

/** The length of a row whose media has been read and is sound. */
export const tokensOfRow = (row: Row, media: MediaTable, rules?: VisionRules): Tokens =>
  tokensOf(row, (index) => factsOf(media.contents.probedOf(media.contentOf(row.slots[index] as number))), rules)

/** The images that a row shows, apart from the frames of its videos. */
export const imageCountOf = ({ shown }: Pick<RowKey, "shown">): number => shown.replace(/[^i]/gi, "").length
