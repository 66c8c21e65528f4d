import { BadRow, counted } from "@trajmill/model/finding"
import type { Part } from "@trajmill/model/trajectory"
import type { OpenMessage, Run } from "./messages.ts"
import { writtenPart } from "./spelling.ts"

export type SlotKind = "image" | "video"

/** A media part that has not been given its item yet. */
export const UNFILLED = -1

export function countTags(text: string, tag: string): number {
  let count = 0
  for (let at = text.indexOf(tag); at !== -1; at = text.indexOf(tag, at + tag.length)) count++
  return count
}

const isInput = ({ role }: OpenMessage) => role === "user" || role === "tool"

function sumOverParts(messages: ReadonlyArray<OpenMessage>, countIn: (part: Part, message: OpenMessage) => number) {
  let sum = 0
  for (const message of messages)
    for (const run of message.runs) for (const part of run.parts) sum += countIn(part, message)
  return sum
}

const TAGS = { image: "<image>", video: "<video>" }

/**
 * Turns the tags that stand for the row's `listed` items into media parts. In user and tool turns a tag is a slot.
 * Elsewhere it is text, unless the count needs every one of them.
 */
export function openSlots(
  messages: ReadonlyArray<OpenMessage>,
  kind: SlotKind,
  listed: number,
  textIfNone: boolean,
): void {
  const tag = TAGS[kind]
  const tagsIn = (inputs: boolean) =>
    sumOverParts(messages, (part, message) =>
      part.type === kind || isInput(message) !== inputs ? 0 : countTags(writtenPart(part), tag),
    )
  const mismatch = (code: "placeholder-count" | "placeholder-ambiguous", found: string) =>
    new BadRow(code, `The row lists ${counted(listed, kind)}, but ${found}.`, `${kind}s`)

  if (sumOverParts(messages, (part) => Number(part.type === kind)) > 0) {
    const unfilled = sumOverParts(messages, (part) => Number(part.type === kind && part.media === UNFILLED))
    if (unfilled !== listed) throw mismatch("placeholder-count", `has ${counted(unfilled, "placeholder part")}`)
    return
  }
  if (textIfNone && listed === 0) return

  const slots = tagsIn(true)
  const elsewhere = slots < listed ? tagsIn(false) : 0
  const found = () => `has ${counted(slots, `${tag} placeholder`)} in its user and tool turns`
  if (slots + elsewhere > listed && slots < listed) {
    throw mismatch(
      "placeholder-ambiguous",
      `${found()} and ${elsewhere} elsewhere, and nothing says which of those are text`,
    )
  }
  if (slots + elsewhere !== listed) throw mismatch("placeholder-count", found())
  if (listed === 0) return
  for (const message of messages)
    if (elsewhere > 0 || isInput(message)) for (const run of message.runs) splitAtTags(run, kind)
}

function splitAtTags(run: Run, kind: SlotKind) {
  const tag = TAGS[kind]
  if (!run.parts.some((part) => writtenPart(part).includes(tag))) return
  const parts: Part[] = []
  const gaps = run.gaps.slice(0, 1)
  for (const [index, part] of run.parts.entries()) {
    const pieces = piecesOf(part, kind)
    for (const [at, piece] of pieces.entries()) {
      parts.push(piece)
      gaps.push(at === pieces.length - 1 ? (run.gaps[index + 1] as string) : "")
    }
  }
  run.parts = parts
  run.gaps = gaps
}

function piecesOf(part: Part, kind: SlotKind): Part[] {
  const tag = TAGS[kind]
  if (part.type === "tool_call" && part.arguments.includes(tag)) {
    if (kind === "image") return [{ ...part, media: UNFILLED }]
    throw new BadRow("placeholder-ambiguous", "A video's placeholder is inside the arguments of a call.", "videos")
  }
  if (!("text" in part) || !part.text.includes(tag)) return [part]
  const pieces: Part[] = []
  for (const [index, text] of part.text.split(tag).entries()) {
    if (index > 0) pieces.push({ type: kind, media: UNFILLED })
    // Empty reasoning stays, to show that the media lies within the reasoning.
    if (text !== "" || part.type === "reasoning") pieces.push({ type: part.type, text })
  }
  return pieces
}
