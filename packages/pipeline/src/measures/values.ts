import { sumOf } from "@trajmill/engine/collections"
import { contentPath } from "@trajmill/io/media/types"
import { turnsOf } from "@trajmill/model/pairs"
import { callsOf, modalityOf } from "@trajmill/model/views"
import type { VisionRules } from "@trajmill/model/vision"
import { answerOf, questionOf, replyOf, transcriptOf } from "../expressions/row-texts.ts"
import { extraOf, type RowValues } from "../expressions/variables.ts"
import type { ItemFacts } from "../table/opened.ts"
import { tokenPartsOf } from "../tokens/token-parts.ts"
import { drawFor } from "./draws.ts"
import { textLengthIn, visionTokensIn } from "./length.ts"
import type { MeasuredRow } from "./measure.ts"

export interface ValueSettings {
  readonly vision?: VisionRules
  readonly mediaPrefix?: string
  readonly seed?: number
}

/** What an expression sees of a row, wherever it stands. */
export function valuesOf(row: MeasuredRow, { vision, mediaPrefix = "", seed = 0 }: ValueSettings): RowValues {
  const { draft } = row
  const { source, domain, kind, licence, messages, media } = draft
  return {
    id: row.id,
    source,
    domain,
    kind,
    licence,
    modality: modalityOf(messages),
    turns: turnsOf(draft),
    calls: callsOf(messages).map(({ name }) => name),
    images: sumOf(media, (item) => Number(item.kind === "image")),
    tokens: () => textLengthIn(row)[0] + visionTokensIn(row, vision),
    lossTokens: () => tokenPartsOf(textLengthIn(row), { kind, perStep: false }, () => 0).loss,
    question: () => questionOf(messages),
    answer: () => answerOf(draft),
    reply: () => replyOf(draft),
    transcript: () => transcriptOf(draft),
    chance: () => drawFor("chance", seed, row.id),
    extra: () => extraOf(draft),
    joined: (table) => row.joined(table),
    imagePaths: () =>
      [...media.keys()]
        .filter((index) => media[index]?.kind === "image")
        .map((index) => mediaPrefix + contentPath(row.media.factsOf(index) as ItemFacts)),
  }
}
