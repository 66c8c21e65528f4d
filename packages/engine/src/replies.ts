import { FileError } from "@trajmill/io/errors"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Schema from "effect/Schema"
import { type RunError, UsageError, usageError } from "./errors.ts"

/** How a unit ended, as plain data that can cross between threads or machines. */
export const Reply = Schema.Union(
  /** Without a file, it is a mistake in the options. */
  Schema.Struct({ failure: Schema.Struct({ file: Schema.optional(Schema.String), message: Schema.String }) }),
  Schema.Struct({ defect: Schema.String }),
  Schema.Struct({ output: Schema.Unknown }),
)
export type Reply = typeof Reply.Type

export function toReply(exit: Exit.Exit<unknown, RunError>): Reply {
  if (Exit.isSuccess(exit)) return { output: exit.value }
  const error = Cause.squash(exit.cause)
  if (error instanceof FileError) return { failure: { file: error.file, message: error.message } }
  return error instanceof UsageError ? { failure: { message: error.message } } : { defect: Cause.pretty(exit.cause) }
}

export function fromReply(reply: Reply): Effect.Effect<unknown, RunError> {
  if ("output" in reply) return Effect.succeed(reply.output)
  if ("defect" in reply) return Effect.dieMessage(reply.defect)
  const { file, message } = reply.failure
  return Effect.fail(file === undefined ? usageError(message) : new FileError({ file, message }))
}
