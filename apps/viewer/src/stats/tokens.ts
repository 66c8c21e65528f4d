import * as format from "../format.ts"
import type { Stats } from "../stats.ts"
import type { Plot } from "./sections.ts"

const PARTS = { loss: "loss", otherText: "other text", toolLists: "tool lists", vision: "vision" } as const

export const howCounted = ({ tokens }: Pick<Stats, "tokens">): string =>
  tokens?.estimated === false ? "counted" : "estimated"

/** Each source's tokens, by whether the trainer trains on them. */
export function tokenPlots({ tokens, sources }: Stats): Plot[] {
  if (!tokens) return []
  const bars = sources.flatMap(({ name }) => {
    const own = tokens.parts.filter(({ source }) => source === name)
    const sums = Object.entries(PARTS).map(([part, label]) => ({
      label: `${name}: ${label}`,
      value: own.reduce((sum, domain) => sum + domain[part as keyof typeof PARTS], 0),
    }))
    const total = sums.reduce((sum, { value }) => sum + value, 0)
    return sums.map((bar) => ({ ...bar, shown: format.count(bar.value), note: format.percent(bar.value, total) }))
  })
  return [{ title: "Tokens by part", bars, empty: "No rows." }]
}
