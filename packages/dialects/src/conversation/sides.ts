import { partMask, partMasksOf } from "@trajmill/model/masks"
import { type PairSide, pairEntry, type SideStarts, sideStartsOf } from "@trajmill/model/pairs"
import type { Kind, MediaReference, Message, Part } from "@trajmill/model/trajectory"
import { Excerpt, itemsShownBy, type Said } from "./excerpt.ts"

// Takes a pair apart, and puts one together.

interface Row<Item extends MediaReference = MediaReference> extends Said<Item> {
  readonly kind: Kind
  readonly tools: string | null
}

const masked = (message: Message): Message => (message.role === "assistant" ? { ...message, loss: false } : message)

/** One side of a pair as a trajectory. The turns that it shares with the other say nothing of the choice, and are masked. */
export function sideOf<R extends Row>(pair: R, side: PairSide): R {
  const { chosen, rejected } = sideStartsOf(pair) as SideStarts
  const excerpt = new Excerpt().add(pair, 0, chosen, masked)
  if (side === "chosen") excerpt.add(pair, chosen, rejected)
  else excerpt.add(pair, rejected, pair.messages.length)
  return excerpt.inPlaceOf({ ...pair, kind: "trajectory" })
}

/** The conversations that a model gets of a row: a pair's two sides, or else the row itself. */
export const conversationsIn = <R extends Row>(row: R): R[] =>
  row.kind === "pair" ? [sideOf(row, "chosen"), sideOf(row, "rejected")] : [row]

/** Why two conversations make no pair. */
export type Mismatch = "other-prompt" | "other-tools" | "same-reply"

/** Without what the model is never shown, such as a call's id, in which any two rollouts differ. */
function describe<Item extends MediaReference>(row: Said<Item>, at: number, identify: Identify<Item>): string {
  const message = row.messages[at]
  if (!message) return ""
  const masks = partMasksOf(row)
  const describePart = (part: Part, place: number): unknown[] => [
    part.type,
    "text" in part ? part.text : part.type === "tool_call" ? [part.name, part.arguments] : "",
    itemsShownBy(part, row.media).map((index) => identify(row.media[index] as Item, index)),
    masks.has(partMask(at, place)),
  ]
  return JSON.stringify([message.role, message.parts.map(describePart)])
}

/** Gives the same for two media items with the same content. */
type Identify<Item> = (item: Item, index: number) => unknown

const withoutSpacing = (tools: string | null): string => JSON.stringify(JSON.parse(tools ?? "[]"))

/** The pair has the chosen row's labels. Its sides start at the assistant's last turn before the two part ways. */
export function joinSides<Item extends MediaReference, R extends Row<Item>>(
  chosen: R & Row<Item>,
  rejected: Row<Item>,
  identify: Identify<Item>,
): R | Mismatch {
  if (chosen.tools !== rejected.tools && withoutSpacing(chosen.tools) !== withoutSpacing(rejected.tools))
    return "other-tools"
  const longest = Math.max(chosen.messages.length, rejected.messages.length)
  let fork = 0
  while (fork < longest && describe(chosen, fork, identify) === describe(rejected, fork, identify)) fork++
  if (fork === longest) return "same-reply"

  const roleAt = (at: number, role: Message["role"]): boolean[] =>
    [chosen, rejected].map(({ messages }) => messages[at]?.role === role)
  if (roleAt(fork, "user").some(Boolean)) return "other-prompt"
  let shared = fork
  while (shared > 0 && !roleAt(shared, "assistant").every(Boolean)) shared--
  // Trainers join an assistant's turns that follow each other, so the sides take such a run whole.
  while (shared > 0 && chosen.messages[shared - 1]?.role === "assistant") shared--
  if (shared === 0) return "other-prompt"

  const starts = { chosen: shared, rejected: chosen.messages.length }
  return new Excerpt<Item>()
    .add(chosen, 0, chosen.messages.length)
    .add(rejected, shared, rejected.messages.length)
    .inPlaceOf({ ...chosen, kind: "pair" }, pairEntry(starts))
}
