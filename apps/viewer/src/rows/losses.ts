import { lossesOf } from "@trajmill/dialects/trainer/dialogue"
import { partMask, partMasksOf } from "@trajmill/model/masks"
import { sideStartsOf } from "@trajmill/model/pairs"
import type { ShownRow } from "../api.ts"
import type { RowContent } from "../data/dataset.ts"

export function weightsOf(row: Pick<RowContent, "messages" | "spelling">): ShownRow["weights"] {
  const masks = partMasksOf(row)
  // The turns that a pair's sides share are not trained on.
  const firstTrained = sideStartsOf(row)?.chosen ?? 0
  return row.messages.map((message, at) => {
    const losses = lossesOf(
      message,
      (place) => at < firstTrained || message.loss === false || masks.has(partMask(at, place)),
    )
    return message.parts.map((part) => {
      const loss = message.role === "assistant" ? losses.get(part) : undefined
      return !loss ? null : loss.masked ? 0 : (loss.weight ?? 1)
    })
  })
}
