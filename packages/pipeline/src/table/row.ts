import type { RowLabels } from "@trajmill/dialects/exporter"
import type { Finding } from "@trajmill/model/finding"
import { TRAIN } from "../options/sides.ts"
import type { NamedSource } from "../sources/source-plan.ts"
import { type Cells, type Column, countColumn, labelColumn } from "./columns.ts"
import { DIGEST_WORDS } from "./digests.ts"
import { FACT, type Profile } from "./facts.ts"
import type { Fragment, RowPointer } from "./fragment.ts"
import type { ShowsMedia } from "./media-roles.ts"
import { type Records, ROW, type SharedProfile, VERSION } from "./records.ts"

/** Where a record was read in this run. */
export interface Place extends Pick<Finding, "file" | "row" | "line" | "id"> {
  readonly source: { readonly name: string }
  /** Rises with the order of the sources, and stays with a row whatever changes it. */
  readonly ordinal: number
}

/** The version that a row has now, if that is not the one that was read. */
export const CURRENT = countColumn("current version")
/** The version that a row had before any step or mending, if one of them has changed it. */
export const BEFORE = countColumn("version before")
/** The side that a holdout gave the row. */
export const SIDE = labelColumn<string>("side")
/** What `--licence` says of the row. */
export const LICENCE = labelColumn<string | null>("licence")
/** The licences of all the rows that a step has made this one of, where they differ. */
export const JOINT_LICENCE = labelColumn<string | null>("joint licence")
/** Set on the extra copies that a mix makes. They count as repeated, and under nothing else. */
export const REPEAT = labelColumn<true>("repeat")

export type ColumnCells = ReadonlyMap<Column<unknown>, Cells<unknown>>

const NO_COLUMNS: ColumnCells = new Map()

/** A row that was made from another has that one's values, where it has none of its own. */
function inheritedValue<A>(records: Records, cells: Cells<A> | undefined, number: number): A | undefined {
  if (!records.hasChildren) return cells?.get(number)
  for (let row: number | undefined = number; cells && row !== undefined; row = records.parentOf(row)) {
    const value = cells.get(row)
    if (value !== undefined) return value
  }
  return undefined
}

const digestWords = new Uint32Array(DIGEST_WORDS)
const digestBytes = Buffer.from(digestWords.buffer)

/** A view of one row of a table. It is made when it is wanted, so compare rows by their `number`. */
export class Row implements Place, RowLabels, ShowsMedia {
  readonly version: number

  constructor(
    readonly records: Records,
    /** It stays with the row, whatever changes it. */
    readonly number: number,
    private readonly columns: ColumnCells = NO_COLUMNS,
    version?: number,
  ) {
    this.version = version ?? (records.hasChildren ? (this.get(CURRENT) ?? records.rootOf(number)) : number)
  }

  get<A>(column: Column<A>): A | undefined {
    return inheritedValue(this.records, this.columns.get(column) as Cells<A> | undefined, this.number)
  }

  /** This row as it was in another version, without what the export has learnt of it. */
  inVersion(version: number | undefined): Row | undefined {
    return version === undefined ? undefined : new Row(this.records, this.number, NO_COLUMNS, version)
  }

  /** The row as it was before any step, if one changed it or its images were mended. */
  get before(): Row | undefined {
    return this.inVersion(this.get(BEFORE))
  }

  /** Its number, and then those of the rows that it was made from. */
  get lineage(): number[] {
    const numbers: number[] = []
    for (let row: number | undefined = this.number; row !== undefined; row = this.records.parentOf(row))
      numbers.push(row)
    return numbers
  }

  /** The id of the source's record that it was made from, through any number of steps and runs. */
  get ancestorId(): string | undefined {
    // A mix's copy is the same row again, and no part of it.
    return this.records.ancestorIdOf(this.isRepeat ? (this.records.parentOf(this.number) as number) : this.number)
  }

  get isRepeat(): boolean {
    return this.get(REPEAT) === true
  }

