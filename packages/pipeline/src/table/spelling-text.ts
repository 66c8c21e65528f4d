import type { SpelledTurn } from "@trajmill/model/trajectory"

type Spelling = ReadonlyArray<SpelledTurn>

// A source spells all its turns in a few ways, and comparing with those is much faster than printing.
const REMEMBERED = 8
const recent: { readonly spelling: Spelling; readonly text: string }[] = []

function isSameTurn(one: SpelledTurn, other: SpelledTurn): boolean {
  if (one.role !== other.role || one.extra !== other.extra || one.gaps.length !== other.gaps.length) return false
  for (let at = 0; at < one.gaps.length; at++) if (one.gaps[at] !== other.gaps[at]) return false
  return true
}

function isSame(one: Spelling, other: Spelling): boolean {
  if (one === other) return true
  if (one.length !== other.length) return false
  for (let at = 0; at < one.length; at++)
    if (!isSameTurn(one[at] as SpelledTurn, other[at] as SpelledTurn)) return false
  return true
}

/** A message's spelling as JSON, with its keys in one order. */
export function printSpelling(spelling: Spelling): string {
  for (const known of recent) if (isSame(known.spelling, spelling)) return known.text
  const text = JSON.stringify(spelling.map(({ role, gaps, extra }) => ({ role, gaps, extra })))
  if (recent.unshift({ spelling, text }) > REMEMBERED) recent.pop()
  return text
}
