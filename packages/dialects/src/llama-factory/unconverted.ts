import type { Trajectory } from "@trajmill/model/trajectory"
import type { Harm } from "../exporter.ts"
import { asWritten, harms, layoutHarms } from "../trainer/as-written.ts"
import { MEDIA_TAGS } from "../trainer/reserved.ts"
import { reservedHarms } from "../trainer/reserved-harms.ts"
import { SLOTS } from "./slots.ts"

export function unconverted(row: Trajectory): Harm[] {
  const layout = layoutHarms(row)
  if (layout.length > 0) return layout
  const { turns, typed, hasLiteral } = asWritten(row)
  const literal = MEDIA_TAGS.find(hasLiteral)
  const ownTurns = turns.filter(({ kind }) => kind !== "system")
  const alternates =
    ownTurns.length % 2 === 0 &&
    ownTurns.every(({ kind }, at) => (kind === "assistant" || kind === "call") === (at % 2 === 1))
  const hasProseAndCalls = row.messages.some(
    ({ parts }) => parts.some(({ type }) => type === "tool_call") && parts.some((part) => "text" in part),
  )
  return harms(
    [literal, "literal-tag", `A literal <${literal}> counts as a media slot, and the mismatch stops the whole job.`],
    [!typed && !alternates, "row-dropped", "The turns do not alternate with the assistant's, so the row is skipped."],
    [
      turns.some(({ kind, content }) => kind === "call" && /<\/tool_call>\s*<tool_call>/.test(content)),
      "calls-reordered",
      "A turn has several <tool_call> blocks, and the first would be trained last.",
    ],
    [
      typed && hasProseAndCalls,
      "reasoning-dropped",
      "The openai formatting discards the text of a turn that has calls.",
    ],
  ).concat(reservedHarms(row, SLOTS))
}
