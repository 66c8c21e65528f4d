import { nodeOf } from "@trajmill/dialects/plain/source-text"
import { groupBy } from "@trajmill/engine/collections"
import type { PlainImage, PlainMessage } from "@trajmill/model/plain"
import { type Exchange, exchangesOf, imagesOf, textIn } from "@trajmill/model/plain-calls"
import * as Schema from "effect/Schema"
import { parseCount, written } from "../values/values.ts"
import { defineStep } from "./step.ts"

/** The most times that one call got one result, in turns that follow each other. Another result makes it a retry. */
export function longestLoop(messages: ReadonlyArray<PlainMessage>, identify: (image: PlainImage) => unknown): number {
  const keyOf = ({ call, result }: Exchange) =>
    JSON.stringify([
      call.name,
      nodeOf(JSON.stringify(call.arguments), "doubles").key,
      result && textIn(result),
      result && imagesOf(result).map(identify),
    ])
  const byTurn = groupBy(exchangesOf(messages), ({ turn }) => turn)
  let streaks = new Map<string, number>()
  let longest = 0
  for (const message of messages) {
    if (message.role !== "user" && !byTurn.has(message)) continue
    const alike = [...groupBy(byTurn.get(message) ?? [], keyOf)]
    streaks = new Map(alike.map(([key, { length }]) => [key, length + (streaks.get(key) ?? 0)]))
    for (const streak of streaks.values()) longest = Math.max(longest, streak)
  }
  return longest
}

const Repeats = written("a whole number from 2", (text) =>
  (parseCount(text) ?? 0) >= 2 ? parseCount(text) : undefined,
)

export const dropLoops = defineStep({
  name: "drop-loops",
  version: 1,
  help: "leave out a row in which the same call gets the same result several times in succession",
  options: Schema.Struct({ repeats: Repeats }),
  explain: (_, { repeats }) => `the same call gets the same result at least ${repeats} times in succession`,
  transform: (row, { repeats }, { factsOf }) =>
    longestLoop(row.messages, (image) => factsOf(image)?.sha256 ?? image.path ?? image.ref) >= repeats ? "loop" : row,
})
