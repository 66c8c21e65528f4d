import type { Position } from "@trajmill/dialects/exporter"
import { Dictionary, getOrAdd } from "@trajmill/engine/collections"
import { rankOfText } from "@trajmill/engine/cut"
import type { Address } from "@trajmill/engine/files"
import { NumberTable } from "@trajmill/engine/number-table"
import { PackedTexts } from "@trajmill/engine/packed-texts"
import type { NamedSource } from "../sources/source-plan.ts"
import { countColumn } from "./columns.ts"
import { FACT, FACT_WORDS, type KeptRows, type Profile } from "./facts.ts"
import type { Fragment } from "./fragment.ts"
import { expandRoles, type ShowsMedia } from "./media-roles.ts"

/** Where each field of a row's record lies. */
export const ROW = {
  group: 0,
  ordinal: 1,
  row: 2,
  line: 3,
  idStart: 4,
  idEnd: 5,
  rank: 6,
  positions: 7,
  parent: 8,
} as const
const ROW_WORDS = 9

/** Where the rest of a version's record lies, after its facts. */
export const VERSION = { fragment: FACT_WORDS, media: FACT_WORDS + 1 } as const
const VERSION_WORDS = FACT_WORDS + 2

const BLOCK_BITS = 12
const BLOCK_MASK = (1 << BLOCK_BITS) - 1

/** Records of 32-bit words, outside the heap. */
class Words {
  count = 0
  private readonly blocks: Uint32Array[] = []

  constructor(private readonly width: number) {}

  /** Adds a record that starts with `length` words of `from`. */
  add(from?: Uint32Array, start = 0, length = 0): number {
    if ((this.count & BLOCK_MASK) === 0) this.blocks.push(new Uint32Array(this.width << BLOCK_BITS))
    for (let field = 0; from && field < length; field++) this.set(this.count, field, from[start + field] as number)
    return this.count++
  }

  addCopy(record: number): number {
    return this.add(this.blocks[record >>> BLOCK_BITS], (record & BLOCK_MASK) * this.width, this.width)
  }

  get(record: number, field: number): number {
    return (this.blocks[record >>> BLOCK_BITS] as Uint32Array)[(record & BLOCK_MASK) * this.width + field] as number
  }

  set(record: number, field: number, value: number): void {
    ;(this.blocks[record >>> BLOCK_BITS] as Uint32Array)[(record & BLOCK_MASK) * this.width + field] = value
  }
}

/** What neighbouring rows of one file have in common. */
export interface RowGroup {
  readonly source: NamedSource
  readonly file: string
  /** Null until all rows of the source are read, and then if it holds none out. */
  split: string | null
  /** The rows' own ids, joined. Without them, a row's `idStart` is its number in its source, and that is its id. One of a
   * script's list adds its place there, which is `idEnd` less 1. */
  readonly ids: string | undefined
}

/** Where a row was read. A row or a line of 0 is none. `rank` is `rankOfText` of its id. */
export type RowPlace = Readonly<Record<Exclude<keyof typeof ROW, "positions" | "parent">, number>>

export interface SharedProfile extends Omit<Profile, "roleRuns">, Pick<ShowsMedia, "mediaRoles"> {}

/** One unit's kept rows, with the numbers that the records give to what they share. */
export interface ReceivedRows {
  readonly facts: Uint32Array
  readonly profiles: ReadonlyArray<number>
  readonly fragment: number
}

const NONE: ReadonlyArray<never> = []

/**
 * What a run knows of its rows: 36 bytes for each row, and 60 for each version of what a row says. A row that was read
 * has the version of its own number, and each step that changes it adds one. Nothing here is ever changed, so all
 * exports share it. `Row` reads it.
 */
export class Records {
  readonly rows = new Words(ROW_WORDS)
  readonly versions = new Words(VERSION_WORDS)
  readonly groups: RowGroup[] = []
  /** Whether any row was made from another. Most runs have none, and need not look for parents. */
  hasChildren = false
  /** Whether any row that was read was made from another: by a reading script, or by a run that stored it. */
  hasFormerParents = false
  readonly fragments: Fragment[] = []
  readonly profiles = new Dictionary<SharedProfile>()
  private readonly callLists = new Dictionary<Profile["calls"]>()
  private readonly roleLists = new Map<string, ShowsMedia["mediaRoles"]>()
  private readonly files = new Dictionary<string>()
  /** Of rows that were made from others. */
  private readonly madeIds = new PackedTexts()
  private readonly formerParentIds = new PackedTexts()
  private readonly formerParents = countColumn("former parent").newCells()
  /** Lists of numbers, each after its length. No list starts at 0. */
  private readonly lists = new NumberTable([Int32Array])

  constructor() {
    this.lists.add([0])
  }

  receive({ facts, profiles, fragment, sharedAt }: KeptRows, { uri, file }: Address): ReceivedRows {
    const numberOf = (profile: Profile): number => {
      const { roleRuns, calls, ...labels } = profile
      const mediaRoles = getOrAdd(this.roleLists, JSON.stringify(roleRuns), () => expandRoles(roleRuns))
      const shared = Object.assign(labels, { calls: this.callLists.shared(calls), mediaRoles })
      return this.profiles.numberOf(shared, JSON.stringify(profile))
    }
    return {
      // A copy, since words must start at a multiple of their width.
      facts: new Uint32Array(new Uint8Array(facts).buffer),
      profiles: profiles.map(numberOf),
      fragment: this.fragments.push({ uri, file, sha256: fragment.sha256, sharedAt }) - 1,
    }
  }

