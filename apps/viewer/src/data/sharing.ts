import { compareText, getOrAdd } from "@trajmill/engine/collections"
import type { RowSummary } from "@trajmill/store/summary"

/** Which rows and sources use each media item. */
export class Sharing {
  /** For each item. A row that shows it twice counts once. */
  private readonly rowCounts: Uint32Array
  private readonly bySource = new Map<string, Uint8Array>()

  constructor(rows: ReadonlyArray<RowSummary>, itemCount: number) {
    this.rowCounts = new Uint32Array(itemCount)
    const lastRow = new Int32Array(itemCount).fill(-1)
    for (const [number, { source, items }] of rows.entries()) {
      const used = getOrAdd(this.bySource, source, () => new Uint8Array(itemCount))
      for (const item of items) {
        if (lastRow[item] !== number) this.rowCounts[item] = this.rowsUsing(item) + 1
        lastRow[item] = number
        used[item] = 1
      }
    }
  }

  rowsUsing(item: number): number {
    return this.rowCounts[item] ?? 0
  }

  isUsedBy(source: string, item: number): boolean {
    return this.bySource.get(source)?.[item] === 1
  }

  sourcesUsing(item: number): string[] {
    return [...this.bySource.keys()].filter((source) => this.isUsedBy(source, item)).sort(compareText)
  }

  /** The row's values of the label `sharing`. */
  labelsOf({ items }: RowSummary): string[] {
    const shared = items.filter((item) => this.rowsUsing(item) > 1)
    if (shared.length === 0) return []
    return shared.some((item) => this.sourcesUsing(item).length > 1) ? ["rows", "sources"] : ["rows"]
  }
}
