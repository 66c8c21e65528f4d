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

function partsOf(messages: ReadonlyArray<OpenMessage>): Part[] {
  const parts: Part[] = []
  for (const { runs } of messages) for (const run of runs) for (const part of run.parts) parts.push(part)
  return parts
}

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
  const tag = `<${kind}>`
  const tagsIn = (some: ReadonlyArray<OpenMessage>) =>
    partsOf(some).reduce((sum, part) => sum + (part.type === kind ? 0 : countTags(writtenPart(part), tag)), 0)
  const mismatch = (code: "placeholder-count" | "placeholder-ambiguous", found: string) =>
    new BadRow(code, `The row lists ${counted(listed, kind)}, but ${found}.`, `${kind}s`)

  const typed = partsOf(messages).filter((part) => part.type === kind)
  if (typed.length > 0) {
    const unfilled = typed.filter((part) => "media" in part && part.media === UNFILLED).length
    if (unfilled !== listed) throw mismatch("placeholder-count", `has ${counted(unfilled, "placeholder part")}`)
    return
  }
  if (textIfNone && listed === 0) return

  const inputs = messages.filter(isInput)
  const slots = tagsIn(inputs)
  const elsewhere = slots < listed ? tagsIn(messages.filter((message) => !isInput(message))) : 0
  const found = `has ${counted(slots, `${tag} placeholder`)} in its user and tool turns`
  if (slots + elsewhere > listed && slots < listed) {
    throw mismatch(
      "placeholder-ambiguous",
      `${found} and ${elsewhere} elsewhere, and nothing says which of those are text`,
    )
  }
  if (slots + elsewhere !== listed) throw mismatch("placeholder-count", found)
  for (const { runs } of elsewhere > 0 ? messages : inputs) for (const run of runs) splitAtTags(run, kind)
}

function splitAtTags(run: Run, kind: SlotKind) {
  const tag = `<${kind}>`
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
  const tag = `<${kind}>`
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