  /** Adds the unit's row number `kept` as a version. */
  addVersion({ facts, profiles, fragment }: ReceivedRows, kept: number, mediaIds: ReadonlyArray<number>): number {
    const { versions } = this
    const version = versions.add(facts, kept * FACT_WORDS, FACT_WORDS)
    versions.set(version, FACT.profile, profiles[versions.get(version, FACT.profile)] as number)
    versions.set(version, VERSION.fragment, fragment)
    if (mediaIds.length > 0) versions.set(version, VERSION.media, this.addList(mediaIds))
    return version
  }

  /** Adds a version with the text of another, and other media in its slots. */
  addVersionWithMedia(earlier: number, mediaIds: ReadonlyArray<number>): number {
    const version = this.versions.addCopy(earlier)
    this.versions.set(version, VERSION.media, this.addList(mediaIds))
    return version
  }

  /** Call it right after `addVersion`. `positions` are left out if they are only the row's own place. */
  addRow(place: RowPlace, positions?: ReadonlyArray<Position>): number {
    const { rows } = this
    const row = rows.add()
    rows.set(row, ROW.group, place.group)
    rows.set(row, ROW.ordinal, place.ordinal)
    rows.set(row, ROW.row, place.row)
    rows.set(row, ROW.line, place.line)
    rows.set(row, ROW.idStart, place.idStart)
    rows.set(row, ROW.idEnd, place.idEnd)
    rows.set(row, ROW.rank, place.rank)
    if (positions) {
      const numbers = positions.flatMap((position) => [this.files.numberOf(position.file, position.file), position.row])
      rows.set(row, ROW.positions, this.addList(numbers))
    }
    return row
  }

  /** Adds a row that is made from another. It was never in a source file, so it has no position there. */
  addChild(parent: number, ownId: string): number {
    const { rows } = this
    const row = rows.addCopy(parent)
    this.hasChildren = true
    rows.set(row, ROW.parent, parent + 1)
    rows.set(row, ROW.idStart, this.madeIds.add(ownId))
    rows.set(row, ROW.rank, rankOfText(this.idOf(row)))
    rows.set(row, ROW.positions, this.addList(NONE))
    return row
  }

  /** For a row that was read, and that was made from a record or a row which is not among this run's rows. */
  setFormerParent(row: number, id: string): void {
    const { formerParentIds: ids } = this
    this.hasFormerParents = true
    this.formerParents.set(row, ids.length > 0 && ids.get(ids.length - 1) === id ? ids.length - 1 : ids.add(id))
  }

  /** The id of the first record or row from which this one descends, in this run or an earlier one. */
  ancestorIdOf(row: number): string | undefined {
    const root = this.rootOf(row)
    const former = this.hasFormerParents ? this.formerParents.get(root) : undefined
    if (former !== undefined) return this.formerParentIds.get(former)
    return root === row ? undefined : this.idOf(root)
  }

  private addList(numbers: ReadonlyArray<number>): number {
    const start = this.lists.add([numbers.length])
    for (const number of numbers) this.lists.add([number])
    return start
  }

  private listAt(start: number): number[] {
    const numbers = new Array<number>(this.lists.get(start, 0))
    for (let at = 0; at < numbers.length; at++) numbers[at] = this.lists.get(start + 1 + at, 0)
    return numbers
  }

  /** Undefined for a row that was read. */
  parentOf(row: number): number | undefined {
    const parent = this.hasChildren ? this.rows.get(row, ROW.parent) : 0
    return parent === 0 ? undefined : parent - 1
  }

  /** The row that was read, from which this one descends. */
  rootOf(row: number): number {
    const parent = this.parentOf(row)
    return parent === undefined ? row : this.rootOf(parent)
  }

  groupOf(row: number): RowGroup {
    return this.groups[this.rows.get(row, ROW.group)] as RowGroup
  }

  /** Without the name of its source. */
  ownIdOf(row: number): string {
    const start = this.rows.get(row, ROW.idStart)
    if (this.parentOf(row) !== undefined) return this.madeIds.get(start)
    return ownIdIn(this.groupOf(row), start, this.rows.get(row, ROW.idEnd))
  }

  idOf(row: number): string {
    return `${this.groupOf(row).source.name}/${this.ownIdOf(row)}`
  }

  mediaIdsOf(version: number): ReadonlyArray<number> {
    const start = this.versions.get(version, VERSION.media)
    return start === 0 ? NONE : this.listAt(start)
  }

  /** As they were given to `addRow`. */
  positionsOf(row: number): Position[] | undefined {
    const start = this.rows.get(row, ROW.positions)
    if (start === 0) return undefined
    const numbers = this.listAt(start)
    const positions: Position[] = []
    for (let at = 0; at < numbers.length; at += 2)
      positions.push({ file: this.files.values[numbers[at] as number] as string, row: numbers[at + 1] as number })
    return positions
  }
}

export const ownIdIn = ({ ids }: RowGroup, start: number, end: number): string =>
  ids !== undefined ? ids.slice(start, end) : end === 0 ? String(start) : `${start}/${end - 1}`
