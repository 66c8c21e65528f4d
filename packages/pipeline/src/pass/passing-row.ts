import type { NamedDraft } from "@trajmill/dialects/plain/print"
import { Problem } from "@trajmill/model/finding"
import * as Schema from "effect/Schema"
import { OriginalRow } from "../geometry/original.ts"
import { PROOFS } from "../measures/marks.ts"
import type { MeasuredRow } from "../measures/measure.ts"
import type { Column } from "../table/columns.ts"
import type { OpenedRow, RowMedia } from "../table/opened.ts"

/** What the steps of a pass have made of a row. They are numbered from 0, within the pass. */
export const Verdict = Schema.Struct({
  changedBy: Schema.Array(Schema.Number),
  /** What steps remarked on, for the summary. */
  notes: Schema.Array(Schema.Tuple(Schema.Number, Schema.String)),
  problems: Schema.Array(Problem),
  /** The step after which the row does not go on. With neither a reason nor a fate, that has rejected it. */
  stop: Schema.optional(
    Schema.Struct({
      step: Schema.Number,
      reason: Schema.optional(Schema.String),
      fate: Schema.optional(Schema.Literal("split", "merged")),
    }),
  ),
})
export type Verdict = typeof Verdict.Type

export const UNTOUCHED: Verdict = { changedBy: [], notes: [], problems: [] }

/** Whether the row goes on in a new version. */
export const isKept = ({ changedBy, stop }: Verdict): boolean => changedBy.length > 0 && !stop

/** A media item, as the row that came with it has it. */
export interface MediaOwner {
  readonly row: PassingRow
  readonly item: number
}

/** What the main thread has sent along with a row. */
export interface Sent {
  column(name: string): unknown
  joined(table: string): string | undefined
}

export const NOTHING_SENT: Sent = { column: () => undefined, joined: () => undefined }

/** A row on its way through a pass. */
export class PassingRow implements MeasuredRow {
  draft: NamedDraft
  media: RowMedia
  verdict: Verdict = UNTOUCHED
  /** The same for rows that a step gets together. */
  group: number | undefined
  /** Set if the row's group has one list of media: where each item of that came from. */
  owners: ReadonlyArray<MediaOwner> | undefined
  /** The rows that a step has made from it, each with its place in the step's list. */
  made: { readonly place: number; readonly row: PassingRow }[] | undefined
  private source: OriginalRow | undefined

  /** `asRead` is the row as its source has it. */
  constructor(
    opened: OpenedRow,
    private readonly sent: Sent = NOTHING_SENT,
    private readonly asRead: NamedDraft = opened.draft,
  ) {
    this.draft = opened.draft
    this.media = opened.media
  }

  get id(): string {
    return `${this.draft.source}/${this.draft.id}`
  }

  get original(): OriginalRow {
    this.source ??= new OriginalRow(this.asRead, this.get(PROOFS))
    return this.source
  }

  get<A>({ name }: Column<A>): A | undefined {
    return (this.sent.column(name) ?? undefined) as A | undefined
  }

  joined(table: string): string | undefined {
    return this.sent.joined(table)
  }
}
