import type { PlainMessage, PlainRow } from "@trajmill/model/plain"
import { copyMessage } from "./copies.ts"

// A built-in step takes each side of a pair for a trajectory.

/** A pair's shared messages, and then those of its sides. */
export const everyMessageOf = ({ messages, chosen, rejected }: PlainRow): PlainMessage[] =>
  chosen && rejected ? [...messages, ...chosen, ...rejected] : messages

export function splitPlainPair({ chosen = [], rejected = [], ...row }: PlainRow): [PlainRow, PlainRow] {
  const withMessages = (messages: PlainMessage[]): PlainRow => ({ ...row, kind: "trajectory", messages })
  return [withMessages([...row.messages, ...chosen]), withMessages([...row.messages.map(copyMessage), ...rejected])]
}

const isAssistant = ({ role }: PlainMessage): boolean => role === "assistant"

/** A step that makes images makes the same of both copies of the prompt, so their bytes need no comparing. */
const printed = (messages: ReadonlyArray<PlainMessage>): string => JSON.stringify(messages.map(copyMessage))

/** What a step has made of a pair's sides, as one row again. Otherwise the reason for leaving it out. */
export function joinPlainPair(pair: PlainRow, chosen: PlainRow, rejected: PlainRow): PlainRow | string {
  // A task has no ending, so both sides have become the same one.
  if (chosen.kind !== "trajectory") return chosen
  const sharedReplies = pair.messages.filter(isAssistant).length
  const startIn = ({ messages }: PlainRow): number =>
    messages.indexOf(messages.filter(isAssistant)[sharedReplies] as PlainMessage)
  const start = startIn(chosen)
  const shared = chosen.messages.slice(0, start)
  if (start === -1 || start !== startIn(rejected) || printed(shared) !== printed(rejected.messages.slice(0, start)))
    return "other-prompt"
  const sides = { chosen: chosen.messages.slice(start), rejected: rejected.messages.slice(start) }
  const hasMedia = sides.chosen.some(({ content }) => content.some((part) => "bytes" in part))
  if (!hasMedia && printed(sides.chosen) === printed(sides.rejected)) return "same-reply"
  // Each side must find the tools that it calls, in an order that does not tell which was chosen.
  const others = rejected.tools.filter(({ name }) => !chosen.tools.some((tool) => tool.name === name))
  const placeOf = (name: string): number => pair.tools.findIndex((tool) => tool.name === name)
  const tools =
    others.length === 0 ? chosen.tools : [...chosen.tools, ...others].sort((a, b) => placeOf(a.name) - placeOf(b.name))
  return { ...chosen, kind: "pair", tools, messages: shared, ...sides }
}
