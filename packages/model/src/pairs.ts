import type { Kind, Trajectory } from "./trajectory.ts"

// In memory, a pair's `messages` are those that its sides share, then the chosen ones, then the rejected ones. So all
// that looks for a row's media or text finds both sides. An entry of its `spelling` says where each side starts.

export const PAIR_SIDES = ["chosen", "rejected"] as const
export type PairSide = (typeof PAIR_SIDES)[number]

/** The place of each side's first message, which is the assistant's. */
export type SideStarts = Readonly<Record<PairSide, number>>

const PREFIX = "pair:"

export const pairEntry = ({ chosen, rejected }: SideStarts): string => `${PREFIX}${chosen},${rejected}`

export const isPairEntry = (entry: string): boolean => entry.startsWith(PREFIX)

/** Undefined for a row that is no pair. */
export function sideStartsOf({ spelling }: Pick<Trajectory, "spelling">): SideStarts | undefined {
  const entry = spelling?.find(isPairEntry)
  if (entry === undefined) return undefined
  const [chosen = 0, rejected = 0] = entry.slice(PREFIX.length).split(",").map(Number)
  return { chosen, rejected }
}

/** The number of a row's messages. A pair has as many as its longer side. */
export function turnsOf(row: Pick<Trajectory, "kind" | "messages" | "spelling">): number {
  const starts = row.kind === "pair" ? sideStartsOf(row) : undefined
  const { length } = row.messages
  return starts ? Math.max(starts.rejected, starts.chosen + length - starts.rejected) : length
}

/** Cuts a list that has an item for each of a pair's messages. */
export const cutAtSides = <A>(items: ReadonlyArray<A>, starts: SideStarts): Record<"messages" | PairSide, A[]> => ({
  messages: items.slice(0, starts.chosen),
  chosen: items.slice(starts.chosen, starts.rejected),
  rejected: items.slice(starts.rejected),
})

/** A choice by a row's kind. With it, a new kind is a type error wherever it is not handled. */
export const byKind = <A>(kind: Kind, choices: Readonly<Record<Kind, A>>): A => choices[kind]
