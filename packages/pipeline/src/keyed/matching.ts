import { usageError } from "@trajmill/engine/errors"
import { TextIndex } from "@trajmill/engine/packed-texts"
import { quote } from "@trajmill/model/finding"
import type { Catalog } from "../read/catalog.ts"
import type { Place } from "../table/row.ts"
import type { KeyedFile } from "./keyed-file.ts"

/** Which rows the ids of a file name. */
export interface Match {
  /** The number of the id that names this row, if any does. */
  numberOf(row: Pick<Place, "ordinal">): number | undefined
  /** The number that `numberOf` gives for the row which one of the file's ids means. */
  numberOfId(id: string): number | undefined
  /** The numbers of the ids that name no row. */
  readonly unmatched: Uint32Array
}

type Named = Pick<Place, "id" | "source" | "ordinal">

/** A rejected row has an id too, and a file that names it has made no mistake. */
function* recordsOf({ rows, passedOver, problems }: Catalog): Generator<Named> {
  yield* rows
  yield* passedOver
  for (const { place } of problems) if (place.id !== null) yield place
}

const BY_FULL_ID = -1
const REPEATED = -2
const COPY = /#\d+$/

const shortIdOf = ({ id, source }: Named) => (id as string).slice(source.name.length + 1)

/** A mix writes extra copies as ID#1. Whoever marks one means the row, unless a source has that very id. */
function originalsIn(catalog: Catalog) {
  const taken = new Set<string | null>()
  for (const record of recordsOf(catalog))
    if (COPY.test(record.id as string)) taken.add(record.id).add(shortIdOf(record))
  return (id: string) => (taken.has(id) ? id : id.replace(COPY, ""))
}

/**
 * An id is whole, or as in its source. Throws `UsageError` for a short one that two sources have, and for a row that a
 * table names twice.
 */
export function matchIds(catalog: Catalog, { ids, option, typed }: KeyedFile, isTable: boolean): Match {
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
  for (const record of recordsOf(catalog)) {
    const { source, ordinal } = record
    const short = shortIdOf(record)
    const number = numbers.find(short)
    if (number === undefined || owners[number] === BY_FULL_ID) continue
    const owner = sources.indexOf(source.name)
    const other = owners[number] as number
    const full = record.id as string
    if (other !== 0 && other !== owner)
      throw refusal(
        `${quote(short)} is an id in both ${sources[other]} and ${source.name}. Write it in full, as ${quote(full)}.`,
      )
    if (isTable && byOrdinal[ordinal] !== -1 && byOrdinal[ordinal] !== number)
      throw refusal(`has both ${quote(short)} and ${quote(full)}, which are one row. ${once}`)
    byOrdinal[ordinal] = number
    owners[number] = owner
  }
  return {
    numberOf: ({ ordinal }) => (byOrdinal[ordinal] === -1 ? undefined : byOrdinal[ordinal]),
    numberOfId: (id) => numbers.find(meant(id)),
    unmatched: new Uint32Array(owners.length).map((_, number) => number).filter((number) => owners[number] === 0),
  }
}
