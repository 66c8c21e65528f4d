import type { Fault } from "./chat-client.ts"

/** Failures beyond half that a small run may have by chance. */
const SLACK = 4

/** A refusal is quick and free, and rows of one kind often stand together. So it takes many to stop a run early. */
const EARLY_REFUSALS = 1000

/** Tells a server that fails most requests from one that fails some rows. */
export class Health {
  /** Stored answers count too, since a rerun asks only about the rows that failed. */
  private answered = 0
  private failed = 0
  private refused = 0
  private givenUp = 0

  /** Failures come back sooner than answers, so up to `inFlight` answers may still be on their way. */
  constructor(private readonly inFlight: number) {}

  noteAnswer(): void {
    this.answered++
  }

  noteFailure(): void {
    this.failed++
  }

  /** A row that met errors has had them counted already. */
  noteGivenUp(kind: Fault["kind"]): void {
    this.givenUp++
    if (kind !== "failing") this.failed++
    if (kind === "refused") this.refused++
  }

  get isSurelyFailing(): boolean {
    return this.failed - Math.min(this.refused, EARLY_REFUSALS) > this.answered + 2 * this.inFlight + SLACK
  }

  /** Ask it when nothing is in flight. A server that has answered every row in the end has done its work. */
  get hasMostlyFailed(): boolean {
    return this.givenUp > 0 && (this.failed > this.answered + SLACK || (this.answered === 0 && this.givenUp > 1))
  }
}
