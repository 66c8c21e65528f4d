import { Damage } from "@trajmill/io/errors"
import { BadRow, type Problem } from "@trajmill/model/finding"

/** What was thrown, as the problem of one row. Anything else is thrown on. */
export function problemOf(cause: unknown): Problem {
  if (cause instanceof BadRow) return cause.problem
  if (cause instanceof Damage) return { code: cause.code, message: cause.message }
  throw cause
}
