import { constants } from "node:os"
import { stringifyChunked } from "@discoveryjs/json-ext"
import type { RunError } from "@trajmill/engine/errors"
import { Notice, Progress, type StorageAccess } from "@trajmill/engine/services"
import { withStorages } from "@trajmill/engine/stopping"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import { ProgressDisplay } from "../terminal/progress.ts"
import { asJson, printable } from "../terminal/text.ts"

export const EXIT = { gate: 1, usage: 2, cannotGoOn: 3 } as const

const LINGER_MS = 200

const STATUS_OF: Readonly<Record<RunError["_tag"], number>> = {
  GateFailed: EXIT.gate,
  UsageError: EXIT.usage,
  FileError: EXIT.cannotGoOn,
}

/** What a command has to say, to a person and to a script. */
export interface Outcome {
  readonly text: string
  readonly json: unknown
  /** The data failed a gate. */
  readonly failed?: boolean
}

/** Resolves once a pipe has taken the text, or has been closed. */
const print = (text: string) => new Promise((resolve) => process.stdout.write(text, resolve))

/** Runs a command: results go to stdout, all else to stderr, and a signal stops it cleanly. */
export async function perform(
  flags: { readonly json?: unknown; readonly untilStopped?: true },
  command: Effect.Effect<Outcome, RunError, StorageAccess>,
): Promise<void> {
  const display = new ProgressDisplay(process.stderr)
  // Each export of a recipe may have the same warning.
  const warned = new Set<string>()
  const say = (message: string) => {
    if (!warned.has(message)) display.say(printable(message))
    if (message.startsWith("warning: ")) warned.add(message)
  }
  const stop = new AbortController()
  const signals = ["SIGINT", "SIGTERM"] as const
  const onSignal = (signal: NodeJS.Signals) => stop.abort(signal)
  // A second signal finds no handler, and ends the process at once.
  for (const signal of signals) process.once(signal, onSignal)
  const exit = await Effect.runPromiseExit(
    command.pipe(
      withStorages,
      Effect.provideService(Progress, (report) => display.update(report)),
      Effect.provideService(Notice, say),
    ),
    { signal: stop.signal },
  )
  for (const signal of signals) process.off(signal, onSignal)
  display.close()
  // The clients of S3 and Temporal keep timers for requests that nobody waits for any more.
  if (stop.signal.aborted) setTimeout(() => process.exit(), LINGER_MS).unref()

  if (Exit.isSuccess(exit)) {
    // The findings of a large run can be longer than any string.
    const pieces = flags.json ? stringifyChunked(exit.value.json, null, 2) : [exit.value.text]
    for (const piece of pieces) await print(printable(piece))
    await print("\n")
    process.exitCode = exit.value.failed ? EXIT.gate : 0
    return
  }
  // A signal is how a server ends.
  if (flags.untilStopped && stop.signal.aborted) return
  const error = Option.getOrUndefined(Cause.failureOption(exit.cause))
  const [status, message] = stop.signal.aborted
    ? [
        128 + constants.signals[stop.signal.reason as NodeJS.Signals],
        "Stopped. The same command goes on from what was finished.",
      ]
    : error
      ? [STATUS_OF[error._tag], error.message]
      : [EXIT.cannotGoOn, `This is a bug in trajmill; please report it.\n${Cause.pretty(exit.cause)}`]
  process.stderr.write(`trajmill: ${printable(message)}\n`)
  if (flags.json) process.stdout.write(`${asJson({ ok: false, status, error: message })}\n`)
  process.exitCode = status
}
