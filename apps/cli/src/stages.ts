import { DIALECTS, dialectNamed } from "@trajmill/dialects/dialects"
import type { Problem } from "@trajmill/model/finding"
import type { MediaReference, Trajectory } from "@trajmill/model/trajectory"
import type { UsageError } from "@trajmill/pipeline/errors"
import { decodeOptions } from "@trajmill/pipeline/options/decode"
import { choice } from "@trajmill/pipeline/options/values"
import { decodeRecord, validateDraft } from "@trajmill/pipeline/units/stages"
import * as Stream from "effect/Stream"

// The row pass's stages, for records that come from somewhere other than a file. They read no media.

export interface DecodedRow {
  /** The record's own id, if it has one. */
  readonly id: string | null
  /** Absent once the record is rejected. */
  readonly row?: Pick<
    Trajectory,
    "kind" | "domain" | "licence" | "tools" | "messages" | "targets" | "dialect" | "spelling" | "extra"
  > & {
    readonly media: ReadonlyArray<MediaReference>
  }
  readonly problems: ReadonlyArray<Problem>
}

const DialectName = choice(DIALECTS.map(({ name }) => name))
const UNPLACED = { value: undefined, file: "", row: 0 }

/** Reads each record in a dialect, and unifies it. */
export const decode =
  (dialect: string) =>
  <E, R>(records: Stream.Stream<unknown, E, R>): Stream.Stream<DecodedRow, E | UsageError, R> =>
    Stream.flatMap(
      decodeOptions(DialectName, dialect, () => "The dialect"),
      (name) =>
        Stream.map(records, (value) => {
          const { id, draft, problems } = decodeRecord(dialectNamed(name), { ...UNPLACED, value })
          return { id, row: draft, problems }
        }),
    )

/** Applies the rules that hold in every dialect, such as turn order and calls against their tools. */
export const validate = <E, R>(rows: Stream.Stream<DecodedRow, E, R>): Stream.Stream<DecodedRow, E, R> =>
  Stream.map(rows, ({ id, row, problems }) => {
    const verdict = validateDraft({ record: UNPLACED, id, draft: row && { ...row, id }, problems })
    return { id, row: verdict.draft, problems: verdict.problems }
  })
