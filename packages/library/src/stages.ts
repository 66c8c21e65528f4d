import { DIALECTS, dialectNamed } from "@trajmill/dialects/registry/dialects"
import { attempt, type RunError, type UsageError, usageError } from "@trajmill/engine/errors"
import type { Problem } from "@trajmill/model/finding"
import type { MediaReference, Trajectory } from "@trajmill/model/trajectory"
import { changeStreamedRows } from "@trajmill/pipeline/pass/streamed"
import { type Batches, decodeRecords, type Verdict, validateRows } from "@trajmill/pipeline/read/stages"
import { type GivenStep, GivenSteps } from "@trajmill/pipeline/steps/given"
import { loadSteps, openStep } from "@trajmill/pipeline/steps/load"
import { decodeOptions } from "@trajmill/pipeline/values/decode"
import { choice } from "@trajmill/pipeline/values/values"
import * as Chunk from "effect/Chunk"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"

// The stages that each row of a run goes through, for records that come from somewhere other than a file.

export interface DecodedRow {
  /** The record's own id, if it has one. */
  readonly id: string | null
  /** Absent once the record is rejected or filtered. */
  readonly row?: Pick<
    Trajectory,
    "kind" | "domain" | "licence" | "tools" | "messages" | "targets" | "dialect" | "spelling" | "extra"
  > & {
    readonly media: ReadonlyArray<MediaReference>
  }
  readonly problems: ReadonlyArray<Problem>
  /** The reason that a step gave for leaving the row out. */
  readonly filtered?: string
}

const DialectName = choice(DIALECTS.map(({ name }) => name))

const inBatches = <A, B, E, R>(items: Stream.Stream<A, E, R>, convert: (item: A) => B): Batches<B, E, R> =>
  Stream.map(Stream.chunks(items), (chunk) => Chunk.toReadonlyArray(chunk).map(convert))

const asVerdict = ({ row, ...verdict }: DecodedRow): Verdict => ({
  ...verdict,
  draft: row && { ...row, id: verdict.id },
})

const asRows = <E, R>(batches: Batches<Verdict, E, R>): Stream.Stream<DecodedRow, E, R> =>
  Stream.mapConcat(batches, (batch) =>
    batch.map(({ id, draft, problems, filtered }) => ({ id, row: draft, problems, ...(filtered && { filtered }) })),
  )

/** Reads each record in a dialect, and unifies it. */
export const decode =
  (dialect: string) =>
  <E, R>(records: Stream.Stream<unknown, E, R>): Stream.Stream<DecodedRow, E | UsageError, R> =>
    Stream.flatMap(
      decodeOptions(DialectName, dialect, () => "The dialect"),
      (name) =>
        inBatches(records, (value) => ({ value, file: "", row: 0 })).pipe(decodeRecords(dialectNamed(name)), asRows),
    )

/** Applies the rules that hold in every dialect, such as turn order and calls against their tools. */
export const validate = <E, R>(rows: Stream.Stream<DecodedRow, E, R>): Stream.Stream<DecodedRow, E, R> =>
  inBatches(rows, asVerdict).pipe(validateRows, asRows)

/** Passes each row through steps, given as `convert` takes them, and validates what they change. Nothing is cached. */
export const transform =
  (...given: ReadonlyArray<GivenStep>) =>
  <E, R>(rows: Stream.Stream<DecodedRow, E, R>): Stream.Stream<DecodedRow, E | RunError, R> =>
    Effect.gen(function* () {
      const steps = yield* Effect.flatMap(
        decodeOptions(GivenSteps, given, () => "A step"),
        (valid) => loadSteps(valid),
      )
      const waiting = steps.find((step) => step.waiting)
      if (waiting) return yield* usageError(`${waiting.label} stores its answers, which a stream cannot. Use convert.`)
      const open = yield* Effect.forEach(steps, (step) =>
        Effect.acquireRelease(
          attempt(() => openStep(step)),
          ({ runner }) => Effect.promise(async () => ("close" in runner ? runner.close?.() : undefined)),
        ),
      )
      return inBatches(rows, asVerdict).pipe(changeStreamedRows(open), asRows)
    }).pipe(Stream.unwrapScoped)
