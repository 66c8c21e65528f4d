import type { LossRule } from "@trajmill/dialects/exporter"
import { sumOf } from "@trajmill/engine/collections"
import { partMask, partMasksOf } from "@trajmill/model/masks"
import type { Message, Trajectory } from "@trajmill/model/trajectory"
import * as Schema from "effect/Schema"
import { countText } from "./estimate-tokens.ts"

const Count = Schema.Number

/** An assistant's turn: its tokens, those that no mask covers, the row's text up to its end, and the media before that. */
const Turn = Schema.Tuple(Count, Schema.NullOr(Count), Count, Count)

/** A row's text in tokens: all of it, its tool list, and its turns. It holds for every target, so each can reuse it. */
export const TextLength = Schema.Tuple(Count, Count, Schema.Array(Turn))
export type TextLength = typeof TextLength.Type

export const TOKEN_PARTS = ["loss", "otherText", "toolLists", "vision"] as const
export type TokenParts = Record<(typeof TOKEN_PARTS)[number], number>

type Measurable = Pick<Trajectory, "tools" | "messages" | "spelling"> & { readonly media: ReadonlyArray<unknown> }

/** The first of a turn's calls decides for all of them, as it does in the one trainer that can mask a call. */
function unmaskedParts({ parts }: Message, isMasked: (place: number) => boolean) {
  const firstCall = parts.findIndex(({ type }) => type === "tool_call")
  return parts.filter(({ type }, place) => !isMasked(type === "tool_call" ? firstCall : place))
}

export function measureText(row: Measurable, count: (text: string) => number): TextLength {
  const masks = partMasksOf(row)
  const tokensOf = (message: Message) => countText({ tools: null, messages: [message] }, count)
  const tools = countText({ tools: row.tools, messages: [] }, count)
  const turns: [number, number | null, number, number][] = []
  let [text, waiting] = [tools, 0]
  for (const [at, message] of row.messages.entries()) {
    const tokens = tokensOf(message)
    text += tokens
    for (const part of message.parts) {
      if (!("media" in part) || part.media === null) continue
      for (const turn of turns.slice(waiting)) turn[3] = part.media
      waiting = turns.length
    }
    if (message.role !== "assistant") continue
    const parts = masks.size > 0 ? unmaskedParts(message, (place) => masks.has(partMask(at, place))) : message.parts
    const unmasked = parts.length < message.parts.length ? tokensOf({ ...message, parts }) : tokens
    turns.push([tokens, message.loss === false ? null : unmasked, text, row.media.length])
  }
  return [text, tools, turns]
}

/** What a trainer gets of a row. `visionOf` counts the row's first media items, or all of them. */
export function tokenPartsOf(
  [text, toolLists, turns]: TextLength,
  { kind, rule, perStep }: { kind: Trajectory["kind"]; rule: LossRule; perStep: boolean },
  visionOf: (items?: number) => number,
): TokenParts {
  if (kind === "task") return { loss: 0, otherText: text - toolLists, toolLists, vision: visionOf() }
  if (rule === "everything") return { loss: text, otherText: 0, toolLists: 0, vision: visionOf() }
  const trained = rule === "assistant" ? turns : turns.filter(([, unmasked]) => unmasked !== null)
  const loss = sumOf(trained, ([tokens, unmasked]) => (rule === "unmasked parts" ? (unmasked as number) : tokens))
  if (!perStep) return { loss, otherText: text - toolLists - loss, toolLists, vision: visionOf() }
  // Each step's record repeats all that came before it.
  return {
    loss,
    otherText: sumOf(trained, ([, , end]) => end - toolLists) - loss,
    toolLists: toolLists * trained.length,
    vision: sumOf(trained, ([, , , items]) => visionOf(items)),
  }
}
