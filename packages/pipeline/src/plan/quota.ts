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
  private readonly wanted: number
  private batch: Table | undefined
  private taken = 0
  private drawnPerMissingRow = 1

  constructor(
    private readonly selection: Pick<Selection, "sample" | "limit">,
    admitted: Table,
  ) {
    const { sample, limit } = selection
    const order = sample ? admitted.sortBy((row) => row.get(DRAWS.sample) as number) : admitted
    const share =
      sample?.percent === undefined ? order.length : Math.max(1, Math.round((order.length * sample.percent) / 100))
    this.candidates = order.slice(0, share)
    this.beyondShare = order.slice(share)
    this.kept = order.empty
    this.wanted = Math.min(limit ?? Number.POSITIVE_INFINITY, sample?.rows ?? Number.POSITIVE_INFINITY)
  }

  private get reason(): string {
    return this.wanted === this.selection.limit ? "limit" : "sample"
  }

  private inTurn(start: number, count: number): Table {
    return this.candidates.slice(start, Math.min(this.candidates.length, start + count))
  }

  /** The rows whose media is surely worth reading. */
  get firstBatch(): Table {
    return this.inTurn(0, this.wanted).inSourceOrder()
  }

  /** Whether other rows wait to take the place of any that fail. */
  get hasReserve(): boolean {
    return this.candidates.length > this.wanted
  }

  /** Whether all admitted rows have been drawn. */
  get hasDrawnAll(): boolean {
    return this.selection.sample?.percent === undefined && this.taken >= this.candidates.length
  }

  /** Call `accept` before asking again. The first batch comes even if it is empty. */
  next(): Table | undefined {
    const missing = this.wanted - this.kept.length
    if (this.batch && (missing === 0 || this.taken >= this.candidates.length)) return undefined
    const size = missing * this.drawnPerMissingRow
    // Each later round takes twice as many for a missing row, so a strict filter costs few rounds.
    if (this.batch) this.drawnPerMissingRow *= 2
    this.batch = this.inTurn(this.taken, size)
    this.taken += this.batch.length
    return this.batch.inSourceOrder()
  }

  /** Takes the rows of the last batch that passed, in the order of the draw, up to the number that is missing. */
  accept(passed: Table): Outcome {
    const missing = this.wanted - this.kept.length
    let outcome: Outcome = { table: passed }
    if (passed.length > missing) {
      const passing = new RowSet(passed)
      const surplus = new RowSet(this.batch?.filter((row) => passing.has(row)).slice(missing))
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
