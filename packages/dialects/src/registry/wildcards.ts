import { elementTexts, memberTexts, objectText } from "@trajmill/io/json/text"
import { isObject } from "@trajmill/io/json/values"
import { holdsTurns } from "../chat/flat.ts"
import type { FiledRecord } from "../dialect.ts"
import { MAPPED_FIELDS, type Mapping } from "../mapping.ts"

// In a mapping's path, `*` stands for each entry of a list, as in `events.*.content`.

export const EACH = "*"

/** A value, with its JSON if the file is JSON. */
interface Piece {
  readonly value: unknown
  readonly json: string | undefined
}
type Entry = readonly [key: string, piece: Piece]

const NOTHING: Piece = { value: null, json: "null" }

function entriesOf({ value, json }: Piece): Entry[] {
  if (Array.isArray(value)) {
    const texts = json === undefined ? [] : elementTexts(json)
    return value.map((element, at) => [String(at), { value: element, json: texts[at] }])
  }
  const texts = json === undefined ? undefined : memberTexts(json)
  return Object.entries(isObject(value) ? value : {}).map(([key, own]) => [key, { value: own, json: texts?.get(key) }])
}

const listOf = (pieces: ReadonlyArray<Piece>, { json }: Piece): Piece => ({
  value: pieces.map(({ value }) => value),
  json: json && `[${pieces.map((piece) => piece.json)}]`,
})

const objectOf = (entries: ReadonlyArray<Entry>, { json }: Piece): Piece => ({
  value: Object.fromEntries(entries.map(([key, { value }]) => [key, value])),
  json: json && objectText(entries.map(([key, piece]) => [key, piece.json as string])),
})

/** Moves what lies at a path into `taken`, and gives what is left. A list's other entries keep their places. */
function without(piece: Piece, [step, ...rest]: ReadonlyArray<string>, taken: Piece[]): Piece | undefined {
  if (step === undefined) {
    if (piece.value !== null) taken.push(piece)
    return undefined
  }
  const entries = entriesOf(piece)
  if (entries.length === 0) return piece
  // A log may open with a header.
  const firstTurn = step === EACH && rest.length === 0 ? entries.findIndex(([, { value }]) => holdsTurns(value)) : 0
  const left = entries.map(([key, inner], at) =>
    (step === EACH ? at >= firstTurn : key === step) ? without(inner, rest, taken) : inner,
  )
  const last = left.findLastIndex(Boolean)
  if (last === -1) return undefined
  if (Array.isArray(piece.value))
    return listOf(
      left.slice(0, last + 1).map((inner) => inner ?? NOTHING),
      piece,
    )
  return objectOf(
    entries.flatMap(([key], at) => (left[at] ? [[key, left[at]] as const] : [])),
    piece,
  )
}

/** The record with a list under each of the mapping's paths that has a `*`, where any dialect finds it as a key. */
export function withGatheredLists(record: FiledRecord, mapping: Mapping): FiledRecord {
  let gathered = record
  for (const field of MAPPED_FIELDS) {
    const path = mapping[field]
    if (!path?.includes(EACH) || !isObject(gathered.value) || Object.hasOwn(gathered.value, path)) continue
    const whole: Piece = { value: gathered.value, json: gathered.text }
    const taken: Piece[] = []
    const left = without(whole, path.split("."), taken)
    if (taken.length === 0) continue
    const { value, json } = objectOf([...(left ? entriesOf(left) : []), [path, listOf(taken, whole)]], whole)
    gathered = { ...record, value, text: json }
  }
  return gathered
}
