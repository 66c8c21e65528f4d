import type { Draft, DraftMedia } from "@trajmill/dialects/dialect"
import { idOf } from "@trajmill/dialects/fields"
import { dialectOfRecords } from "@trajmill/dialects/registry/dialects"
import { getOrAdd, sumOf } from "@trajmill/engine/collections"
import { sha256 } from "@trajmill/engine/digest"
import { oneAtATime } from "@trajmill/engine/one-at-a-time"
import { Damage } from "@trajmill/io/errors"
import { recordsWith } from "@trajmill/io/open/containers"
import type { SourceRecord } from "@trajmill/io/records/container"
import { withSource } from "@trajmill/io/storage/storage"
import { MediaFinder } from "@trajmill/media/finder"
import { MediaTable } from "@trajmill/media/table"
import { BadRow } from "@trajmill/model/finding"
import type { MediaReference, Part } from "@trajmill/model/trajectory"
import { sourceIdOf } from "@trajmill/model/views"
import { indexedMedia, pathOfIndexed } from "@trajmill/store/indexes"
import { ITEM_DIGEST_LENGTH, type RowSummary, type Summary } from "@trajmill/store/summary"
import { Refusal } from "../refusal.ts"
import { digestsOf, type RowContent, type WrittenReader } from "./dataset.ts"
import { type MediaReader, RecordFiles, textOfRecord } from "./readers.ts"
import type { Stored } from "./stored.ts"

interface Position {
  readonly file: string
  readonly row: number
}

const UNSHOWN: MediaReference = { kind: "frame", path: null, video: null, frame_index: null, fps: null }

/** Media is embedded, or lies in a file that is named by its hash. */
const digestOf = ({ bytes, path }: DraftMedia) =>
  (bytes ? sha256(bytes) : /([\da-f]{64})\.\w+$/.exec(path ?? "")?.[1])?.slice(0, ITEM_DIGEST_LENGTH)

function draftOf(record: SourceRecord | undefined): Draft | undefined {
  try {
    return record && dialectOfRecords([record.value])?.decode(record)
  } catch (cause) {
    if (cause instanceof BadRow || cause instanceof Damage) return undefined
    throw cause
  }
}

/** A record may leave out some of its row's media, such as a video's frames. Slots stay those of the summary. */
function inSlots({ media, messages }: Draft, digests: ReadonlyArray<string>) {
  const slots: number[] = []
  const free = [...digests.keys()]
  for (const item of media) {
    const digest = digestOf(item)
    const at = Math.max(
      0,
      free.findIndex((slot) => digests[slot] === digest),
    )
    slots.push(free.splice(at, 1)[0] ?? digests.indexOf(digest ?? ""))
  }
  const moved = (part: Part): Part =>
    "media" in part && part.media !== null ? { ...part, media: slots[part.media] as number } : part
  return {
    messages: messages.map((message) => ({ ...message, parts: message.parts.map(moved) })),
    media: digests.map((_, slot): MediaReference => {
      const { kind, path, video, frame_index, fps } = media[slots.indexOf(slot)] ?? UNSHOWN
      return { kind, path, video: video === null ? null : (slots[video] ?? null), frame_index, fps }
    }),
  }
}

/** Reads an export for a trainer. Its summary has the rows' ids and labels, and its records what they say. */
export class ExportReader implements WrittenReader {
  private readonly table = new MediaTable()
  private readonly finder: MediaFinder
  private readonly inTurn = oneAtATime()
  private positions: Promise<ReadonlyArray<ReadonlyArray<Position>>> | undefined
  private paths: Promise<Map<string, string>> | undefined

  constructor(
    private readonly stored: Stored,
    private readonly summary: Summary,
    private readonly records: RecordFiles,
    private readonly media: MediaReader,
  ) {
    this.finder = new MediaFinder(records.storages, this.table, { roots: [stored.storage.uri], archives: [] })
  }

