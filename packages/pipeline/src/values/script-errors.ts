import { type RunError, usageError, waitFor } from "@trajmill/engine/errors"
import { FileError } from "@trajmill/io/errors"
import { ScriptMistake, ScriptStopped } from "@trajmill/scripts/common/errors"
import type * as Effect from "effect/Effect"

/** A script's own faults are the user's to mend. One that dies may have been killed by the machine. */
export function asRunError(cause: unknown): never {
  if (cause instanceof ScriptMistake) throw usageError(cause.message)
  throw cause instanceof ScriptStopped ? new FileError({ file: "A script", message: cause.message }) : cause
}

/** An error that a script is to be told of, and that is no fault of the run. */
export const forScript = (message: string): Error => Object.assign(new Error(message), { forScript: true })

/** Waiting is interruptible, since it may take minutes and writes nothing of ours. */
export const waitForScript = <A>(ask: () => Promise<A>): Effect.Effect<A, RunError> =>
  waitFor(() => ask().catch(asRunError))

/** Asks a script about a whole batch. */
export const allAnswered = <A, B>(batch: ReadonlyArray<A>, ask: (item: A) => Promise<B>) =>
  waitForScript(() => Promise.all(batch.map(ask)))

/** What a row may take, unless its step says otherwise. */
export const SCRIPT_SECONDS = 600
