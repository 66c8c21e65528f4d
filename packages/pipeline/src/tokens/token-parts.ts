import type { RowLength, TurnLength } from "@trajmill/dialects/trainer/length"
import { sumOf } from "@trajmill/engine/collections"
import { partMask, partMasksOf } from "@trajmill/model/masks"
import type { Message, Trajectory } from "@trajmill/model/trajectory"
import { countText, estimateTokens, estimateTools } from "./estimate-tokens.ts"

/** An assistant's turn that is not masked: its tokens in the loss, the row's text up to its end, and the media before that. */
type Turn = readonly [loss: number, textSoFar: number, itemsSoFar: number]

/** A row's text in tokens. */
export type TextLength = readonly [all: number, toolList: number, trained: ReadonlyArray<Turn>]

export const TOKEN_PARTS = ["loss", "otherText", "toolLists", "vision"] as const
export type TokenParts = Record<(typeof TOKEN_PARTS)[number], number>

type Measurable = Pick<Trajectory, "tools" | "messages" | "spelling"> & { readonly media: ReadonlyArray<unknown> }

/** The first of a turn's calls decides for all of them, as it does in the one trainer that can mask a call. */
function unmaskedParts({ parts }: Message, isMasked: (place: number) => boolean) {
  const firstCall = parts.findIndex(({ type }) => type === "tool_call")
  return parts.filter(({ type }, place) => !isMasked(type === "tool_call" ? firstCall : place))
}

/** With a fixed amount for what a template adds, which suits an estimate. */
export function roughLength(row: Measurable, count: (text: string) => number = estimateTokens): RowLength {
  const masks = partMasksOf(row)
  const tokensOf = (message: Message): number => countText({ tools: null, messages: [message] }, count)
  const turns = row.messages.map((message, at): TurnLength => {
    const tokens = tokensOf(message)
    if (message.role !== "assistant") return { tokens }
    if (message.loss === false) return { tokens, loss: null }
    const parts = masks.size > 0 ? unmaskedParts(message, (place) => masks.has(partMask(at, place))) : message.parts
    return { tokens, loss: parts.length < message.parts.length ? tokensOf({ ...message, parts }) : tokens }
  })
  return {
    toolList: countText({ tools: row.tools, messages: [] }, count === estimateTokens ? estimateTools : count),
    turns,
  }
}

/** For each of the assistant's turns, how many of the row's media items come before its end. */
function mediaUpToReplies({ messages, media }: Measurable): number[] {
  const counts: number[] = []
  let settled = 0
  for (const { role, parts } of messages) {
    for (const part of parts) {
      if (!("media" in part) || part.media === null) continue
      counts.fill(part.media, settled)
      settled = counts.length
    }
    if (role === "assistant") counts.push(media.length)
  }
  return counts
}

export function textLengthOf(row: Measurable, { toolList, turns }: RowLength): TextLength {
  const mediaCounts = mediaUpToReplies(row).values()
  const trained: Turn[] = []
  let text = toolList
  for (const { tokens, loss } of turns) {
    text += tokens
    if (loss === undefined) continue
    const items = mediaCounts.next().value as number
    if (loss !== null) trained.push([loss, text, items])
  }
  return [text, toolList, trained]
}

/** What a trainer gets of a row. `visionOf` counts the row's first media items, or all of them. */
export function tokenPartsOf(
  [text, toolLists, trained]: TextLength,
  { kind, perStep }: { kind: Trajectory["kind"]; perStep: boolean },
  visionOf: (items?: number) => number,
): TokenParts {
  if (kind === "task") return { loss: 0, otherText: text - toolLists, toolLists, vision: visionOf() }
  const loss = sumOf(trained, ([tokens]) => tokens)
  if (!perStep || kind === "pair") return { loss, otherText: text - toolLists - loss, toolLists, vision: visionOf() }
  // Each step's record repeats all that came before it.
  return {
    loss,
    otherText: sumOf(trained, ([, end]) => end - toolLists) - loss,
    toolLists: toolLists * trained.length,
    vision: sumOf(trained, ([, , items]) => visionOf(items)),
  }
}
