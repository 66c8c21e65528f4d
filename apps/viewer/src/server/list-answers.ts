import type { RowSummary } from "@trajmill/store/summary"
import type { RecordFiles } from "../data/readers.ts"
import { conditionsOf } from "../filter.ts"
import { Refusal } from "../refusal.ts"
import { itemTestsOf } from "../rows/matching.ts"
import { sourceRowOf } from "../rows/source-row.ts"
import { findingCounts, statsOf } from "../stats/measure.ts"
import type { Stats } from "../stats.ts"
import { type Lister, pageOf } from "./lister.ts"
import type { Routes } from "./routes.ts"

/** Answers the questions about many rows. */
export function listAnswers(lister: Lister, records: RecordFiles) {
  const { dataset, marks } = lister
  let wholeStats: Stats | undefined

  /** Each shared item of these rows that the filter means, with its first use. The most used come first. */
  function sharedIn(rows: ReadonlyArray<RowSummary>, query: URLSearchParams) {
    const tests = itemTestsOf(dataset, query)
    const isAcrossSources = query.has("sharing") && query.getAll("sharing").every((value) => value === "sources")
    const isMeant = (item: number): boolean =>
      tests.every(({ passes }) => passes(item)) && (!isAcrossSources || dataset.sharing.sourcesUsing(item).length > 1)
    const uses = new Map<number, { item: number; id: string; slot: number; rows: number }>()
    for (const { id, items } of rows) {
      for (const [slot, item] of items.entries()) {
        const rows = dataset.sharing.rowsUsing(item)
        if (rows > 1 && !uses.has(item) && isMeant(item)) uses.set(item, { item, id, slot, rows })
      }
    }
    return [...uses.values()].sort((a, b) => b.rows - a.rows)
  }

  return {
    async stats(query) {
      if (conditionsOf(query).length === 0) {
        wholeStats ??= statsOf(dataset)
        return { stats: wholeStats, searched: null }
      }
      const { rows, searched } = await lister.select(query)
      return { stats: statsOf(dataset, rows, dataset.troublesUnder(conditionsOf(query), rows)), searched }
    },
    async rows(query) {
      const { rows, facets, previewOf, searched } = await lister.select(query)
      const { shown, ...paging } = pageOf(rows, query)
      const marked = async (row: RowSummary) => ({
        ...lister.listed(row, await previewOf(row)),
        mark: marks?.of(row.id) ?? null,
        stale: marks?.staleOf(row.id) ?? null,
      })
      const itemCounts = itemTestsOf(dataset, query).map(({ part, passes }) => ({
        part,
        items: new Set(rows.flatMap(({ items }) => items.filter(passes))).size,
      }))
      return { ...paging, rows: await Promise.all(shown.map(marked)), facets: facets(), itemCounts, searched }
    },
    async place(query) {
      const { rows, rankOf, searched } = await lister.select(query)
      const id = query.get("id") ?? ""
      const own = dataset.find(id)?.row
      const ownRank = own ? rankOf(own) : 0
      // A row that the filter leaves out, as a mark may have made it do, still lies between two that pass.
      const at = rows.findLastIndex((row) => rankOf(row) < ownRank) + 1
      const isListed = rows[at]?.id === id
      const [previous = null, next = null] =
        own === undefined ? [] : [rows[at - 1]?.id, rows[at + Number(isListed)]?.id]
      const digest = await marks?.digestOf(id)
      const mark = marks?.of(id) ?? null
      const stale = marks?.staleOf(id) ?? null
      return {
        id,
        mark,
        stale,
        digest,
        position: isListed ? at + 1 : null,
        total: rows.length,
        previous,
        next,
        searched,
      }
    },
    async shared(query) {
      const { rows, searched } = await lister.select(query)
      const { shown, ...paging } = pageOf(sharedIn(rows, query), query)
      const items = shown.map(({ item, ...use }) => ({
        ...use,
        sources: dataset.sharing.sourcesUsing(item),
        isVideo: dataset.mediaRead && dataset.items.sides[item] === 0,
      }))
      return { ...paging, items, searched }
    },
    async findings(query) {
      const severity = query.get("severity") ?? "error"
      const code = query.get("code")
      const { rows, searched } = await lister.select(query)
      const counted = dataset.troublesUnder(conditionsOf(query), rows).findings
      const chosen = new Set(counted.filter((one) => one.severity === severity && (code ?? one.code) === one.code))
      const numbered = [...dataset.findings.entries()].filter(([, finding]) => chosen.has(finding))
      const { shown, ...paging } = pageOf(numbered, query)
      const findings = shown.map(([number, finding]) => ({
        ...finding,
        number,
        kept: finding.severity === "warning" && dataset.find(finding.id ?? "") !== undefined,
      }))
      return { ...paging, findings, codes: findingCounts(counted), searched }
    },
    async "source-row"(query) {
      const finding = dataset.findings[Number(query.get("finding") || Number.NaN)]
      if (!finding) throw new Refusal(404, "There is no such finding.")
      const files = dataset.parts.flatMap((part) => part.sourceFiles)
      return sourceRowOf(finding, files, records)
    },
  } satisfies Partial<Routes>
}
