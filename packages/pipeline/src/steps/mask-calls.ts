import type { PlainMessage } from "@trajmill/model/plain"
import { exchangesOf, textIn } from "@trajmill/model/plain-calls"
import * as Schema from "effect/Schema"
import { Pattern, regexOf } from "../values/patterns.ts"
import { defineStep } from "./step.ts"

/** The turns with a call that got such a result. A line break after an image does not hide how the text starts. */
export function turnsAnswered(messages: ReadonlyArray<PlainMessage>, pattern: string): PlainMessage[] {
  const regex = regexOf(pattern)
  const turns: PlainMessage[] = []
  for (const { turn, result } of exchangesOf(messages)) {
    if (!result) continue
    const text = textIn(result)
    const trimmed = text.trim()
    if (text.search(regex) !== -1 || (trimmed.length < text.length && trimmed.search(regex) !== -1)) turns.push(turn)
  }
  return turns
}

export const maskCalls = defineStep({
  name: "mask-calls",
  version: 1,
  help: "take a turn out of the loss if one of its calls got such a result",
  options: Schema.Struct({ result: Pattern }),
  patternOf: ({ result }) => result,
  transform(row, { result }) {
    for (const turn of turnsAnswered(row.messages, result)) turn.loss = false
    return row
  },
})
