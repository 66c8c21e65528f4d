import { Excerpt } from "@trajmill/dialects/conversation/excerpt"
import { trainedReplies } from "@trajmill/dialects/conversation/replies"
import { hasWeights } from "@trajmill/dialects/conversation/turn-keys"
import type { DraftMedia } from "@trajmill/dialects/dialect"
import type { NamedDraft } from "@trajmill/dialects/plain/print"
import type { Message, Part } from "@trajmill/model/trajectory"
import * as Schema from "effect/Schema"
import { Count } from "../values/values.ts"
import { defineReshaping, type Fate } from "./reshaping.ts"

const IN_PLACE_OF_AN_IMAGE: Part = { type: "text", text: "[earlier image omitted]" }

/** A turn's own share of the loss would outweigh its mask. */
const outOfLoss = (message: Message): Message =>
  message.role === "assistant"
    ? { ...message, loss: false, spelling: hasWeights([message]) ? null : message.spelling }
    : message

/** The row up to the message at `last`, which alone is trained on. */
function upTo(row: NamedDraft, last: number, keptImages: number): NamedDraft {
  const images = row.messages.slice(0, last + 1).flatMap(({ parts }) => parts.filter(({ type }) => type === "image"))
  const omitted = new Set(images.slice(0, Math.max(0, images.length - keptImages)))
  const edit = (given: Message, at: number): Message => {
    const message = at < last ? outOfLoss(given) : given
    return { ...message, parts: message.parts.map((part) => (omitted.has(part) ? IN_PLACE_OF_AN_IMAGE : part)) }
  }
  return new Excerpt<DraftMedia>().add(row, 0, last + 1, edit).inPlaceOf(row)
}

function fateOf(row: NamedDraft, keptImages: number): Fate {
  if (row.kind !== "trajectory") return undefined
  const replies = trainedReplies(row.messages, ({ loss }) => loss === false)
  if (replies.length === 0) return { leftOutAs: "all-masked" }
  return { splitsInto: replies.map(({ at }) => upTo(row, at, keptImages)) }
}

export const perTurn = defineReshaping({
  name: "per-turn",
  version: 1,
  help: "make a row for each assistant turn that is trained on, with the turns before it out of the loss",
  makesRows: true,
  options: Schema.Union(Schema.Struct({ "keep-images": Schema.optional(Count) }), Schema.Null, Schema.Literal(true)),
  reshape(members, options) {
    const keptImages = typeof options === "object" ? options?.["keep-images"] : undefined
    return members.map(({ draft }) => fateOf(draft, keptImages ?? Number.POSITIVE_INFINITY))
  },
})
