import { Dictionary } from "@trajmill/engine/collections"
import { Bytes } from "@trajmill/engine/parcel"
import { Problem } from "@trajmill/model/finding"
import * as Schema from "effect/Schema"
import { JoinedKeys } from "./path-runs.ts"
import type { Decoded } from "./stages.ts"

// What a unit tells the main thread of each record, in columns. An object for each would take longer to print and to
// parse than the record took to read.

const optional = Schema.optional
const Text = Schema.String

const Group = Schema.Struct({
  file: Text,
  source: optional(Text),
  split: optional(Text),
  splitColumn: optional(Text),
  hasId: Schema.Boolean,
})
type Group = typeof Group.Type

const Positions = Schema.Array(Schema.Struct({ file: Text, row: Schema.Number }))

/** A record's numbers. Its row and line count from the start of the slice, and 0 is none. */
const GROUP = 0
const ROW = 1
const LINE = 2
const ID_END = 3
const PROBLEMS = 4
/** 0 for none, and else 1 more than `Decoded.place`. */
const PLACE = 5
const MERGED = 6
const FIELDS = 7

export const DecodedRecords = Schema.Struct({
  numbers: Bytes,
  groups: Schema.Array(Group),
  /** Joined. */
  ids: Text,
  problems: Schema.Array(Schema.Array(Problem)),
  /** For each record. Null unless it is one of the kept rows; with no error either, it only carries a warning. */
  media: Schema.Array(Schema.NullOr(JoinedKeys)),
  /** By the record's place, where else it stands. */
  alsoAt: Schema.Record({ key: Text, value: Positions }),
  /** By the record's place, the reason that a reading script gave for leaving it out. */
  reasons: Schema.Record({ key: Text, value: Text }),
  /** By the record's place, its `Decoded.parentId`. */
  parentIds: Schema.Record({ key: Text, value: Text }),
  takenKeys: Schema.Record({ key: Text, value: Text }),
})
export type DecodedRecords = typeof DecodedRecords.Type

export class RecordGatherer {
  private readonly numbers: number[] = []
  private readonly groups = new Dictionary<Group>()
  private readonly problems = new Dictionary<ReadonlyArray<Problem>>()
  private readonly media: (JoinedKeys | null)[] = []
  private readonly alsoAt: Record<string, typeof Positions.Type> = {}
  private readonly reasons: Record<string, string> = {}
  private readonly parentIds: Record<string, string> = {}
  private readonly takenKeys: Record<string, string> = {}
  private readonly ids: string[] = []
  private idEnd = 0
  private lastGroup = 0

  add(
    { record, id, source, draft, problems, filtered, splitColumn, parentId, place = -1, mergedRecords = 0 }: Decoded,
    media: JoinedKeys | null,
  ): void {
    const split = draft?.split ?? undefined
    const group = this.numberOf({ file: record.file, source, split, splitColumn, hasId: id !== null })
    this.ids.push(id ?? "")
    this.idEnd += id?.length ?? 0
    const found = this.problems.numberOf(problems, problems.length === 0 ? "" : undefined)
    if (record.alsoAt?.length) this.alsoAt[this.media.length] = record.alsoAt
    if (filtered !== undefined) this.reasons[this.media.length] = filtered
    if (parentId !== undefined) this.parentIds[this.media.length] = parentId
    if (draft?.takenKeys) Object.assign(this.takenKeys, draft.takenKeys)
    this.numbers.push(group, record.row, record.line ?? 0, this.idEnd, found, place + 1, mergedRecords)
    this.media.push(media)
  }

  private numberOf(group: Group) {
    const last = this.groups.values[this.lastGroup]
    const isSame =
      last?.file === group.file &&
      last.source === group.source &&
      last.split === group.split &&
      last.splitColumn === group.splitColumn &&
      last.hasId === group.hasId
    if (!isSame) this.lastGroup = this.groups.numberOf(group)
    return this.lastGroup
  }

  finish(): DecodedRecords {
    const { groups, problems, media, alsoAt, reasons, parentIds, takenKeys } = this
    const numbers = new Uint8Array(new Uint32Array(this.numbers).buffer)
    return {
      numbers,
      groups: groups.values,
      ids: this.ids.join(""),
      problems: problems.values,
      media,
      alsoAt,
      reasons,
      parentIds,
      takenKeys,
    }
  }
}

export interface DecodedRecord {
  readonly group: Group
  readonly row: number
  readonly line: number
  readonly idStart: number
  readonly idEnd: number
  readonly place: number | undefined
  readonly mergedRecords: number
  readonly problems: ReadonlyArray<Problem>
  readonly media: JoinedKeys | null
  readonly alsoAt: typeof Positions.Type | undefined
  readonly reason: string | undefined
  readonly parentId: string | undefined
}

export function* eachRecord({
  numbers: bytes,
  groups,
  problems,
  media,
  alsoAt,
  reasons,
  parentIds,
}: DecodedRecords): Generator<DecodedRecord> {
  // A copy, since numbers must start at a multiple of their width.
  const numbers = new Uint32Array(new Uint8Array(bytes).buffer)
  for (let place = 0, at = 0; place < media.length; place++, at += FIELDS) {
    yield {
      group: groups[numbers[at + GROUP] as number] as Group,
      row: numbers[at + ROW] as number,
      line: numbers[at + LINE] as number,
      idStart: place === 0 ? 0 : (numbers[at - FIELDS + ID_END] as number),
      idEnd: numbers[at + ID_END] as number,
      place: numbers[at + PLACE] === 0 ? undefined : (numbers[at + PLACE] as number) - 1,
      mergedRecords: numbers[at + MERGED] as number,
      problems: problems[numbers[at + PROBLEMS] as number] as ReadonlyArray<Problem>,
      media: media[place] as JoinedKeys | null,
      alsoAt: alsoAt[place],
      reason: reasons[place],
      parentId: parentIds[place],
    }
  }
}
