import type { Position } from "@trajmill/dialects/exporter"
import { sha256 } from "@trajmill/engine/digest"
import { attempt } from "@trajmill/engine/errors"
import { Address, FileDigest } from "@trajmill/engine/files"
import { Bytes, toParcel } from "@trajmill/engine/parcel"
import { defineTask } from "@trajmill/engine/task"
import { ByteBuilder } from "@trajmill/io/byte-builder"
import { withoutSeparators } from "@trajmill/io/json/text"
import { asBuffer } from "@trajmill/io/json/values"
import { writeMeasured } from "@trajmill/io/storage/writing"
import { LEFT_OUT, type MediaTable } from "@trajmill/media/table"
import * as Schema from "effect/Schema"
import type { RowDigests } from "../keyed/row-digests.ts"
import { DIGEST_FIELDS, DIGEST_WORDS, digest } from "../table/digests.ts"
import { LabelNumbers, UNIT_ROWS } from "../table/row-list.ts"
import { printDigest } from "../table/source-digest.ts"
import type { Table } from "../table/table.ts"
import { INDEX_INPUT, type IndexPart } from "./index-parts.ts"

// The row index has a line for each written row, which is an `IndexedRow`.

const Label = Schema.Struct({
  source: Schema.String,
  file: Schema.String,
  reading: Schema.NullOr(Schema.String),
  kind: Schema.String,
  domain: Schema.String,
  modality: Schema.String,
  licence: Schema.NullOr(Schema.String),
  split: Schema.NullOr(Schema.String),
})
type Label = typeof Label.Type

/** What a row has that does not follow from its words and its label. */
const Particulars = Schema.Struct({
  positions: Schema.optional(Schema.Array(Schema.Struct({ file: Schema.String, row: Schema.Number }))),
  /** Of its media, joined. */
  hashes: Schema.optional(Schema.String),
  sourceDigest: Schema.optional(Schema.String),
  ancestorId: Schema.optional(Schema.String),
})
type Particulars = typeof Particulars.Type

/** Where a row's 32-bit words lie. `sourceText` is the start of its source digest. */
const WORD = {
  digests: 0,
  sourceText: DIGEST_WORDS,
  idEnd: DIGEST_WORDS + 2,
  label: DIGEST_WORDS + 3,
  row: DIGEST_WORDS + 4,
}
const WORDS = DIGEST_WORDS + 5
const FIELD_BYTES = 8

const IndexList = Schema.Struct({
  words: Bytes,
  ownIds: Schema.String,
  labels: Schema.Array(Label),
  particulars: Schema.Array(Schema.Tuple(Schema.Number, Particulars)),
})
type IndexList = typeof IndexList.Type

function listForIndex(rows: Table, media: MediaTable, digests: RowDigests): IndexList {
  const words = new Uint32Array(WORDS * rows.length)
  const asRead = new Uint32Array(DIGEST_WORDS)
  const labels = new LabelNumbers<Label>()
  const particulars: [number, Particulars][] = []
  const hashOf = (mediaId: number): string =>
    mediaId === LEFT_OUT ? "" : media.contents.hashOf(media.contentOf(mediaId))
  let ownIds = ""
  for (let index = 0, at = 0; index < rows.length; index++, at += WORDS) {
    const row = rows.at(index)
    const original = row.before ?? row
    const { file, kind, domain, modality, licence, split } = row
    const reading = digests.readingOf(row) ?? null
    ownIds += row.ownId
    row.copyDigests(words, at + WORD.digests)
    original.copyDigests(asRead, 0)
    // As `textDigestOf` does.
    for (let word = 0; word < DIGEST_WORDS; word++)
      words[at + WORD.sourceText + (word % 2)] =
        (words[at + WORD.sourceText + (word % 2)] as number) ^ (asRead[word] as number)
    words[at + WORD.idEnd] = ownIds.length
    words[at + WORD.label] = labels.numberOf({
      source: row.source.name,
      file,
      reading,
      kind,
      domain,
      modality,
      licence,
      split,
    })
    words[at + WORD.row] = row.row ?? 0
    const positions = row.records.positionsOf(row.number)
    const hashes = row.hasMedia ? row.mediaIds.map(hashOf).join("") : undefined
    const sourceDigest = digests.followsFromText(original) ? undefined : digests.ofRead(row)
    const { ancestorId } = row
    if (positions || hashes || sourceDigest || ancestorId)
      particulars.push([index, { positions, hashes, sourceDigest, ancestorId }])
  }
  return { words: new Uint8Array(words.buffer), ownIds, labels: labels.values, particulars }
}

