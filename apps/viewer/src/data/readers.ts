import type { Address } from "@trajmill/engine/files"
import { oneAtATime } from "@trajmill/engine/one-at-a-time"
import { isObject, printJson } from "@trajmill/io/json/values"
import { RecordCursor } from "@trajmill/io/open/cursor"
import type { Storages } from "@trajmill/io/open/storages"
import type { SourceRecord } from "@trajmill/io/records/container"
import type { ByteSource } from "@trajmill/io/storage/storage"
import { type Origin, OriginReader } from "@trajmill/media/origins"
import * as format from "../format.ts"

/** Reads media where it lies. */
export class MediaReader {
  private readonly reader: OriginReader
  private readonly inTurn = oneAtATime()

  constructor(storages: Storages) {
    this.reader = new OriginReader(storages)
  }

  read(origin: Origin): Promise<Buffer> {
    return this.inTurn(async () => Buffer.from(await this.reader.read(origin)))
  }

  close(): Promise<void> {
    return this.inTurn(() => this.reader.close())
  }
}

/** A record with a note in place of each run of bytes. */
export function withoutBytes(value: unknown): unknown {
  if (value instanceof Uint8Array) return `‹${format.count(value.length)} bytes›`
  if (Array.isArray(value)) return value.map(withoutBytes)
  if (!isObject(value)) return value
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, withoutBytes(member)]))
}

/** As its file has it, or as JSON. */
export const textOfRecord = (record: SourceRecord | undefined): string | undefined =>
  record?.value === undefined ? record?.broken : (record.text ?? printJson(withoutBytes(record.value)))

const OPEN_FILES = 32

/** Reads single records. A file stays open where it was last read, since the next row is the likeliest. */
export class RecordFiles {
  private readonly open = new Map<string, { source: ByteSource; cursor: RecordCursor }>()
  private readonly inTurn = oneAtATime()

  constructor(readonly storages: Storages) {}

  /** `row` is from 1. The record's bytes are valid only inside `use`. */
  read<A>({ uri, file }: Address, row: number, use: (record: SourceRecord | undefined) => A): Promise<A> {
    return this.inTurn(async () => {
      const key = `${uri}\n${file}`
      let held = this.open.get(key)
      if (!held) {
        if (this.open.size >= OPEN_FILES) await this.closeAll()
        const source = await (await this.storages.open(uri)).open(file)
        held = { source, cursor: new RecordCursor(source) }
        this.open.set(key, held)
      }
      return use(await held.cursor.at(row))
    })
  }

  private async closeAll() {
    for (const { source } of this.open.values()) await source.close()
    this.open.clear()
  }

  close(): Promise<void> {
    return this.inTurn(() => this.closeAll())
  }
}
