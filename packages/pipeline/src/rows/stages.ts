import { checkDraft } from "@trajmill/dialects/conversation/rules"
import type { Dialect, Draft, PlacedRecord } from "@trajmill/dialects/dialect"
import { idOf } from "@trajmill/dialects/fields"
import { problemOf } from "@trajmill/dialects/problems"
import { LIMITS } from "@trajmill/io/limits"
import { isError, type Problem } from "@trajmill/model/finding"
import * as Stream from "effect/Stream"

// The stages that each row goes through on a worker. The library exports them too.

/** A row on its way through these stages. It has a draft for as long as nothing has rejected it. */
export interface Verdict {
  readonly id: string | null
  readonly source?: string
  readonly draft?: Draft
  readonly problems: ReadonlyArray<Problem>
}

/** Each element is a batch of at most about a megabyte, and the next is read only when this one has been used. */
export type Batches<A, E, R = never> = Stream.Stream<ReadonlyArray<A>, E, R>

export type Decoded = Verdict & { readonly record: PlacedRecord }

function decodeRecord(dialect: Dialect, record: PlacedRecord): Decoded {
  const joinProblems = record.problems ?? []
  const rejected = (problems: ReadonlyArray<Problem>) => ({ record, id: idOf(record), problems })
  if (record.damage) return rejected([problemOf(record.damage)])
  if (record.undecodable) return rejected(joinProblems)
  try {
    const draft = dialect.decode(record)
    return { record, id: draft.id, source: draft.source, draft, problems: joinProblems }
  } catch (cause) {
    return rejected([problemOf(cause), ...joinProblems])
  }
}

export function validateDraft<V extends Verdict>(verdict: V): V {
  let { problems } = verdict
  try {
    const found = verdict.draft ? checkDraft(verdict.draft) : []
    if (found.length > 0) problems = [...problems, ...found]
  } catch (cause) {
    problems = [...problems, problemOf(cause)]
  }
  if (!problems.some(isError)) return problems === verdict.problems ? verdict : { ...verdict, problems }
  const id = verdict.id?.slice(0, LIMITS.labelCharacters).toWellFormed() ?? null
  return { ...verdict, id, draft: undefined, problems: problems.filter(isError) }
}

/** Reads each record in its dialect, and unifies it. */
export const decodeRecords =
  (dialect: Dialect) =>
  <E, R>(records: Batches<PlacedRecord, E, R>): Batches<Decoded, E, R> =>
    Stream.map(records, (batch) => batch.map((record) => decodeRecord(dialect, record)))

/** Applies the rules that hold in every dialect. */
export const validateRows = <V extends Verdict, E, R>(verdicts: Batches<V, E, R>): Batches<V, E, R> =>
  Stream.map(verdicts, (batch) => batch.map(validateDraft))