/** About what a row's line takes. */
const LINE_BYTES = 350

export function rowIndexParts(rows: Table, media: MediaTable, digests: RowDigests): IndexPart<{ list: IndexList }>[] {
  return Array.from({ length: Math.ceil(rows.length / UNIT_ROWS) }, (_, part) => {
    const some = rows.slice(part * UNIT_ROWS, (part + 1) * UNIT_ROWS)
    const places = (): { list: IndexList } => ({ list: listForIndex(some, media, digests) })
    return { content: sha256(toParcel(places())), bytes: LINE_BYTES * some.length, places }
  })
}

const json = (value: unknown): string => withoutSeparators(JSON.stringify(value))
const FIELD_STARTS = DIGEST_FIELDS.map((field, at) => `${at === 0 ? "" : '"'},"${field}":"`)
const NO_MEDIA = digest("")

/** The pieces of a line that follow from its label. */
const printLabel = ({ file, reading, kind, domain, modality, licence, split }: Label) => ({
  position: `,"positions":[{"file":${JSON.stringify(file)},"row":`,
  fields: `],"fields":${json({ kind, domain, modality, licence, split }).slice(0, -1)}`,
  reading: printDigest({ text: "", reading: reading ?? undefined }),
})

const printPositions = (positions: ReadonlyArray<Position>): string =>
  `,"positions":${JSON.stringify(positions.map(({ file, row }) => ({ file, row }))).slice(0, -1)}`

/** It is put together by hand, since `JSON.stringify` takes four times as long. */
function printLines(list: IndexList): Buffer {
  const bytes = asBuffer(list.words)
  const labels = list.labels.map((label) => ({ source: label.source, ...printLabel(label) }))
  const particulars = new Map(list.particulars)
  const out = new ByteBuilder()
  for (let at = 0, idStart = 0; at < bytes.length; at += 4 * WORDS) {
    const wordAt = (word: number): number => bytes.readUInt32LE(at + 4 * word)
    const label = labels[wordAt(WORD.label)] as (typeof labels)[number]
    const own = particulars.get(at / (4 * WORDS))
    out.text('{"id":').text(json(`${label.source}/${list.ownIds.slice(idStart, wordAt(WORD.idEnd))}`))
    idStart = wordAt(WORD.idEnd)
    if (own?.positions) out.text(printPositions(own.positions))
    else out.text(label.position).count(wordAt(WORD.row)).text("}")
    out.text(label.fields)
    for (let field = 0; field < FIELD_STARTS.length; field++)
      out.text(FIELD_STARTS[field] as string).hex(bytes, at + FIELD_BYTES * field, at + FIELD_BYTES * (field + 1))
    out
      .text('","media":"')
      .text(own?.hashes ? digest(own.hashes) : NO_MEDIA)
      .text('"},"digest":"')
    const sourceText = at + 4 * WORD.sourceText
    if (own?.sourceDigest) out.text(own.sourceDigest)
    else out.hex(bytes, sourceText, sourceText + FIELD_BYTES).text(label.reading)
    out.text(own?.ancestorId ? `","ancestor":${json(own.ancestorId)}}\n` : '"}\n')
  }
  return out.take()
}

export const rowIndexTask = defineTask({
  name: "row-index",
  version: 1,
  input: INDEX_INPUT,
  places: Schema.Struct({ list: IndexList, target: Address }),
  output: FileDigest,
  run: ({ list, target }, storages) =>
    attempt(async () =>
      writeMeasured(await storages.open(target.uri), target.file, (sink) => sink.write(printLines(list))),
    ),
  files: ({ target }) => [target],
})
