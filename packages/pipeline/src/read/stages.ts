import { remedyAdder } from "@trajmill/dialects/advice/row-remedies"
import { splitColumnOf } from "@trajmill/dialects/chat/split-column"
import { checkDraft } from "@trajmill/dialects/conversation/rules"
import type { Dialect, Draft, PlacedRecord } from "@trajmill/dialects/dialect"
import { idOf } from "@trajmill/dialects/fields"
import { withHeldMedia } from "@trajmill/dialects/held-media"
import type { Mapping } from "@trajmill/dialects/mapping"
import { problemOf } from "@trajmill/dialects/problems"
import { decodeMapped, takesMappings } from "@trajmill/dialects/registry/dialects"
import { LIMITS } from "@trajmill/io/limits"
import { BadRow, isError, type Problem, quote } from "@trajmill/model/finding"
import * as Stream from "effect/Stream"

// The stages that each row goes through on a worker. The library exports them too.

/** A row on its way through these stages. It has a draft for as long as nothing has rejected it. */
export interface Verdict {
  readonly id: string | null
  readonly source?: string
  readonly draft?: Draft
  readonly problems: ReadonlyArray<Problem>
  /** The reason that a script gave for leaving the row out. */
  readonly filtered?: string
}

/** Each element is a batch of about a megabyte of text at most. The next is read only when this one has been used. */
export type Batches<A, E, R = never> = Stream.Stream<ReadonlyArray<A>, E, R>

/** Empties a batch. A stream holds on to used ones long enough for V8 to move their rows to its old generation. */
export const takeAll = <A>(batch: ReadonlyArray<A>): A[] => (batch as A[]).splice(0)

export interface Decoded extends Verdict {
  readonly record: PlacedRecord
  /** What the record has in the column that may name its split. */
  readonly splitColumn?: string
  /** If the record has made several rows, the row's place among them. */
  readonly place?: number
  /** The id of the record that the row is a part of. A row of a list that has none takes its record's number. */
  readonly parentId?: string
  /** How many further records the row was made of. */
  readonly mergedRecords?: number
}

/** The general dialects show such media themselves. A script or a plain row says all that it shows. */
function unshownBeside(paths: ReadonlyArray<string>): BadRow {
  const problem = `The model is shown no image or video, but ${quote(paths.join(", "))} is named after the row.`
  return new BadRow("media-unshown", `${problem} Give it as a part's "path", or move it out of the folder.`, "images")
}

export function decodeRecord(read: (record: PlacedRecord) => Draft, record: PlacedRecord, mapping?: Mapping): Decoded {
  const joinProblems = record.problems ?? []
  const splitColumn = splitColumnOf(record, mapping)
  const rejected = (problems: ReadonlyArray<Problem>) => ({ record, id: idOf(record), problems, splitColumn })
  if (record.damage) return rejected([problemOf(record.damage)])
  if (record.undecodable) return rejected(joinProblems)
  try {
    const draft = withHeldMedia(read(record), record)
    if (record.beside && draft.media.length === 0 && !mapping) throw unshownBeside(record.beside)
    return { record, id: draft.id, source: draft.source, draft, problems: joinProblems, splitColumn }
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
  (dialect: Dialect, mapping?: Mapping) =>
  <E, R>(records: Batches<PlacedRecord, E, R>): Batches<Decoded, E, R> => {
    const read = (record: PlacedRecord) => decodeMapped(dialect, record, mapping)
    const decode = (record: PlacedRecord): Decoded => decodeRecord(read, record, mapping)
    const { nested, runOf } = dialect
    if (!nested) return Stream.map(records, (batch) => takeAll(batch).map(decode))
    function withNested(record: PlacedRecord): Decoded[] {
      const parentId = runOf?.(record)
      const inner = (nested?.(record) ?? []).map((one) => decode({ ...record, beside: undefined, ...one }))
      return [{ ...decode(record), parentId }, ...inner.map((row, at) => ({ ...row, parentId, place: at + 1 }))]
    }
    return Stream.map(records, (batch) => takeAll(batch).flatMap(withNested))
  }

/** Adds to each finding the lines of a mapping that mend it, if some do. */
export const addRemedies =
  (dialect: Dialect, mapping?: Mapping) =>
  <E, R>(rows: Batches<Decoded, E, R>): Batches<Decoded, E, R> => {
    if (!takesMappings(dialect)) return rows
    const withRemedy = remedyAdder(dialect, mapping)
    const advised = (row: Decoded): Decoded =>
      row.problems.length === 0 ? row : { ...row, problems: row.problems.map((one) => withRemedy(row.record, one)) }
    return Stream.map(rows, (batch) => takeAll(batch).map(advised))
  }

/** Applies the rules that hold in every dialect. */
export const validateRows = <V extends Verdict, E, R>(verdicts: Batches<V, E, R>): Batches<V, E, R> =>
  Stream.map(verdicts, (batch) => takeAll(batch).map(validateDraft))
