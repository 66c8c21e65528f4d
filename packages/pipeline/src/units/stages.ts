import type { Dialect, Draft, PlacedRecord } from "@trajmill/dialects/dialect"
import { idOf } from "@trajmill/dialects/fields"
import { checkDraft } from "@trajmill/dialects/rules"
import { Damage } from "@trajmill/io/errors"
import { LIMITS } from "@trajmill/io/limits"
import { BadRow, isError, type Problem } from "@trajmill/model/finding"
import * as Stream from "effect/Stream"

/** A record on its way through the row pass. It has a draft for as long as nothing has rejected it. */
export interface Verdict {
  readonly record: PlacedRecord
  readonly id: string | null
  readonly source?: string
  readonly draft?: Draft
  readonly problems: ReadonlyArray<Problem>
}

/** Each element is a batch of at most about a megabyte, and the next is read only when this one has been used. */
export type Batches<A, E> = Stream.Stream<ReadonlyArray<A>, E>

export function problemOf(cause: unknown): Problem {
  if (cause instanceof BadRow) return cause.problem
  if (cause instanceof Damage) return { code: cause.code, message: cause.message }
  throw cause
}

export function decodeRecord(dialect: Dialect, record: PlacedRecord): Verdict {
  const joinProblems = record.problems ?? []
  const rejected = (problems: ReadonlyArray<Problem>) => ({ record, id: idOf(record), problems })
  if (record.damage) return rejected([problemOf(record.damage)])
  if (record.settled) return rejected(joinProblems)
  try {
    const draft = dialect.decode(record)
    return { record, id: draft.id, source: draft.source, draft, problems: joinProblems }
  } catch (cause) {
    return rejected([problemOf(cause), ...joinProblems])
  }
}

export function validateDraft(verdict: Verdict): Verdict {
  let { problems } = verdict
  try {
    if (verdict.draft) problems = [...problems, ...checkDraft(verdict.draft)]
  } catch (cause) {
    problems = [...problems, problemOf(cause)]
  }
  if (!problems.some(isError)) return { ...verdict, problems }
  const id = verdict.id?.slice(0, LIMITS.labelCharacters).toWellFormed() ?? null
  return { ...verdict, id, draft: undefined, problems: problems.filter(isError) }
}

/** Reads each record in its dialect, and unifies it. */
export const decode =
  (dialect: Dialect) =>
  <E>(records: Batches<PlacedRecord, E>): Batches<Verdict, E> =>
    Stream.map(records, (batch) => batch.map((record) => decodeRecord(dialect, record)))

/** Applies the rules that hold in every dialect. */
export const validate = <E>(verdicts: Batches<Verdict, E>): Batches<Verdict, E> =>
  Stream.map(verdicts, (batch) => batch.map(validateDraft))
