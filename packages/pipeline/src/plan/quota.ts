import { counted } from "@trajmill/model/finding"
import { DRAWS } from "../measures/draws.ts"
import { keepRows, type Outcome } from "../operations/outcome.ts"
import type { Selection } from "../options/selection-plan.ts"
import { RowSet } from "../table/row.ts"
import type { Table } from "../table/table.ts"

/** Hands out the candidates by batch, until as many have passed as `--limit` or `--sample` asks for. */
export class Quota {
  /** All that may be drawn, in the order of the draw. */
  readonly candidates: Table
  /** Those that a sample in percent does not reach. */
  readonly beyondShare: Table
  /** Those that have passed so far. */
  kept: Table
  private wanted: number
  private hasBegun = false
  private hasReleased = false
  private taken = 0
  private drawnPerMissingRow = 1

  /** With `needsAll`, as for a step that takes groups, all rows are one batch, and the draw is among those that pass. */
  constructor(
    private readonly selection: Pick<Selection, "sample" | "limit">,
    admitted: Table,
    private readonly needsAll = false,
  ) {
    const { sample, limit } = selection
    const order = this.inOrderOfDraw(admitted)
    const share = needsAll ? order.length : this.shareOf(order)
    this.candidates = order.slice(0, share)
    this.beyondShare = order.slice(share)
    this.kept = order.empty
    this.wanted = Math.min(limit ?? Number.POSITIVE_INFINITY, sample?.rows ?? Number.POSITIVE_INFINITY)
  }

  private inOrderOfDraw(table: Table): Table {
    return this.selection.sample ? table.sortBy((row) => row.get(DRAWS.sample) as number) : table
  }

  private shareOf({ length }: Table): number {
    const percent = this.selection.sample?.percent
    return percent === undefined ? length : Math.max(1, Math.round((length * percent) / 100))
  }

  private get reason(): string {
    return this.wanted === this.selection.limit ? "limit" : "sample"
  }

  private inTurn(start: number, count: number): Table {
    return this.candidates.slice(start, Math.min(this.candidates.length, start + count))
  }

  /** The rows whose media is surely worth reading. */
  get firstBatch(): Table {
    return this.inTurn(0, this.needsAll ? this.candidates.length : this.wanted).inSourceOrder()
  }

  /** Whether other rows wait to take the place of any that fail. */
  get hasReserve(): boolean {
    return !this.needsAll && this.candidates.length > this.wanted
  }

  /** Whether all admitted rows have been drawn, and have met every step. */
  get hasDrawnAll(): boolean {
    if (this.hasReleased) return false
    return (this.needsAll || this.selection.sample?.percent === undefined) && this.taken >= this.candidates.length
  }

  /** Call `accept` before asking again. The first batch comes even if it is empty. */
  next(): Table | undefined {
    const missing = this.wanted - this.kept.length
    if (this.hasBegun && (missing === 0 || this.taken >= this.candidates.length)) return undefined
    const batch = this.inTurn(this.taken, this.needsAll ? this.candidates.length : missing * this.drawnPerMissingRow)
    // Each later round takes twice as many for a missing row, so a strict filter costs few rounds.
    if (this.hasBegun) this.drawnPerMissingRow *= 2
    this.hasBegun = true
    this.taken += batch.length
    return batch.inSourceOrder()
  }

  /** Splits rows into those that could all be wanted, and the others. The first are in source order. */
  ration(ready: Table): { readonly due: Table; readonly rest: Table } {
    const missing = this.needsAll ? ready.length : this.wanted - this.kept.length
    if (ready.length <= missing) return { due: ready.inSourceOrder(), rest: ready.empty }
    const order = this.inOrderOfDraw(ready)
    return { due: order.slice(0, missing).inSourceOrder(), rest: order.slice(missing) }
  }

  get isFull(): boolean {
    return this.kept.length >= this.wanted
  }

  /** For rows that were drawn, and are not needed after all. */
  release(rows: Table): Outcome {
    this.hasReleased ||= rows.length > 0
    return { table: rows.empty, leftOut: [{ rows, reason: this.reason }] }
  }

  /** Takes the rows of the last batch that passed, in the order of the draw, up to the number that is missing. */
  accept(passed: Table): Outcome {
    if (this.needsAll && this.selection.sample?.percent !== undefined)
      this.wanted = Math.min(this.wanted, this.shareOf(passed))
    const missing = this.wanted - this.kept.length
    let outcome: Outcome = { table: passed }
    if (passed.length > missing) {
      const surplus = new RowSet(this.inOrderOfDraw(passed).slice(missing))
      outcome = keepRows(passed, (row) => (surplus.has(row) ? this.reason : undefined))
    }
    this.kept = this.kept.length > 0 ? this.kept.concat(outcome.table) : outcome.table
    return outcome
  }

  /** Gives those that passed, and leaves out the rows that were never needed. */
  close(): Outcome {
    const { kept, wanted, reason } = this
    const isShort = kept.length < wanted && wanted === this.selection.sample?.rows && reason === "sample"
    return {
      table: kept.inSourceOrder(),
      leftOut: [{ rows: this.candidates.slice(this.taken), reason }],
      warnings: isShort ? [`--sample asks for ${counted(wanted, "row")}, and there are only ${kept.length}.`] : [],
    }
  }
}
