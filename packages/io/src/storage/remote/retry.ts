import * as Cause from "effect/Cause"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Schedule from "effect/Schedule"
import { fileError, reasonOf } from "../../errors.ts"

const TRIES = 9
const MOST_POSTPONEMENTS = 20
const LONGEST_POSTPONEMENT_SECONDS = 3600

/** A failure that the same request may not meet again. */
export class Transient extends Error {}

/** Node's failure to connect to any of a host's addresses has a code and no message. */
export const networkReason = (cause: unknown): string =>
  reasonOf(cause).trim() || ((cause as NodeJS.ErrnoException).code ?? "no answer")

/** The server said when to come back. The message is for a run that gives up. */
export class Postponed extends Error {
  constructor(
    message: string,
    readonly seconds: number,
  ) {
    super(message)
  }
}

export const isWorthWaitingFor = ({ seconds }: Postponed): boolean => seconds <= LONGEST_POSTPONEMENT_SECONDS

// The jitter keeps workers that failed together from coming back together.
const backingOff = Schedule.exponential("250 millis").pipe(
  Schedule.union(Schedule.spaced("20 seconds")),
  Schedule.jitteredWith({ min: 0.5, max: 1 }),
  Schedule.intersect(Schedule.recurs(TRIES - 1)),
  Schedule.whileInput((cause: unknown) => cause instanceof Transient),
)

const asTheServerAsks = Schedule.recurWhile(
  (cause: unknown) => cause instanceof Postponed && isWorthWaitingFor(cause),
).pipe(
  // Servers count whole seconds, and round down.
  Schedule.addDelay((cause) => Duration.seconds(cause instanceof Postponed ? cause.seconds + 1 : 0)),
  Schedule.intersect(Schedule.recurs(MOST_POSTPONEMENTS)),
)

/** Repeats `act` while it throws `Transient` or `Postponed`. `signal` ends the pauses, and must end `act` too. */
export async function retrying<A>(name: string, signal: AbortSignal, act: () => Promise<A>): Promise<A> {
  signal.throwIfAborted()
  const tries = Effect.uninterruptible(Effect.tryPromise({ try: act, catch: (cause) => cause })).pipe(
    Effect.retry(asTheServerAsks),
    Effect.retry(backingOff),
  )
  const exit = await Effect.runPromiseExit(tries, { signal })
  if (Exit.isSuccess(exit)) return exit.value
  signal.throwIfAborted()
  const cause = Cause.squash(exit.cause)
  if (cause instanceof Transient)
    throw fileError(name, `${cause.message}, ${TRIES} times in a row. Run the same command again to go on.`)
  throw cause instanceof Postponed ? fileError(name, cause.message) : cause
}
