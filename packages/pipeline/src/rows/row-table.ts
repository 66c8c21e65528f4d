import type { Position } from "@trajmill/dialects/exporter"
import { Dictionary, getOrAdd } from "@trajmill/engine/collections"
import { keyOf } from "@trajmill/engine/digest"
import type { Address } from "@trajmill/engine/files"
import { NumberTable } from "@trajmill/engine/number-table"
import type { ByteBuilder } from "@trajmill/io/byte-builder"
import type { NamedSource } from "../sources/source-plan.ts"
import { DIGEST_LENGTH } from "./digests.ts"
import type { KeptRows, Profile } from "./facts.ts"
import { FACT, FACT_BYTES } from "./facts.ts"
import type { ShowsMedia } from "./media-roles.ts"
import { expandRoles } from "./media-roles.ts"

/** Where the rest of a row's record lies, after its facts. Each field has 32 bits. */
export const PLACE = {
  fragment: FACT_BYTES,
  group: FACT_BYTES + 4,
  ordinal: FACT_BYTES + 8,
  row: FACT_BYTES + 12,
  line: FACT_BYTES + 16,
  idStart: FACT_BYTES + 20,
  idEnd: FACT_BYTES + 24,
  lists: FACT_BYTES + 28,
} as const
const RECORD_BYTES = FACT_BYTES + 32
const BLOCK_BITS = 12
const BLOCK_MASK = (1 << BLOCK_BITS) - 1

/** What neighbouring rows of one file have in common. */
export interface RowGroup {
  readonly source: NamedSource
  readonly file: string
  /** Null until all rows of the source are read, and then if it holds none out. */
  split: string | null
  /** The rows' own ids, joined. Without them, a row's `idStart` is its number in its source, and that is its id. */
  readonly ids: string | undefined
}

/** A row's place in the run. A row or a line of 0 is none. */
export type RecordPlace = Readonly<Record<Exclude<keyof typeof PLACE, "fragment" | "lists">, number>>

export interface SharedProfile extends Omit<Profile, "roleRuns">, Pick<ShowsMedia, "mediaRoles"> {}

export interface Fragment extends Address {
  /** Where its previews begin. */
  readonly previews: number
}

/** One unit's kept rows, with the numbers that the table gives to what they share. */
export interface Delivery {
  readonly facts: DataView
  readonly profiles: ReadonlyArray<number>
  readonly fragment: number
}

const NONE: ReadonlyArray<never> = []

/**
 * The rows of a run, at 100 bytes each outside the heap. What rows share is kept once, and they hold its number.
 * `CatalogEntry` reads it.
 */
export class RowTable {
  readonly groups: RowGroup[] = []
  readonly fragments: Fragment[] = []
  readonly profiles = new Dictionary<SharedProfile>()
  count = 0
  private readonly blocks: { readonly bytes: Buffer; readonly view: DataView }[] = []
  private readonly callLists = new Dictionary<Profile["calls"]>()
  private readonly roleLists = new Map<string, ShowsMedia["mediaRoles"]>()
  private readonly files = new Dictionary<string>()
  /** For a row: how many media ids, those, how many numbers for its positions or -1, those. A row with neither has 0. */
  private readonly lists = new NumberTable([Int32Array])

  constructor() {
    this.lists.add([0])
  }

  receive({ facts, profiles, previews }: KeptRows, { uri, file }: Address): Delivery {
    const numberOf = ({ roleRuns, calls, ...labels }: Profile) => {
      const [roles, callList] = [JSON.stringify(roleRuns), this.callLists.numberOf(calls)]
      const mediaRoles = getOrAdd(this.roleLists, roles, () => expandRoles(roleRuns))
      const shared = Object.assign(labels, { calls: this.callLists.values[callList] as Profile["calls"], mediaRoles })
      return this.profiles.numberOf(shared, keyOf({ ...labels, calls: callList, mediaRoles: roles }))
    }
    return {
      facts: new DataView(facts.buffer, facts.byteOffset, facts.length),
      profiles: profiles.map(numberOf),
      fragment: this.fragments.push({ uri, file, previews }) - 1,
    }
  }

