import { withHeldMedia } from "@trajmill/dialects/held-media"
import { Mapping } from "@trajmill/dialects/mapping"
import { problemOf } from "@trajmill/dialects/problems"
import { decodeMapped, dialectNamed } from "@trajmill/dialects/registry/dialects"
import { sha256 } from "@trajmill/engine/digest"
import { attempt } from "@trajmill/engine/errors"
import { Address } from "@trajmill/engine/files"
import { changedDuringRun } from "@trajmill/engine/input-files"
import { oneAtATime } from "@trajmill/engine/one-at-a-time"
import { closing } from "@trajmill/engine/resources"
import { Damage, FileError, fileError } from "@trajmill/io/errors"
import { asBuffer } from "@trajmill/io/json/values"
import { LIMITS } from "@trajmill/io/limits"
import type { ContainerName } from "@trajmill/io/open/containers"
import { RecordCursor } from "@trajmill/io/open/cursor"
import { childUri, displayUri, type Storages } from "@trajmill/io/open/storages"
import { EarlyReader } from "@trajmill/io/storage/overlap"
import { Scratch } from "@trajmill/io/storage/reading"
import type { ByteSource, Original } from "@trajmill/io/storage/storage"
import { EntryReader } from "@trajmill/io/zip/entries"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"

const Text = Schema.String
const Count = Schema.Number

/** Where a media item's bytes are: a whole file, a ZIP entry, a range of a file, or a row that embeds them. */
export const Origin = Schema.Struct({
  ...Address.fields,
  /** Of a whole file of a source, as the run found it. */
  version: Schema.optional(Text),
  /** Of a whole file of a dataset: the version of its manifest. A file that is newer has been edited. */
  notAfter: Schema.optional(Text),
  entry: Schema.optional(
    Schema.Struct({ name: Text, offset: Count, storedSize: Count, size: Count, crc: Count, method: Count }),
  ),
  range: Schema.optional(Schema.Struct({ offset: Count, length: Count })),
  cell: Schema.optional(
    Schema.Struct({
      container: Schema.optional(Text as Schema.Schema<ContainerName>),
      dialect: Text,
      mapping: Schema.optional(Mapping),
      row: Count,
      index: Count,
    }),
  ),
})
export type Origin = typeof Origin.Type

/** A content, and the places to try for it in order. */
export const WantedMedia = Schema.Struct({ sha256: Text, origins: Schema.Array(Origin) })
export type WantedMedia = typeof WantedMedia.Type

export const isLoose = ({ entry, cell, range }: Origin) => !entry && !cell && !range
const sameFile = (a: Address, b: Address) => a.file === b.file && a.uri === b.uri

/** Reads media from wherever it lies. What it returns is valid until the next call. */
export class OriginReader {
  /** The file that was read last, if the item was all of it. */
  original: Original | undefined
  private readonly scratch = new Scratch()
  private readonly looseScratch = new Scratch()
  private readonly inTurn = oneAtATime()
  private loose: EarlyReader | undefined
  private held: (Address & { source: ByteSource; entries: EntryReader; records: RecordCursor }) | undefined

  constructor(private readonly storages: Storages) {}

  /** Throws `Damage` for a bad item. `following` are those that will be wanted next, so that reads can be joined. */
  async read(origin: Origin, following: () => Iterable<Origin> = () => []): Promise<Buffer> {
    const { range } = origin
    this.original = undefined
    if (isLoose(origin)) return this.readFile(origin, following)
    const { source, entries, records } = await this.hold(origin)
    if (range) return source.read(range.offset, range.length, this.looseScratch.of(range.length))
    if (origin.entry) {
      return entries.read(origin.entry, function* () {
        for (const next of following()) {
          if (!next.entry || !sameFile(next, origin)) return
          yield next.entry
        }
      })
    }
    const { dialect = "", mapping, row = 0, index = 0 } = origin.cell ?? {}
    const record = await records.at(row)
    try {
      const draft = record?.value
        ? withHeldMedia(decodeMapped(dialectNamed(dialect), record, mapping), record)
        : undefined
      const bytes = draft?.media[index]?.bytes
      if (bytes) return asBuffer(bytes)
    } catch (cause) {
      problemOf(cause)
    }
    throw new Damage("media-corrupt", `is no longer in row ${row} of ${origin.file}`)
  }

