import { counted } from "@trajmill/model/finding"
import type { Entries } from "../rows/entry.ts"
import { inSourceOrder } from "../rows/entry.ts"
import { inRandomOrder } from "./chance.ts"
import type { Selecting } from "./selecting.ts"

/** Hands out the candidates by batch, until as many have passed as `--limit` or `--sample` asks for. */
export class Quota {
  /** Those that have passed so far. */
  kept: Entries = []
  private readonly order: Entries
  private readonly wanted: number
  private batch: Entries | undefined
  private taken = 0
  private eagerness = 1

  constructor(
    private readonly run: Pick<Selecting, "plan" | "ledger" | "notes">,
    candidates: Entries,
  ) {
    const { sample, limit, seed } = run.plan.selection
    this.order = sample ? inRandomOrder(candidates, "sample", seed) : candidates
    if (sample?.percent !== undefined) {
      const share = Math.max(1, Math.round((candidates.length * sample.percent) / 100))
      for (const row of this.order.slice(share)) run.ledger.leaveOut(row, "sample")
      this.order = this.order.slice(0, share)
    }
    this.wanted = Math.min(limit ?? Number.POSITIVE_INFINITY, sample?.rows ?? Number.POSITIVE_INFINITY)
  }

  private get reason() {
    return this.wanted === this.run.plan.selection.limit ? "limit" : "sample"
  }

  /** The rows whose media is surely worth reading. */
  get firstBatch(): Entries {
    return inSourceOrder(this.inTurn(0, this.wanted))
  }

  private inTurn(start: number, end: number) {
    return start === 0 && end >= this.order.length ? this.order : this.order.slice(start, end)
  }

  /** All that may be drawn, in the order of the draw. */
  get candidates(): Entries {
    return this.order
  }

  /** Whether other rows wait to take the place of any that fail. */
  get hasReserve(): boolean {
    return this.order.length > this.wanted
  }

  get isExhausted(): boolean {
    return this.taken >= this.order.length
  }

  /** Call `accept` before asking again. The first batch comes even if it is empty. */
  next(): Entries | undefined {
    const missing = this.wanted - this.kept.length
    if (this.batch && (missing === 0 || this.isExhausted)) return undefined
    const size = missing * this.eagerness
    // Each later round takes twice as many for a missing row, so a strict filter costs few rounds.
    if (this.batch) this.eagerness *= 2
    this.batch = this.inTurn(this.taken, this.taken + size)
    this.taken += this.batch.length
    return inSourceOrder(this.batch)
  }

  /** Takes the rows of the last batch that passed, up to the number that is missing. */
  accept(passed: Entries): void {
    const surplus = this.surplusOf(passed)
    const taken = this.run.ledger.keep(passed, (row) => (surplus.has(row.ordinal) ? this.reason : undefined))
    this.kept = this.kept.length > 0 ? this.kept.concat(taken) : taken
  }

  /** The ordinals of those that passed after enough others had, in the order of the draw. */
  private surplusOf(passed: Entries): ReadonlySet<number> {
    const missing = this.wanted - this.kept.length
    if (passed.length <= missing) return new Set()
    const ordinals = new Set(passed.map((row) => row.ordinal))
    const inTurn = (this.batch ?? []).map((row) => row.ordinal).filter((ordinal) => ordinals.has(ordinal))
    return new Set(inTurn.slice(missing))
  }

  /** Counts the rows that were never needed as filtered, and gives those that passed. */
  close(): Entries {
    const { kept, wanted, reason, run } = this
    for (const row of this.order.slice(this.taken)) run.ledger.leaveOut(row, reason)
    if (kept.length < wanted && wanted === run.plan.selection.sample?.rows && reason === "sample")
      run.notes.warn(`--sample asks for ${counted(wanted, "row")}, and there are only ${kept.length}.`)
    return inSourceOrder(kept)
  }
}
