import { readCanonical } from "@trajmill/dialects/canonical/dialect"
import { traitsOf } from "@trajmill/dialects/conversation/traits"
import type { Position } from "@trajmill/dialects/exporter"
import { oneAtATime } from "@trajmill/engine/one-at-a-time"
import { isObject } from "@trajmill/io/json/values"
import { contentPath } from "@trajmill/io/media/types"
import { recordsWith } from "@trajmill/io/open/containers"
import type { SourceRecord } from "@trajmill/io/records/container"
import { type FileInfo, withSource } from "@trajmill/io/storage/storage"
import { directoryOf } from "@trajmill/media/directory"
import { MediaFinder, type MediaSpace } from "@trajmill/media/finder"
import { MediaTable } from "@trajmill/media/table"
import { BadRow } from "@trajmill/model/finding"
import type { Media, Trajectory } from "@trajmill/model/trajectory"
import { frameRateOf, videoFormOf } from "@trajmill/model/views"
import type { NamedSource, SourcePlan } from "@trajmill/pipeline/sources/source-plan"
import { damaged, indexedRows } from "@trajmill/store/indexes"
import type { Summary } from "@trajmill/store/summary"
import { LRUCache } from "lru-cache"
import type { RowReader } from "./dataset.ts"
import type { MediaReader, RecordFiles } from "./readers.ts"
import type { Stored } from "./stored.ts"

/** What search reads of a row. The other fields of these columns would double its time. */
const SCANNED_FIELDS = [
  ...["type", "text", "name", "arguments"].map((leaf) => `messages.${leaf}`),
  ...["targets", "tools", "extra", "media.path", "licence"],
]

/** Reads a canonical dataset's rows straight from its shards, whose order its summary has. */
export class ShardReader implements RowReader {
  private readonly recent = new LRUCache<number, Trajectory>({ max: 128 })
  private readonly table = new MediaTable()
  private readonly finders = new Map<MediaSpace, MediaFinder>()
  private readonly listed = new Set<FileInfo>()
  private readonly inTurn = oneAtATime()
  private positions: Promise<Map<string, ReadonlyArray<Position>>> | undefined

  constructor(
    private readonly stored: Stored,
    private readonly plan: SourcePlan,
    private readonly summary: Summary,
    private readonly records: RecordFiles,
    private readonly media: MediaReader,
  ) {}

  private decoded(record: SourceRecord | undefined, file: string, place: number) {
    try {
      const read = readCanonical(record?.value)
      if (read.row.id === this.summary.rows[place]?.id) return read
    } catch (cause) {
      if (!(cause instanceof BadRow)) throw cause
    }
    throw damaged(this.stored.storage, file, "does not hold the row that the dataset's summary says")
  }

  private read<A>(place: number, use: (read: ReturnType<typeof readCanonical>) => A) {
    const { storage, manifest } = this.stored
    let before = 0
    for (const { path: file, rows } of manifest.shards) {
      if (place < before + rows) {
        const address = { uri: storage.uri, file }
        return this.records.read(address, place - before + 1, (record) => use(this.decoded(record, file, place)))
      }
      before += rows
    }
    throw damaged(storage, manifest.index.summary.path, "has more rows than the shards")
  }

  async whole(place: number) {
    const row = this.recent.get(place) ?? (await this.read(place, ({ row }) => row))
    this.recent.set(place, row)
    return row
  }

  async content(place: number) {
    const { messages, tools, targets, licence, dialect, extra, media, spelling } = await this.whole(place)
    return { messages, tools, targets, licence, dialect, extra, media, spelling }
  }

  async *scan() {
    for (const { path } of this.stored.manifest.shards) {
      const source = await this.stored.storage.open(path)
      try {
        for await (const { value } of recordsWith(source, SCANNED_FIELDS)) yield isObject(value) ? value : {}
      } finally {
        await source.close()
      }
    }
  }

  async labels(place: number, withPositions: boolean) {
    const row = await this.whole(place)
    if (withPositions) this.positions ??= this.readPositions()
    const positions = (withPositions && (await this.positions)?.get(row.id)) || []
    return {
      ...row,
      positions,
      videos: videoFormOf(row.media),
      frameRate: frameRateOf(row.media),
      traits: traitsOf(row),
    }
  }

  private async readPositions() {
    const byId = new Map<string, ReadonlyArray<Position>>()
    for await (const { id, positions } of indexedRows(this.stored.storage, this.stored.manifest))
      byId.set(id, positions)
    return byId
  }

  async bytes(place: number, slot: number) {
    if (this.stored.manifest.media.mode === "embed") {
      const bytes = await this.read(place, ({ embedded }) => embedded[slot] && Buffer.from(embedded[slot]))
      if (bytes) return bytes
    }
    const row = await this.whole(place)
    const item = row.media[slot]
    const source = this.plan.sources.find(({ name }) => name === row.source)
    if (!item || !source) throw new BadRow("row-shape", "The row does not agree with the dataset's manifest.")
    const found = await this.inTurn(() => this.find(item, source))
    if (typeof found !== "number") throw new BadRow(found.code, found.message)
    return this.media.read(this.table.originOf(found))
  }

  /** Lists archives one at a time, and no more of them than it takes. */
  private async find(item: Media, source: NamedSource) {
    const { storages } = this.records
    const space = source.media
    const finder = this.finders.get(space) ?? new MediaFinder(storages, this.table, space)
    this.finders.set(space, finder)
    const seek = () => (item.location ? finder.findAt(item.location, source) : finder.find(contentPath(item), source))
    let found = await seek()
    for (const archive of space.archives.filter(({ path }) => path === (item.location?.file ?? path))) {
      if (typeof found === "number" || this.listed.has(archive)) continue
      finder.addArchive(
        archive,
        await withSource(await storages.open(space.roots[0] as string), archive.path, directoryOf),
      )
      this.listed.add(archive)
      found = await seek()
    }
    return found
  }
}