  /** Each row's records: one, in the summary's order, or else all that have its id. */
  private async locate() {
    const { storage, manifest } = this.stored
    const { rows } = this.summary
    if (manifest.format === "tar") return []
    if (sumOf(manifest.shards, (shard) => shard.rows) === rows.length)
      return manifest.shards.flatMap(({ path: file, rows }) =>
        Array.from({ length: rows }, (_, at) => [{ file, row: at + 1 }]),
      )
    const byId = new Map<string | null, Position[]>()
    for (const { path: file } of manifest.shards) {
      await withSource(storage, file, async (source) => {
        let row = 0
        for await (const record of recordsWith(source, ["id"]))
          getOrAdd(byId, idOf(record), () => []).push({ file, row: ++row })
      })
    }
    return rows.map((row) => byId.get(row.id) ?? byId.get(sourceIdOf(row)) ?? [])
  }

  private async positionsOf(place: number) {
    this.positions ??= this.locate()
    return (await this.positions)[place] ?? []
  }

  private read<A>(records: RecordFiles, { file, row }: Position, use: (record: SourceRecord | undefined) => A) {
    return records.read({ uri: this.stored.storage.uri, file }, row, use)
  }

  /** Of a row's steps, the last has all of the conversation. */
  private async last(place: number) {
    const position = (await this.positionsOf(place)).at(-1)
    if (position) return position
    const why = `trajmill cannot find a row among the records of this ${this.stored.manifest.target} export.`
    throw new Refusal(422, `${why} To read the row, view the export's source.`)
  }

  private contentOf(place: number, record: SourceRecord | undefined): RowContent {
    const digests = digestsOf(this.summary, place)
    const draft = draftOf(record)
    if (draft) {
      const { tools, targets, licence, dialect, extra, spelling } = draft
      return { tools, targets, licence, dialect, extra, spelling, ...inSlots(draft, digests) }
    }
    // No dialect reads it, so all its keys are other keys.
    const none = { tools: null, targets: null, licence: null, spelling: null, messages: [] }
    return {
      ...none,
      dialect: this.stored.manifest.target,
      media: digests.map(() => UNSHOWN),
      extra: textOfRecord(record) ?? null,
    }
  }

  async content(place: number) {
    return this.read(this.records, await this.last(place), (record) => this.contentOf(place, record))
  }

  async *scan() {
    const records = new RecordFiles(this.records.storages)
    try {
      for (const place of this.summary.rows.keys()) {
        const position = (await this.positionsOf(place)).at(-1)
        yield position ? await this.read(records, position, (record) => this.contentOf(place, record)) : {}
      }
    } finally {
      await records.close()
    }
  }

  get target() {
    return this.stored.manifest.target
  }

  async written(place: number) {
    const positions = await this.positionsOf(place)
    const texts = await Promise.all(positions.map((position) => this.read(this.records, position, textOfRecord)))
    return positions.map(({ file }, at) => ({ place: file, json: texts[at] ?? "" }))
  }

  private async readPaths() {
    const paths = new Map<string, string>()
    for await (const item of indexedMedia(this.stored.storage, this.stored.manifest))
      paths.set(item.sha256.slice(0, ITEM_DIGEST_LENGTH), pathOfIndexed(item))
    return paths
  }

  async bytes(place: number, slot: number) {
    const digest = digestsOf(this.summary, place)[slot] ?? ""
    if (this.stored.manifest.media.mode === "embed") {
      const embedded = await this.read(this.records, await this.last(place), (record) => {
        const bytes = draftOf(record)?.media.find((item) => digestOf(item) === digest)?.bytes
        return bytes && Buffer.from(bytes)
      })
      if (embedded) return embedded
    }
    this.paths ??= this.readPaths()
    const path = (await this.paths).get(digest)
    if (path === undefined) throw new BadRow("media-missing", "The export does not hold this media item.")
    const { source } = this.summary.rows[place] as RowSummary
    const found = await this.inTurn(async () => this.finder.find(path, { name: source, dialect: "" }))
    if (typeof found !== "number") throw new BadRow(found.code, found.message)
    return this.media.read(this.table.originOf(found))
  }
}