  get id(): string {
    return this.records.idOf(this.number)
  }
  /** Without the name of its source. */
  get ownId(): string {
    return this.records.ownIdOf(this.number)
  }
  /** A hash of its id, by which rows are cut into units and shards. */
  get rank(): number {
    return this.records.rows.get(this.number, ROW.rank)
  }
  get source(): NamedSource {
    return this.records.groupOf(this.number).source
  }
  get file(): string {
    return this.records.groupOf(this.number).file
  }
  get row(): number | null {
    return this.records.rows.get(this.number, ROW.row) || null
  }
  get line(): number | null {
    return this.records.rows.get(this.number, ROW.line) || null
  }
  get ordinal(): number {
    return this.records.rows.get(this.number, ROW.ordinal)
  }
  get positions(): RowLabels["positions"] {
    return this.records.positionsOf(this.number) ?? [{ file: this.file, row: this.row ?? 0 }]
  }
  /** Null unless the row's source has splits, or this export's holdout gave the row a side. */
  get split(): string | null {
    return this.get(SIDE) ?? this.records.groupOf(this.number).split
  }
  get isTrain(): boolean {
    return (this.split ?? TRAIN) === TRAIN
  }
  get licence(): string | null {
    const joint = this.get(JOINT_LICENCE)
    if (joint !== undefined) return joint
    const declared = this.get(LICENCE)
    return declared === undefined ? this.profile.licence : declared
  }

  private fact(field: number): number {
    return this.records.versions.get(this.version, field)
  }
  private get profile(): SharedProfile {
    return this.records.profiles.values[this.fact(FACT.profile)] as SharedProfile
  }
  get kind(): Profile["kind"] {
    return this.profile.kind
  }
  get domain(): string {
    return this.profile.domain
  }
  get modality(): Profile["modality"] {
    return this.profile.modality
  }
  get dialect(): string {
    return this.profile.dialect
  }
  get turns(): number {
    return this.profile.turns
  }
  get calls(): Profile["calls"] {
    return this.profile.calls
  }
  get videos(): Profile["videos"] {
    return this.profile.videos
  }
  get frameRate(): Profile["frameRate"] {
    return this.profile.frameRate
  }
  get traits(): Profile["traits"] {
    return this.profile.traits
  }
  get videoFps(): Profile["videoFps"] {
    return this.profile.videoFps
  }
  get mediaRoles(): ShowsMedia["mediaRoles"] {
    return this.profile.mediaRoles
  }
  get hasMedia(): boolean {
    return this.fact(VERSION.media) !== 0
  }
  get mediaIds(): ShowsMedia["mediaIds"] {
    return this.records.mediaIdsOf(this.version)
  }
  /** About the bytes that the row takes in a shard, without media. */
  get weight(): number {
    return this.fact(FACT.weight)
  }

  get pointer(): RowPointer {
    return {
      fragment: this.records.fragments[this.fact(VERSION.fragment)] as Fragment,
      offset: this.fact(FACT.offsetHigh) * 2 ** 32 + this.fact(FACT.offsetLow),
      length: this.fact(FACT.length),
    }
  }

  copyDigests(into: Uint32Array, start: number): void {
    for (let word = 0; word < DIGEST_WORDS; word++) into[start + word] = this.fact(FACT.digests + word)
  }

  /** Short hashes of the messages, the tools, the targets and all else, joined. */
  get digests(): string {
    this.copyDigests(digestWords, 0)
    return digestBytes.toString("hex")
  }
}

/** A set of rows, at a byte each. */
export class RowSet {
  private held = new Uint8Array(1 << 10)

  constructor(rows: Iterable<Row> = []) {
    for (const row of rows) this.add(row)
  }

  has({ number }: Row): boolean {
    return this.held[number] === 1
  }

  /** Says whether the set had the row. */
  delete(row: Row): boolean {
    if (!this.has(row)) return false
    this.held[row.number] = 0
    return true
  }

  /** Says whether the row is new to the set. */
  add(row: Row): boolean {
    if (this.has(row)) return false
    if (row.number >= this.held.length) this.held = Buffer.concat([this.held], 2 * row.number)
    this.held[row.number] = 1
    return true
  }
}
