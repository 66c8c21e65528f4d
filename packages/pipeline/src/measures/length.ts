import { conversationsIn } from "@trajmill/dialects/conversation/sides"
import type { NamedDraft } from "@trajmill/dialects/plain/print"
import type { RowLength } from "@trajmill/dialects/trainer/length"
import { frameRateOf } from "@trajmill/model/views"
import type { Extent, VisionRules } from "@trajmill/model/vision"
import { jsonColumn, tupleColumn } from "../table/columns.ts"
import { expandRoles, findRoles } from "../table/media-roles.ts"
import { keptMedia, type OpenedRow } from "../table/opened.ts"
import { roughLength, type TextLength, textLengthOf, tokenPartsOf } from "../tokens/token-parts.ts"
import { countedLength, openTokenizer, type TokenizerFile } from "../tokens/tokenizer.ts"
import { visionTokensOf } from "../tokens/tokens.ts"
import { type Measure, type MeasuredRow, type Measuring, measuring } from "./measure.ts"

/** A row's text as the export's tokenizer counts it. Without one, there is no such column. */
export const COUNTED_TEXT = jsonColumn<TextLength>("counted text")

/** A pair is as long as its longer side. */
const longestText = (row: NamedDraft, measure: (conversation: NamedDraft) => RowLength): TextLength =>
  conversationsIn(row)
    .map((one) => textLengthOf(one, measure(one)))
    .reduce((longest, other) => (other[0] > longest[0] ? other : longest))

export const textLength: Measure<{ readonly sha256: string; readonly vision: VisionRules }, TextLength, TokenizerFile> =
  {
    name: "tokens",
    version: 1,
    async open({ vision }, storages, tokenizer) {
      const count = await openTokenizer(storages, tokenizer)
      return ({ draft }) => longestText(draft, (one) => countedLength(one, vision, count))
    },
  }

/** Text takes long to count, and does not depend on the limits on pixels. */
export const countText = (tokenizer: TokenizerFile, { model, loader }: VisionRules): Measuring =>
  measuring(textLength, {
    settings: { sha256: tokenizer.sha256, vision: { model, loader } },
    places: tokenizer,
    column: COUNTED_TEXT,
    reads: "text",
    isDear: true,
  })

const UNKNOWN_EXTENT: Extent = { width: null, height: null, frame_count: null, fps: null }

/** The tokens of a row's media, or of only its first `items`. */
export function visionTokensIn({ draft, media }: OpenedRow, vision: VisionRules | undefined, items?: number): number {
  if (draft.media.length === 0) return 0
  if (draft.kind === "pair")
    return Math.max(
      ...conversationsIn(draft).map((side) => visionTokensIn({ draft: side, media: keptMedia(media, side) }, vision)),
    )
  const shown = { mediaRoles: expandRoles(findRoles(draft)).slice(0, items), frameRate: frameRateOf(draft.media) }
  return visionTokensOf(shown, (index) => media.factsOf(index) ?? { ...UNKNOWN_EXTENT, ...draft.media[index] }, vision)
}

/** Counted if the export has a tokenizer, and else estimated. */
export const textLengthIn = (row: MeasuredRow): TextLength =>
  row.get(COUNTED_TEXT) ?? longestText(row.draft, roughLength)

/** The first two make the row's length. The others are what a trainer gets, which with `--per-step` is more. */
export type Length = readonly [
  text: number,
  vision: number,
  loss: number,
  otherText: number,
  toolLists: number,
  trainedVision: number,
]

export const LENGTH = tupleColumn<Length>("length", 6)

export const length: Measure<{ readonly vision: VisionRules; readonly perStep: boolean }, Length> = {
  name: "length",
  version: 1,
  open:
    ({ vision, perStep }) =>
    (row) => {
      const text = textLengthIn(row)
      const all = visionTokensIn(row, vision)
      const visionOf = (items?: number): number => (items === undefined ? all : visionTokensIn(row, vision, items))
      const parts = tokenPartsOf(text, { kind: row.draft.kind, perStep }, visionOf)
      return [text[0], all, parts.loss, parts.otherText, parts.toolLists, parts.vision]
    },
}

export const measureLength = (vision: VisionRules, perStep: boolean): Measuring =>
  measuring(length, {
    settings: { vision, perStep },
    column: LENGTH,
    reads: "sizes",
    wants: { columns: [COUNTED_TEXT] },
  })
