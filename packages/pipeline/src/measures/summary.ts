import { conversationsIn } from "@trajmill/dialects/conversation/sides"
import { previewOf } from "@trajmill/dialects/question"
import type { VisionRules } from "@trajmill/model/vision"
import { jsonColumn } from "../table/columns.ts"
import type { OpenedRow } from "../table/opened.ts"
import { countText, estimateTokens, estimateTools } from "../tokens/estimate-tokens.ts"
import { COUNTED_TEXT, visionTokensIn } from "./length.ts"
import { type Measure, type Measuring, measuring } from "./measure.ts"

/** What a row's summary needs its text for. */
export type Glimpse = readonly [preview: string, tokens: number]

/** `textOnly` is for rows whose media may be unread. What they embed is read with them, and must not count alone. */
export interface Counting {
  readonly vision?: VisionRules
  readonly textOnly?: boolean
}

/** Without `textTokens`, they are estimated. */
export function glimpseOf(row: OpenedRow, { vision, textOnly }: Counting, textTokens?: number): Glimpse {
  const text =
    textTokens ?? Math.max(...conversationsIn(row.draft).map((one) => countText(one, estimateTokens, estimateTools)))
  return [previewOf(row.draft.messages), text + (textOnly ? 0 : visionTokensIn(row, vision))]
}

export const GLIMPSE = jsonColumn<Glimpse>("glimpse")

export const summary: Measure<Counting, Glimpse> = {
  name: "summary",
  version: 1,
  open: (counting) => (row) => glimpseOf(row, counting, row.get(COUNTED_TEXT)?.[0]),
}

export const measureGlimpse = (counting: Counting): Measuring =>
  measuring(summary, {
    settings: counting,
    column: GLIMPSE,
    reads: counting.textOnly ? "text" : "sizes",
    wants: { columns: [COUNTED_TEXT] },
  })
