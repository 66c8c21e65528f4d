import { usageError } from "@trajmill/engine/errors"
import { TextIndex } from "@trajmill/engine/packed-texts"
import { quote } from "@trajmill/model/finding"
import type { Catalog } from "../read/catalog.ts"
import type { Place, Row } from "../table/row.ts"
import type { KeyedFile } from "./keyed-file.ts"

/** Which rows the ids of a file name. */
export interface Match {
  /** The number of the id that names this row, or else one that it was made from. */
  numberOf(row: Row): number | undefined
  /** Whether an id may name a row that a step will make from this one. */
  leadsTo(row: Row): boolean
  /** The number that `numberOf` gives for the row which one of the file's ids means. */
  numberOfId(id: string): number | undefined
  /** The numbers of the ids that name no row. */
  readonly unmatched: Uint32Array
  /** The numbers of the ids that may name rows which a step will make. */
  readonly awaited: Uint32Array
}

type Named = Pick<Place, "id" | "source" | "ordinal">

/** The records that a reading script or an earlier run has made rows of, each with the ordinal of one such row. */
function* formerParentsIn({ rows }: Catalog): Generator<Named> {
  for (const row of rows.records.hasFormerParents ? rows : []) {
    const { ancestorId: id, source, ordinal } = row
    if (id !== undefined) yield { id, source, ordinal }
  }
}

/** A rejected row has an id too, and a file that names it has made no mistake. */
function* recordsOf({ rows, passedOver, problems }: Catalog): Generator<Named> {
  yield* rows
  yield* passedOver
  for (const { place } of problems) if (place.id !== null) yield place
}

const BY_FULL_ID = -1
const REPEATED = -2
const AWAITED = -3
const PLACE_IN_LIST = /\/\d+$/
const COPY = /#\d+$/

const shortIdOf = ({ id, source }: Named) => (id as string).slice(source.name.length + 1)

/** A mix writes extra copies as ID#1. Whoever marks one means the row, unless a source has that very id. */
function originalsIn(catalog: Catalog) {
  const taken = new Set<string | null>()
  for (const record of recordsOf(catalog))
    if (COPY.test(record.id as string)) taken.add(record.id).add(shortIdOf(record))
  return (id: string) => (taken.has(id) ? id : id.replace(COPY, ""))
}

/** The ids of the rows from which a step could make one with this id. */
export function* ancestorsOf(id: string): Generator<string> {
  for (let rest = id; PLACE_IN_LIST.test(rest); yield rest) rest = rest.replace(PLACE_IN_LIST, "")
}

/**
 * An id is whole, or as in its source. Throws `UsageError` for a short one that two sources have, and for a row that a
 * table names twice. With `makesRows`, an id may be that of a row which is still to be made.
 */
export function matchIds(
  catalog: Catalog,
  { ids, option, typed }: KeyedFile,
  { isTable, makesRows }: { readonly isTable: boolean; readonly makesRows: boolean },
): Match {
  const refusal = (problem: string) => usageError(`${option}: ${typed}: ${problem}`)
  const once = "A table has one record for each row."
  const meant = isTable ? (id: string) => id : originalsIn(catalog)
  const numbers = new TextIndex(ids.length, (number) => meant(ids.get(number)))
  // For each id: 0 while it names no row, then BY_FULL_ID, or else the number of its source, from 1.
  const owners = new Int32Array(ids.length)
  for (let number = 0; number < ids.length; number++) {
    if (numbers.add(number)) continue
    if (isTable) throw refusal(`has the id ${quote(ids.get(number))} twice. ${once}`)
    owners[number] = REPEATED
  }
  let last = 0
  for (const { ordinal } of recordsOf(catalog)) last = Math.max(last, ordinal)
  const byOrdinal = new Int32Array(last + 1).fill(-1)
  const sources = ["", ...catalog.sources.map(({ name }) => name)]

  for (const { id, ordinal } of recordsOf(catalog)) {
    const number = numbers.find(id as string)
    if (number !== undefined) {
      byOrdinal[ordinal] = number
      owners[number] = BY_FULL_ID
    }
  }
  /** Says whether the id with this number means the record. One that is some row's whole id is no row's short one. */
  function claim(number: number, record: Named, isFullId: boolean): boolean {
    const other = owners[number] as number
    if (!isFullId && other === BY_FULL_ID) return false
    const owner = isFullId ? BY_FULL_ID : sources.indexOf(record.source.name)
    if (!isFullId && other !== 0 && other !== owner) {
      const both = `${quote(shortIdOf(record))} is an id in both ${sources[other]} and ${record.source.name}.`
      throw refusal(`${both} Write it in full, as ${quote(record.id as string)}.`)
    }
    owners[number] = owner
    return true
  }
  for (const record of recordsOf(catalog)) {
    const { ordinal } = record
    const short = shortIdOf(record)
    const number = numbers.find(short)
    if (number === undefined || !claim(number, record, false)) continue
    if (isTable && byOrdinal[ordinal] !== -1 && byOrdinal[ordinal] !== number)
      throw refusal(`has both ${quote(short)} and ${quote(record.id as string)}, which are one row. ${once}`)
    byOrdinal[ordinal] = number
  }
  for (const parent of formerParentsIn(catalog)) {
    const byFullId = numbers.find(parent.id as string)
    const number = byFullId ?? numbers.find(shortIdOf(parent))
    if (number === undefined || !claim(number, parent, byFullId !== undefined)) continue
    // An id of the row itself comes first.
    if (byOrdinal[parent.ordinal] === -1) byOrdinal[parent.ordinal] = number
  }
  const numbersWhere = (owner: number): Uint32Array =>
    new Uint32Array(owners.length).map((_, number) => number).filter((number) => owners[number] === owner)
  const unknown = makesRows ? numbersWhere(0) : new Uint32Array()
  const ancestors = new Map<string, boolean>()
  for (const number of unknown) for (const id of ancestorsOf(meant(ids.get(number)))) ancestors.set(id, false)
  for (const row of ancestors.size > 0 ? catalog.rows : [])
    for (const id of [row.id, row.ownId]) if (ancestors.has(id)) ancestors.set(id, true)
  for (const number of unknown)
    if ([...ancestorsOf(meant(ids.get(number)))].some((id) => ancestors.get(id))) owners[number] = AWAITED

  function numberOfMade({ lineage, records }: Row): number | undefined {
    for (const row of lineage.slice(0, -1)) {
      const number = numbers.find(records.idOf(row)) ?? numbers.find(records.ownIdOf(row))
      if (number !== undefined && owners[number] === AWAITED) return number
    }
    return undefined
  }
  return {
    numberOf: (row) =>
      (ancestors.size > 0 ? numberOfMade(row) : undefined) ??
      (byOrdinal[row.ordinal] === -1 ? undefined : byOrdinal[row.ordinal]),
    leadsTo: (row) => ancestors.size > 0 && (ancestors.has(row.id) || ancestors.has(row.ownId)),
    numberOfId: (id) => numbers.find(meant(id)),
    unmatched: numbersWhere(0),
    awaited: numbersWhere(AWAITED),
  }
}