  /** Adds the delivery's row number `kept`. `positions` are left out if they are only the row's own place. */
  add(
    { facts, profiles, fragment }: Delivery,
    kept: number,
    placement: RecordPlace,
    mediaIds: ReadonlyArray<number>,
    positions?: ReadonlyArray<Position>,
  ): number {
    if ((this.count & BLOCK_MASK) === 0) {
      const bytes = Buffer.allocUnsafeSlow(RECORD_BYTES << BLOCK_BITS)
      this.blocks.push({ bytes, view: new DataView(bytes.buffer) })
    }
    const [{ view }, start] = [this.blockOf(this.count), startOf(this.count)]
    const set = (field: number, value: number) => view.setUint32(start + field, value, true)
    for (let field = 0; field < FACT_BYTES; field += 4) set(field, facts.getUint32(kept * FACT_BYTES + field, true))
    set(FACT.profile, profiles[this.whole(this.count, FACT.profile)] as number)
    set(PLACE.fragment, fragment)
    set(PLACE.group, placement.group)
    set(PLACE.ordinal, placement.ordinal)
    set(PLACE.row, placement.row)
    set(PLACE.line, placement.line)
    set(PLACE.idStart, placement.idStart)
    set(PLACE.idEnd, placement.idEnd)
    const places = positions?.flatMap(({ file, row }) => [this.files.numberOf(file, file), row])
    const hasLists = mediaIds.length > 0 || places
    set(
      PLACE.lists,
      hasLists ? this.addLists([mediaIds.length].concat(mediaIds, places?.length ?? -1, places ?? [])) : 0,
    )
    return this.count++
  }

  private addLists(numbers: ReadonlyArray<number>) {
    for (const number of numbers) this.lists.add([number])
    return this.lists.length - numbers.length
  }

  private blockOf(row: number) {
    return this.blocks[row >>> BLOCK_BITS] as (typeof this.blocks)[number]
  }

  whole(row: number, field: number): number {
    return this.blockOf(row).view.getUint32(startOf(row) + field, true)
  }

  double(row: number, field: number): number {
    return this.blockOf(row).view.getFloat64(startOf(row) + field, true)
  }

  /** Writes digests of a row in hex, from the `first` up to the `end`. */
  writeDigests(out: ByteBuilder, row: number, first: number, end: number): void {
    const start = startOf(row) + FACT.digests
    out.hex(this.blockOf(row).bytes, start + (first * DIGEST_LENGTH) / 2, start + (end * DIGEST_LENGTH) / 2)
  }

  digestsOf(row: number): string {
    return this.blockOf(row).bytes.toString("hex", startOf(row) + FACT.digests, startOf(row) + FACT.question)
  }

  groupOf(row: number): RowGroup {
    return this.groups[this.whole(row, PLACE.group)] as RowGroup
  }

  idOf(row: number): string {
    return idIn(this.groupOf(row), this.whole(row, PLACE.idStart), this.whole(row, PLACE.idEnd))
  }

  placementOf(row: number): RecordPlace {
    const { fragment: _fragment, lists: _lists, ...fields } = PLACE
    return Object.fromEntries(Object.entries(fields).map(([name, at]) => [name, this.whole(row, at)])) as RecordPlace
  }

  mediaIdsOf(row: number): ReadonlyArray<number> {
    const start = this.whole(row, PLACE.lists)
    if (start === 0) return NONE
    const mediaIds = new Array<number>(this.lists.get(start, 0))
    for (let at = 0; at < mediaIds.length; at++) mediaIds[at] = this.lists.get(start + 1 + at, 0)
    return mediaIds
  }

  /** As they were given to `add`. */
  positionsOf(row: number): Position[] | undefined {
    const { lists } = this
    const mediaAt = this.whole(row, PLACE.lists)
    if (mediaAt === 0) return undefined
    const start = mediaAt + 1 + lists.get(mediaAt, 0)
    if (lists.get(start, 0) === -1) return undefined
    const positions: Position[] = []
    for (let at = start + 1; at <= start + lists.get(start, 0); at += 2)
      positions.push({ file: this.files.values[lists.get(at, 0)] as string, row: lists.get(at + 1, 0) })
    return positions
  }
}

const startOf = (row: number) => (row & BLOCK_MASK) * RECORD_BYTES

export const idIn = ({ source, ids }: RowGroup, start: number, end: number): string =>
  `${source.name}/${ids === undefined ? start : ids.slice(start, end)}`
