import type { AnswerCount } from "@trajmill/engine/counts"
import type { RunError } from "@trajmill/engine/errors"
import type * as Effect from "effect/Effect"
import type { PassingRow } from "../pass/passing-row.ts"
import type { StoredAnswer } from "../steps/stored-answer.ts"

/** What the store has under a question's key. */
export interface AnswerRecord {
  readonly answer: StoredAnswer
  /** For a script: the key of the record of the files that it had read by then. */
  readonly files?: string
}

export interface Question {
  /** Covers all that the answer depends on. */
  readonly key: string
  /** Waits for its turn, and then for the answer. With `isPassing`, that is not stored. */
  readonly ask: Effect.Effect<AnswerRecord & { readonly isPassing?: boolean }, RunError>
}

/** Gets the answers for one step that waits. It lives on the main thread, so its limit holds for the whole run. */
export interface Asker {
  /** Undefined for a row that the step will leave out or reject without an answer. */
  questionAbout(row: PassingRow): Question | undefined
  /** Whether a stored answer is still good. It is told of each one that is found. */
  accepts(record: AnswerRecord): boolean | Promise<boolean>
  /** Runs when every row so far has its answer. It fails if they cannot be trusted. */
  readonly review: Effect.Effect<void, RunError>
  readonly spent: Pick<AnswerCount, "requests" | "tokens">
}
