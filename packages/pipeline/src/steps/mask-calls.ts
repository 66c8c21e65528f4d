import type { PlainMessage } from "@trajmill/model/plain"
import { exchangesOf, textIn } from "@trajmill/model/plain-calls"
import * as Schema from "effect/Schema"
import { Pattern, regexOf, withinPatternTime } from "../values/patterns.ts"
import { defineStep } from "./step.ts"

/** The turns with a call that got such a result. A line break after an image does not hide how the text starts. */
export const turnsAnswered = (messages: ReadonlyArray<PlainMessage>, pattern: string): PlainMessage[] =>
  exchangesOf(messages).flatMap(({ turn, result }) => {
    const texts = result ? [textIn(result), textIn(result).trim()] : []
    return texts.some((text) => text.search(regexOf(pattern)) !== -1) ? [turn] : []
  })

export const maskCalls = defineStep({
  name: "mask-calls",
  version: 1,
  help: "take a turn out of the loss if one of its calls got such a result",
  options: Schema.Struct({ result: Pattern }),
  transform(row, { result }) {
    if (!row.messages.some(({ role }) => role === "tool")) return row
    for (const turn of withinPatternTime(result, () => turnsAnswered(row.messages, result))) turn.loss = false
    return row
  },
})
