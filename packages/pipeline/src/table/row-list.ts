import { createHash } from "node:crypto"
import { Dictionary } from "@trajmill/engine/collections"
import { Bytes } from "@trajmill/engine/parcel"
import type { Origin } from "@trajmill/media/origins"
import { LEFT_OUT, type MediaTable } from "@trajmill/media/table"
import * as Schema from "effect/Schema"
import { TRAIN } from "../options/sides.ts"
import { DIGEST_WORDS } from "./digests.ts"
import { Fragment } from "./fragment.ts"
import type { Row } from "./row.ts"
import { MediaSpec, RowLabel, type RowSpec } from "./spec.ts"
import type { Table } from "./table.ts"

/** How a unit is told of its rows. It is in columns, since an object for each row would take long to print and parse. */
export const RowList = Schema.Struct({
  /** The `FIELD`s of each row, as doubles. */
  numbers: Bytes,
  /** Joined. */
  ownIds: Schema.String,
  fragments: Schema.Array(Fragment),
  labels: Schema.Array(RowLabel),
  media: Schema.Array(MediaSpec),
})
export type RowList = typeof RowList.Type

/** `media` is -1 for none. */
const FIELD = { fragment: 0, offset: 1, length: 2, idEnd: 3, label: 4, media: 5 } as const
const FIELDS = 6

export interface ListOptions {
  /** Without it, the list says nothing of media, which may then be unread. */
  readonly media?: MediaTable
  /** Every row then has a side. */
  readonly hasSplits?: boolean
  readonly withLocations?: boolean
  originsOf?(mediaId: number): Origin[]
}

export const labelOf = (row: Row, { hasSplits }: ListOptions = {}): RowLabel => ({
  source: row.source.name,
  licence: row.licence,
  split: hasSplits ? (row.split ?? TRAIN) : row.split,
})

/** Numbers the distinct labels of rows. Most rows have the label of the row before. */
export class LabelNumbers<Label extends object> {
  private readonly labels = new Dictionary<Label>()
  private recent: number[] = []

  get values(): ReadonlyArray<Label> {
    return this.labels.values
  }

  numberOf(label: Label): number {
    for (const number of this.recent) if (this.isAt(number, label)) return number
    const number = this.labels.numberOf(label)
    this.recent = [number, ...this.recent.slice(0, 3)]
    return number
  }

  private isAt(number: number, label: Label): boolean {
    const known = this.labels.values[number] as Label
    for (const key in label) if (label[key] !== known[key]) return false
    return true
  }
}

/** For a row whose media has been read and is sound. */
export function mediaSpecOf(row: Row, { media, withLocations, originsOf }: ListOptions): MediaSpec | undefined {
  if (!media || !row.hasMedia) return undefined
  const { mediaIds } = row
  const each = <A>(describe: (mediaId: number) => A): (A | null)[] =>
    mediaIds.map((mediaId) => (mediaId === LEFT_OUT ? null : describe(mediaId)))
  return {
    probes: each((mediaId) => media.contents.probedOf(media.contentOf(mediaId))),
    locations: withLocations ? each((mediaId) => media.locationOf(mediaId, row.source.name)) : undefined,
    origins: originsOf && each(originsOf).map((origins) => origins ?? []),
  }
}

export const specOf = (row: Row, options: ListOptions): RowSpec => ({
  ...row.pointer,
  ownId: row.ownId,
  label: labelOf(row, options),
  media: mediaSpecOf(row, options),
})

export function listRows(rows: Table, options: ListOptions): RowList {
  const numbers = new Float64Array(FIELDS * rows.length)
  const fragments = new Dictionary<Fragment>()
  const labels = new LabelNumbers<RowLabel>()
  const media: MediaSpec[] = []
  let ownIds = ""
  let at = 0
  for (const row of rows) {
    const { fragment, offset, length } = row.pointer
    const spec = mediaSpecOf(row, options)
    ownIds += row.ownId
    numbers[at + FIELD.fragment] = fragments.numberOf(fragment, fragment)
    numbers[at + FIELD.offset] = offset
    numbers[at + FIELD.length] = length
    numbers[at + FIELD.idEnd] = ownIds.length
    numbers[at + FIELD.label] = labels.numberOf(labelOf(row, options))
    numbers[at + FIELD.media] = spec ? media.push(spec) - 1 : -1
    at += FIELDS
  }
  return { numbers: new Uint8Array(numbers.buffer), ownIds, fragments: fragments.values, labels: labels.values, media }
}

export function specsIn({ numbers: bytes, ownIds, fragments, labels, media }: RowList): RowSpec[] {
  // A copy, since numbers must start at a multiple of their width.
  const numbers = new Float64Array(new Uint8Array(bytes).buffer)
  const specs: RowSpec[] = []
  for (let at = 0; at < numbers.length; at += FIELDS) {
    const mediaAt = numbers[at + FIELD.media] as number
    specs.push({
      fragment: fragments[numbers[at + FIELD.fragment] as number] as Fragment,
      offset: numbers[at + FIELD.offset] as number,
      length: numbers[at + FIELD.length] as number,
      ownId: ownIds.slice(at === 0 ? 0 : numbers[at - FIELDS + FIELD.idEnd], numbers[at + FIELD.idEnd]),
      label: labels[numbers[at + FIELD.label] as number] as RowLabel,
      media: mediaAt === -1 ? undefined : media[mediaAt],
    })
  }
  return specs
}

const FINGERPRINT_WORDS = DIGEST_WORDS + 2
const HASHED_AT_ONCE = 4096

/** Covers what the rows hold, and not where they were read, so a file that was only touched changes no key. */
export function fingerprintRows(rows: Table, options: Omit<ListOptions, "originsOf">): string {
  const hash = createHash("sha256")
  const labels = new LabelNumbers<RowLabel & Pick<Row, "kind" | "domain">>()
  for (let start = 0; start < rows.length; start += HASHED_AT_ONCE) {
    const some = rows.slice(start, start + HASHED_AT_ONCE)
    const words = new Uint32Array(FINGERPRINT_WORDS * some.length)
    const media: (MediaSpec | undefined)[] = []
    let ownIds = ""
    let at = 0
    for (const row of some) {
      const { source, licence, split } = labelOf(row, options)
      ownIds += row.ownId
      row.copyDigests(words, at)
      words[at + DIGEST_WORDS] = ownIds.length
      words[at + DIGEST_WORDS + 1] = labels.numberOf({ source, licence, split, kind: row.kind, domain: row.domain })
      if (row.hasMedia) media.push(mediaSpecOf(row, options))
      at += FINGERPRINT_WORDS
    }
    hash.update(words).update(ownIds).update(JSON.stringify(media))
  }
  return hash.update(JSON.stringify(labels.values)).digest("hex")
}

/** With more, a large machine would have cores left over on a few hundred thousand rows. */
export const UNIT_ROWS = 4096
