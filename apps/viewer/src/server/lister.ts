import type { RowSummary } from "@trajmill/store/summary"
import { LRUCache } from "lru-cache"
import { type ListedRow, PAGE_SIZE } from "../api.ts"
import type { Dataset, ReadablePart } from "../data/dataset.ts"
import type { RowMarks } from "../data/row-marks.ts"
import { conditionsOf } from "../filter.ts"
import { phraseOf } from "../phrase.ts"
import { Refusal } from "../refusal.ts"
import { matching } from "../rows/matching.ts"
import type { Search } from "../search/search.ts"

const LONGEST_SEARCH = 500

export function pageOf<A>(all: ReadonlyArray<A>, query: URLSearchParams) {
  const last = Math.ceil(all.length / PAGE_SIZE)
  const page = Math.max(1, Math.min(last, Math.floor(Number(query.get("page"))) || 1))
  return { total: all.length, page, shown: all.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE) }
}

/** Applies filters to one state of a dataset. */
export class Lister {
  // Turning pages and stepping from row to row ask for one filter again and again.
  private readonly matches = new LRUCache<string, ReturnType<typeof matching>>({ max: 8 })
  // So does a search, until it has read all text.
  private readonly labelled = new LRUCache<string, Set<RowSummary>>({ max: 4 })

  constructor(
    readonly dataset: Dataset<ReadablePart>,
    readonly search: Search,
    readonly marks?: RowMarks,
  ) {}

  /** What a row's page shows that is in memory, and so is found at once. */
  private labelsOf(row: RowSummary) {
    const warnings = this.dataset.warningsOf(row).map(({ code, message }) => `${code} ${message}`)
    const { id, preview, domain, modality, kind, split } = row
    return [
      id,
      preview,
      domain,
      modality,
      kind === "trajectory" ? "" : kind,
      split,
      this.marks?.of(id)?.note,
      ...warnings,
      ...Object.values(this.dataset.reasonOf(row) ?? {}),
    ]
  }

  private labelledWith(phrase: RegExp) {
    const key = `${this.marks?.revision} ${phrase}`
    const rows =
      this.labelled.get(key) ?? new Set(this.dataset.rows.filter((row) => phrase.test(this.labelsOf(row).join("\0"))))
    this.labelled.set(key, rows)
    return rows
  }

  async select(query: URLSearchParams) {
    const wanted = query.get("q")?.trim() ?? ""
    if (wanted.length > LONGEST_SEARCH)
      throw new Refusal(400, `A search can have at most ${LONGEST_SEARCH} characters.`)
    const phrase = phraseOf(wanted)
    const found = phrase && (await this.search.find(wanted, query.has("schemas")))
    const labelled = phrase && this.labelledWith(phrase)
    const isFound = (row: RowSummary) => !!(labelled?.has(row) || found?.has(row.id))
    const key = JSON.stringify([conditionsOf(query), found?.progress, this.marks?.revision])
    const matched = this.matches.get(key) ?? matching(this.dataset, query, this.marks, phrase && isFound)
    this.matches.set(key, matched)
    const previewOf = async ({ id, preview }: RowSummary) =>
      (!phrase?.test(`${id}\0${preview}`) && (await found?.excerptOf(id))) || preview
    // A row whose id was typed comes first, with or without the name of its source.
    const isNamed = ({ id, source }: RowSummary): boolean => id === wanted || id === `${source}/${wanted}`
    const rankOf = (row: RowSummary): number =>
      (this.dataset.numberOf(row.id) as number) - (phrase && isNamed(row) ? this.dataset.rows.length : 0)
    const named = phrase ? matched.rows.filter(isNamed) : []
    const rows = named.length > 0 ? named.concat(matched.rows.filter((row) => !isNamed(row))) : matched.rows
    return { rows, rankOf, facets: matched.facets, previewOf, searched: found?.searched ?? null }
  }

  listed(row: RowSummary, preview = row.preview): ListedRow {
    const { dataset } = this
    const { items, ...labels } = row
    return {
      ...labels,
      preview,
      warnings: dataset.warningsOf(row).map((warning) => warning.code),
      isChanged: dataset.isChanged(row),
      filtered: dataset.reasonOf(row) ?? null,
      countsMedia: dataset.find(row.id)?.part.mediaRead ?? false,
      sharedItems: new Set(items.filter((item) => dataset.sharing.rowsUsing(item) > 1)).size,
    }
  }
}
