import type { Trajectory } from "@trajmill/model/trajectory"
import { callsOf } from "@trajmill/model/views"
import type { Harm } from "../exporter.ts"
import { asWritten, harms, layoutHarms } from "../trainer/as-written.ts"
import { reservedHarms } from "../trainer/reserved-harms.ts"
import { SLOTS } from "./slots.ts"

const parses = (text: string) => {
  try {
    JSON.parse(text)
    return true
  } catch {
    return false
  }
}

export function unconverted(row: Trajectory): Harm[] {
  const layout = layoutHarms(row)
  if (layout.length > 0) return layout
  const { turns, hasLiteral, hasVideo } = asWritten(row)
  const follows = (kind: string, next: string, test = (_: string) => true) =>
    turns.some((turn, at) => turn.kind === kind && turns[at + 1]?.kind === next && test(turn.content))
  const hasImage = row.media.some(({ kind }) => kind === "image")
  return harms(
    [
      (hasImage && hasLiteral("image")) || (hasVideo && hasLiteral("video")),
      "literal-tag",
      "A literal tag counts as a media slot, and takes the item of any slot after it.",
    ],
    [
      turns.some(({ kind, content }) => kind === "call" && !(content.trimStart()[0] === "{" && parses(content))),
      "row-replaced",
      "A call's turn is not one bare JSON object, so encoding fails and a random row takes this one's place.",
    ],
    [
      callsOf(row.messages).some((call) => call.arguments[0] === '"' && !parses(JSON.parse(call.arguments))),
      "row-replaced",
      "A call's arguments are a string that is not JSON, so encoding fails and a random row takes this one's place.",
    ],
    [
      follows("tool", "user"),
      "row-replaced",
      "A user turn follows a tool result, so encoding fails and a random row takes this one's place.",
    ],
    [
      follows("assistant", "call", (content) => /\S/.test(content.at(-1) ?? " ")),
      "call-glued",
      "A call is joined to the text before it with no line break, which is not how chat templates write it.",
    ],
  ).concat(reservedHarms(row, SLOTS))
}
