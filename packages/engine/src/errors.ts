import { FileError } from "@trajmill/io/errors"
import { Cancelled } from "@trajmill/io/storage/cancellation"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"

/** The options cannot work, whatever the data. */
export class UsageError extends Data.TaggedError("UsageError")<{ readonly message: string }> {}

/** The data was read, and failed a check that the user set. */
export class GateFailed extends Data.TaggedError("GateFailed")<{ readonly message: string }> {}

export type RunError = FileError | UsageError | GateFailed

export const usageError = (message: string): UsageError => new UsageError({ message })

/** A foreseeable failure stays a typed error. Anything else is a bug, and crashes. */
export const failWith = (cause: unknown): Effect.Effect<never, RunError> =>
  cause instanceof FileError || cause instanceof UsageError || cause instanceof GateFailed
    ? Effect.fail(cause)
    : cause instanceof Cancelled
      ? Effect.interrupt
      : Effect.die(cause)

/**
 * Runs plain code that throws. It is not interrupted, so nothing goes on writing after its scope has closed.
 * `withStorages` ends its network waits instead.
 */
export const attempt = <A>(act: () => A | Promise<A>): Effect.Effect<A, RunError> =>
  Effect.uninterruptible(
    Effect.async<A, RunError>((resume) => {
      new Promise<A>((resolve) => resolve(act())).then(
        (value) => resume(Effect.succeed(value)),
        (cause) => resume(failWith(cause)),
      )
    }),
  )

/** As `attempt`, for plain code that writes nothing of ours. An interrupt ends the wait for it at once. */
export const waitFor = <A>(act: () => Promise<A>): Effect.Effect<A, RunError> =>
  Effect.catchAll(Effect.tryPromise({ try: act, catch: (cause) => cause }), failWith)

/** For what may be gone or unreadable at no cost but time. */
export async function unlessUnreadable<A>(read: () => Promise<A>): Promise<A | undefined> {
  try {
    return await read()
  } catch (cause) {
    if (cause instanceof FileError) return undefined
    throw cause
  }
}
