import { Address } from "@trajmill/engine/files"
import { Bytes } from "@trajmill/engine/parcel"
import { Inspected, Inspection } from "@trajmill/media/inspect"
import * as Schema from "effect/Schema"
import { READS } from "../measures/measure.ts"
import { SCRIPT_INPUT, SCRIPT_OUTPUT, SCRIPT_PLACES } from "../scripting/unit-fields.ts"
import { Step } from "../steps/step.ts"
import { StoredAnswer } from "../steps/stored-answer.ts"
import { KeptRows } from "../table/facts.ts"
import { RowList } from "../table/row-list.ts"
import { Verdict } from "./passing-row.ts"

// What a unit of a pass is given, and what it gives back.

const SentOperation = Schema.Union(
  Schema.Struct({ step: Step.omit("code", "waiting"), waits: Schema.optional(Schema.Boolean) }),
  Schema.Struct({ measure: Schema.String, version: Schema.Number, settings: Schema.Unknown }),
)
export type SentOperation = typeof SentOperation.Type

export const PassInput = Schema.Struct({
  operations: Schema.Array(SentOperation),
  reads: Schema.Literal(...READS),
  /** Stands for `list`, `originals`, `columns`, `joined` and `answers`. */
  rows: Schema.String,
  /** For a step that takes groups, how many rows each has. */
  groups: Schema.optional(Schema.Array(Schema.Number)),
  /** Random for a caller's function, since nothing tells whether that is the same as last time. */
  once: Schema.NullOr(Schema.String),
  /** For the media that a step makes. */
  inspection: Schema.NullOr(Inspection),
  ...SCRIPT_INPUT,
})

/** By the name of a column or a table, a value or null for each row. */
const ValueLists = Schema.Array(Schema.Tuple(Schema.String, Schema.Array(Schema.Unknown)))

export const PassPlaces = Schema.Struct({
  /** For each operation, a step's code or a measure's places. */
  codes: Schema.Array(Schema.Unknown),
  list: RowList,
  /** The same rows as their sources have them, if that is wanted and differs. */
  originals: Schema.NullOr(RowList),
  columns: ValueLists,
  joined: ValueLists,
  /** For a step that waits, by the row's whole id. */
  answers: Schema.Array(Schema.Tuple(Schema.String, StoredAnswer)),
  fragment: Address,
  ...SCRIPT_PLACES,
})

export type PassGiven = typeof PassInput.Type & typeof PassPlaces.Type

/** A changed row's media item: its own at an index, another row's, a new path, or new bytes in the fragment. */
export const MediaSource = Schema.Union(
  Schema.Number,
  Schema.Struct({ of: Schema.Number, item: Schema.Number }),
  Schema.String,
  Schema.Struct({ made: Inspected, offset: Schema.Number }),
)
export type MediaSource = typeof MediaSource.Type

/** A row that a step has made from the one at the index `parent`, as number `place` of its list. */
const MadeRow = Schema.Struct({
  parent: Schema.Number,
  place: Schema.Number,
  verdict: Schema.Number,
  media: Schema.Array(MediaSource),
})
export type MadeRow = typeof MadeRow.Type

export const PassOutput = Schema.Struct({
  /** The distinct ones, and each row's place among them in 32 bits. */
  verdicts: Schema.Array(Verdict),
  verdictNumbers: Bytes,
  /** The rows that were changed or made, and not stopped. Those made follow their parent. Absent for a pass without steps. */
  kept: Schema.optional(KeptRows),
  /** By a row's index, for each changed row whose media is no longer the same items in the same order. */
  media: Schema.Array(Schema.Tuple(Schema.Number, Schema.Array(MediaSource))),
  made: Schema.Array(MadeRow),
  /** For each measure, a value or null for each row. */
  values: Schema.Array(Schema.Array(Schema.Unknown)),
  ...SCRIPT_OUTPUT,
})
export type PassOutput = typeof PassOutput.Type
