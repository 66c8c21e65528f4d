import { FileError } from "@trajmill/io/errors"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type { RunError } from "../errors.ts"

/** A unit's outcome as plain data, to cross between threads or machines. */
export type Reply =
  | { readonly result: unknown }
  | { readonly failure: { readonly file: string; readonly message: string } }
  | { readonly defect: string }

export function toReply(exit: Exit.Exit<unknown, RunError>): Reply {
  if (Exit.isSuccess(exit)) return { result: exit.value }
  const error = Cause.squash(exit.cause)
  return error instanceof FileError
    ? { failure: { file: error.file, message: error.message } }
    : { defect: Cause.pretty(exit.cause) }
}

export const fromReply = <A>(reply: Reply): Effect.Effect<A, FileError> =>
  "result" in reply
    ? Effect.succeed(reply.result as A)
    : "failure" in reply
      ? Effect.fail(new FileError(reply.failure))
      : Effect.dieMessage(reply.defect)
