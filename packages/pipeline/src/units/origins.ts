import { dialectNamed } from "@trajmill/dialects/dialects"
import { Damage, FileError, fileError } from "@trajmill/io/errors"
import { asBuffer } from "@trajmill/io/json/values"
import { LIMITS } from "@trajmill/io/limits"
import { RecordCursor } from "@trajmill/io/open/cursor"
import { childUri, displayUri, type Storages } from "@trajmill/io/open/storages"
import { EarlyReader } from "@trajmill/io/storage/overlap"
import { Scratch } from "@trajmill/io/storage/reading"
import type { ByteSource } from "@trajmill/io/storage/storage"
import { EntryReader } from "@trajmill/io/zip/entries"
import { sha256 } from "../digest.ts"
import { changedDuringRun } from "../plan/inputs.ts"
import { problemOf } from "./stages.ts"
import type { Address, Origin, WantedMedia } from "./unit.ts"

const isLoose = ({ entry, cell, range }: Origin) => !entry && !cell && !range
const sameFile = (a: Address, b: Address) => a.file === b.file && a.uri === b.uri

/** Reads media from wherever it lies. What it returns is valid until the next call. */
export class OriginReader {
  private readonly scratch = new Scratch()
  private readonly looseScratch = new Scratch()
  private loose: EarlyReader | undefined
  private held: (Address & { source: ByteSource; entries: EntryReader; records: RecordCursor }) | undefined

  constructor(private readonly storages: Storages) {}

  /** Throws `Damage` for a bad item. `following` are those that will be wanted next, so that reads can be joined. */
  async read(origin: Origin, following: () => Iterable<Origin> = () => []): Promise<Buffer> {
    const { range } = origin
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
    const { dialect = "", row = 0, index = 0 } = origin.cell ?? {}
    const record = await records.at(row)
    try {
      const bytes = record?.value ? dialectNamed(dialect).decode(record).media[index]?.bytes : undefined
      if (bytes) return asBuffer(bytes)
    } catch (cause) {
      problemOf(cause)
    }
    throw new Damage("media-corrupt", `is no longer in row ${row} of ${origin.file}`)
  }

  /** The first of an item's origins that still has its content. */
  async fetch(
    { sha256: expected, origins }: Omit<WantedMedia, "path">,
    following?: () => Iterable<Origin>,
  ): Promise<Buffer> {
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
    return whole.bytes
  }

  private async hold(address: Address) {
    if (this.held && sameFile(this.held, address)) return this.held
    await this.close()
    const source = await (await this.storages.open(address.uri)).open(address.file)
    const { uri, file } = address
    this.held = { uri, file, source, entries: new EntryReader(source, this.scratch), records: new RecordCursor(source) }
    return this.held
  }

  async close(): Promise<void> {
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
