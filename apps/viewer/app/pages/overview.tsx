import { narrowed } from "../../src/filter.ts"
import { Overview } from "../../src/plots/overview.tsx"
import type { Bar } from "../../src/stats/sections.ts"
import { hrefOf, useLocation } from "../location.ts"
import { FilterChips } from "../parts/filters.tsx"
import { Answer, Notice } from "../parts/states.tsx"
import { useApi, useStatus } from "../requests.ts"

export function OverviewPage() {
  const { filter } = useLocation()
  const status = useStatus().data
  const stats = useApi("stats", filter)

  function linkOf({ rows, findings, tone }: Bar) {
    if (!findings) return rows && hrefOf("/rows", narrowed(filter, rows))
    return hrefOf("/findings", [...filter, ["severity", tone === "error" ? null : "warning"], ["code", findings]])
  }

  return (
    <div className="stack">
      <FilterChips searched={stats.data?.searched} />
      {status && !status.mediaRead && !status.work && (
        <Notice code="--read-media">
          Media is read only as you look at it. Start with this flag to get its sizes, duplicates and findings here.
        </Notice>
      )}
      <Answer of={stats}>{(answer) => <Overview stats={answer.stats} filter={filter} hrefOf={linkOf} />}</Answer>
    </div>
  )
}
