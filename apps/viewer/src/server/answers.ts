import { EXPORTERS } from "@trajmill/dialects/registry/exporters"
import { sha256 } from "@trajmill/engine/digest"
import { probeMedia } from "@trajmill/io/media/probe"
import { quote } from "@trajmill/model/finding"
import type { RowSummary } from "@trajmill/store/summary"
import { LRUCache } from "lru-cache"
import { type Api, type ListedRow, PAGE_SIZE } from "../api.ts"
import type { Dataset, ReadablePart } from "../data/dataset.ts"
import type { MarkFile } from "../data/mark-file.ts"
import type { RecordFiles } from "../data/readers.ts"
import { conditionsOf } from "../filter.ts"
import { Refusal } from "../refusal.ts"
import { exported } from "../rows/exported.ts"
import { markingsOf } from "../rows/markings.ts"
import { matching } from "../rows/matching.ts"
import type { Search } from "../rows/search.ts"
import { sourceRowOf } from "../rows/source-row.ts"
import { findingCounts, statsOf } from "../stats/measure.ts"
import type { Stats } from "../stats.ts"

const LONGEST_SEARCH = 500
const HELD_MEDIA_BYTES = 128 << 20

function pageOf<A>(all: ReadonlyArray<A>, query: URLSearchParams) {
  const last = Math.ceil(all.length / PAGE_SIZE)
  const page = Math.max(1, Math.min(last, Math.floor(Number(query.get("page"))) || 1))
  return { total: all.length, page, shown: all.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE) }
}

type Routes = { readonly [K in Exclude<keyof Api, "status">]: (query: URLSearchParams) => Promise<Api[K]> }

/** Answers the app's questions about one state of a dataset. */
export function answersOf(dataset: Dataset<ReadablePart>, search: Search, records: RecordFiles, marks?: MarkFile) {
  // A player asks for one video in many ranges.
  const held = new LRUCache<string, Buffer>({ maxSize: HELD_MEDIA_BYTES, sizeCalculation: (bytes) => bytes.length + 1 })
  // Turning pages and stepping from row to row ask for one filter again and again.
  const matches = new LRUCache<string, ReturnType<typeof matching>>({ max: 8 })
  let wholeStats: Stats | undefined

  function rowNamed(query: URLSearchParams) {
    const id = query.get("id") ?? ""
    const found = dataset.find(id)
    if (found) return found
    const error = dataset.findings.find((finding) => finding.id === id)
    throw new Refusal(404, error ? `The row was rejected: ${error.message}` : `No row has the id ${quote(id)}.`)
  }

  /** Media is named by a row and a place in it, never by a path, so only what the dataset names can be had. */
  async function media(query: URLSearchParams): Promise<Buffer> {
    const { row, part, place } = rowNamed(query)
    const slot = Number(query.get("slot") || Number.NaN)
    if (row.items[slot] === undefined) throw new Refusal(404, "The row has no such media item.")
    const key = `${row.items[slot]}`
    const bytes = held.get(key) ?? (await search.giveWayTo(part.reader.bytes(place, slot)))
    held.set(key, bytes)
    return bytes
  }

  async function select(query: URLSearchParams) {
    const wanted = query.get("q")?.trim()
    if (wanted && wanted.length > LONGEST_SEARCH) {
      throw new Refusal(400, `A search can have at most ${LONGEST_SEARCH} characters.`)
    }
    const found = wanted ? await search.find(wanted) : undefined
    const key = JSON.stringify([conditionsOf(query), found?.count, marks?.revision])
    const matched = matches.get(key) ?? matching(dataset, query, marks, found?.has)
    matches.set(key, matched)
    return { found, searched: found?.searched ?? null, ...matched }
  }

  function listed(row: RowSummary, preview = row.preview): ListedRow {
    const { items: _, ...labels } = row
    return { ...labels, preview, warnings: dataset.warningsOf(row).map((warning) => warning.code) }
  }

  const routes: Routes = {
    async stats(query) {
      if (conditionsOf(query).length === 0) {
        wholeStats ??= statsOf(dataset)
        return { stats: wholeStats, searched: null }
      }
      const { rows, searched } = await select(query)
      return { stats: statsOf(dataset, rows), searched }
    },
    async rows(query) {
      const { rows, facets, found, searched } = await select(query)
      const { shown, ...paging } = pageOf(rows, query)
      const previewed = await Promise.all(
        shown.map(async (row) => ({ ...listed(row, await found?.previewOf(row)), mark: marks?.of(row.id) ?? null })),
      )
      return { ...paging, rows: previewed, facets: facets(), searched }
    },
    async place(query) {
      const { rows, searched } = await select(query)
      const id = query.get("id") ?? ""
      const own = dataset.numberOf(id)
      // A row that the filter leaves out, as a mark may have made it do, still lies between two that pass.
      const at = rows.findLastIndex((row) => (dataset.numberOf(row.id) as number) < (own ?? 0)) + 1
      const isListed = rows[at]?.id === id
      const [previous = null, next = null] =
        own === undefined ? [] : [rows[at - 1]?.id, rows[at + Number(isListed)]?.id]
      const mark = marks?.of(id) ?? null
      return { id, mark, position: isListed ? at + 1 : null, total: rows.length, previous, next, searched }
    },
    async row(query) {
      const { row, part, place } = rowNamed(query)
      const problems = dataset.warningsOf(row).map(({ code, message }) => ({ code, message }))
      const content = await search.giveWayTo(part.reader.content(place))
      return { ...content, summary: listed(row), problems, markings: markingsOf(content) }
    },
    async facts(query) {
      const bytes = await media(query)
      const { mime, width = null, height = null } = await probeMedia(bytes, "structure")
      return { sha256: sha256(bytes), mime, bytes: bytes.length, width, height }
    },
    async export(query) {
      const { row, part, place } = rowNamed(query)
      const target = EXPORTERS.find(({ name }) => name === query.get("to"))
      if (!target) throw new Refusal(400, `There is no target named ${quote(query.get("to") ?? "")}.`)
      return search.giveWayTo(exported(part.reader, place, row.split, target, query.has("per-step")))
    },
    async findings(query) {
      const [severity, code] = [query.get("severity") ?? "error", query.get("code")]
      const chosen = [...dataset.findings.entries()].filter(
        ([, finding]) => finding.severity === severity && (code === null || finding.code === code),
      )
      const { shown, ...paging } = pageOf(chosen, query)
      const findings = shown.map(([number, finding]) => ({
        ...finding,
        number,
        kept: finding.severity === "warning" && dataset.find(finding.id ?? "") !== undefined,
      }))
      return { ...paging, findings, codes: findingCounts(dataset.findings) }
    },
    async "source-row"(query) {
      const finding = dataset.findings[Number(query.get("finding") || Number.NaN)]
      if (!finding) throw new Refusal(404, "There is no such finding.")
      return sourceRowOf(
        finding,
        dataset.parts.flatMap((part) => part.sourceFiles),
        records,
      )
    },
  }
  return { media, isRow: (id: string) => dataset.numberOf(id) !== undefined, routes: new Map(Object.entries(routes)) }
}

export type Answers = ReturnType<typeof answersOf>
