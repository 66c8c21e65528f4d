import type { Scene } from "@trajmill/model/geometry/marks"
import { type SideStarts, sideStartsOf } from "@trajmill/model/pairs"
import type { Message, Part } from "@trajmill/model/trajectory"
import { callsOf } from "@trajmill/model/views"
import { OriginalRow, type Proofs } from "@trajmill/pipeline/geometry/original"
import type { RowContent } from "../data/dataset.ts"

const blankPart = (part: Part): Part =>
  part.type === "tool_call" ? { ...part, arguments: "{}", media: null } : { type: "text", text: "" }

/** It shows no image and names none, but its parts and calls keep their numbers. */
const blankMessage = (message: Message): Message => ({ ...message, parts: message.parts.map(blankPart) })

/** A pair lists its chosen side before its rejected side, whose calls cannot mean an image of the chosen side. */
class OriginalPair extends OriginalRow {
  private readonly withoutChosen: OriginalRow
  private readonly firstRejectedCall: number

  constructor(content: RowContent, { chosen, rejected }: SideStarts, proofs?: Proofs) {
    super(content, proofs)
    const messages = content.messages.map((one, at) => (at >= chosen && at < rejected ? blankMessage(one) : one))
    this.withoutChosen = new OriginalRow({ ...content, messages }, proofs)
    this.firstRejectedCall = callsOf(content.messages.slice(0, rejected)).length
  }

  override get scenes(): ReadonlyArray<Scene> {
    return super.scenes.slice(0, this.firstRejectedCall).concat(this.withoutChosen.scenes.slice(this.firstRejectedCall))
  }
}

/** Tells each call's image and convention. */
export function originalOf(content: RowContent, proofs?: Proofs): OriginalRow {
  const starts = sideStartsOf(content)
  return starts ? new OriginalPair(content, starts, proofs) : new OriginalRow(content, proofs)
}