  /** The first of an item's origins that still has its content. */
  async fetch({ sha256: expected, origins }: WantedMedia, following?: () => Iterable<Origin>): Promise<Buffer> {
    for (const [index, origin] of origins.entries()) {
      try {
        // The hash decides here, so a file that was only touched will do.
        const bytes = await this.read({ ...origin, version: undefined }, following)
        if (sha256(bytes) === expected) return bytes
      } catch (cause) {
        if (!(cause instanceof Damage || (cause instanceof FileError && index < origins.length - 1))) throw cause
      }
    }
    const { uri = "file:///", file = "" } = origins.at(-1) ?? {}
    const remedy = "If its size and time are as they were, remove the cache; then convert again."
    throw fileError(
      displayUri(childUri(uri, file)),
      `no longer holds the media ${expected}: it changed after it was read. ${remedy}`,
    )
  }

  /** As `fetch`, for callers that overlap. The bytes are the caller's own. */
  fetchCopy(wanted: WantedMedia, following?: () => Iterable<Origin>): Promise<Buffer> {
    return this.inTurn(async () => Buffer.from(await this.fetch(wanted, following)))
  }

  private async readFile({ uri, file, version }: Origin, following: () => Iterable<Origin>) {
    if (this.loose?.storage.uri !== uri) this.loose = new EarlyReader(await this.storages.open(uri))
    function* files() {
      for (const next of following()) {
        if (next.uri !== uri || !isLoose(next)) return
        yield next.file
      }
    }
    const whole = await this.loose.read(file, files(), (source) => {
      if (source.size <= LIMITS.mediaBytes) return source.read(0, source.size, this.looseScratch.of(source.size))
      throw new Damage("limit-exceeded", `has ${source.size} bytes; the limit is ${LIMITS.mediaBytes}`)
    })
    if (version !== undefined && !version.startsWith("content:") && (whole.version ?? version) !== version)
      throw changedDuringRun(uri, file)
    this.original = { uri, file, size: whole.bytes.length, version: whole.version }
    return whole.bytes
  }

  private async hold(address: Origin) {
    if (this.held && sameFile(this.held, address)) return this.held
    await this.letGo()
    const source = await (await this.storages.open(address.uri)).open(address.file)
    const { uri, file } = address
    this.held = {
      uri,
      file,
      source,
      entries: new EntryReader(source, this.scratch),
      records: new RecordCursor(source, address.cell?.container),
    }
    return this.held
  }

  async close(): Promise<void> {
    for (const scratch of [this.scratch, this.looseScratch]) scratch.release()
    await this.letGo()
  }

  private async letGo() {
    const source = this.held?.source
    this.held = undefined
    await source?.close()
  }
}

/** What comes after `index`, lazily. */
export const after = <A>(items: ReadonlyArray<A>, index: number, originOf: (item: A) => Origin | undefined) =>
  function* () {
    for (let next = index + 1; next < items.length; next++) {
      const origin = originOf(items[next] as A)
      if (origin) yield origin
    }
  }

/** Gives `use` the bytes of each item. The next is read only when `use` has ended, so a slow sink stops the reads. */
export const mapFetched = <Item extends WantedMedia, A>(
  storages: Storages,
  items: ReadonlyArray<Item>,
  use: (bytes: Buffer, item: Item, original: Original | undefined) => Promise<A>,
) =>
  Effect.flatMap(
    closing(() => new OriginReader(storages)),
    (reader) =>
      attempt(async () => {
        const results: A[] = []
        for (const [index, item] of items.entries()) {
          const following = after(items, index, (next) => next.origins[0])
          results.push(await use(await reader.fetch(item, following), item, reader.original))
        }
        return results
      }),
  )
