import type { Draft, PlacedRecord } from "@trajmill/dialects/dialect"
import { Mapping } from "@trajmill/dialects/mapping"
import { dialectNamed } from "@trajmill/dialects/registry/dialects"
import { attempt } from "@trajmill/engine/errors"
import { Address, ContentStore } from "@trajmill/engine/files"
import { Bytes } from "@trajmill/engine/parcel"
import { openContents, openSink, pulled } from "@trajmill/engine/resources"
import { defineTask } from "@trajmill/engine/task"
import { asBuffer } from "@trajmill/io/json/values"
import { loadContainer, recordsOf } from "@trajmill/io/open/containers"
import type { ContentWriter } from "@trajmill/io/storage/content-writer"
import { type Storage, withSource } from "@trajmill/io/storage/storage"
import type { MeasuredSink } from "@trajmill/io/storage/writing"
import { FrameFolders } from "@trajmill/media/frame-folders"
import { Inspection, inspect, probedOf, storedFiles } from "@trajmill/media/inspect"
import { callsOf, modalityOf } from "@trajmill/model/views"
import { Script, ScriptFiles } from "@trajmill/scripts/common/schemas"
import { checkedAsRead, requireIntact } from "@trajmill/store/indexes"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { Filter, mayPass } from "../options/filters.ts"
import { borrowScript } from "../scripting/borrow.ts"
import { SCRIPT_INPUT, SCRIPT_OUTPUT, SCRIPT_PLACES } from "../scripting/unit-fields.ts"
import { nameIn } from "../sources/data-files.ts"
import { withFacts } from "../sources/facts.ts"
import { DataFile } from "../sources/source-plan.ts"
import { KeptRows, RowKeeper } from "../table/facts.ts"
import { DecodedRecords, RecordGatherer } from "./decoded.ts"
import { Listings, listFrames } from "./frames.ts"
import { asOwnStep } from "./own-steps.ts"
import { joinPaths, type MediaKey } from "./path-runs.ts"
import { readByScript, readFileByScript, readingScript } from "./scripted.ts"
import { addRemedies, type Decoded, decodeRecords, takeAll, validateRows } from "./stages.ts"

const JOINED_BATCH = 64

const optional = Schema.optional
const Count = Schema.Number
const Text = Schema.String

export const Slice = Schema.Struct({
  start: Count,
  end: Count,
  bytes: Count,
  records: optional(Count),
  oversized: optional(Schema.Boolean),
  also: optional(Schema.Array(Count)),
  share: optional(Schema.Tuple(Count, Count)),
})

const Input = Schema.Struct({
  /** A fingerprint of the files and of their dialects' versions. */
  content: Text,
  /** Of the only file. Null when the dialect joins whole files, or a script takes a whole one. */
  slice: Schema.NullOr(Slice),
  isFirst: Schema.Boolean,
  /** Set if the slice comes as a piece. */
  cutBy: Schema.NullOr(Text),
  defersEmbedded: Schema.Boolean,
  mapping: Schema.NullOr(Mapping),
  script: Schema.NullOr(Script),
  ...Inspection.fields,
  ...SCRIPT_INPUT,
})

const Places = Schema.Struct({
  uri: Text,
  files: Schema.Array(DataFile),
  joined: Schema.Array(DataFile),
  piece: Schema.NullOr(Bytes),
  /** The slice is a whole shard of ours, which is hashed as it is decoded. */
  checksAsRead: Schema.Boolean,
  scriptFiles: Schema.NullOr(ScriptFiles),
  /** Where folders of frames may lie. */
  mediaRoots: Schema.Array(Text),
  /** The storage in which to keep media that rows embed. */
  mediaDestination: Schema.NullOr(ContentStore),
  /** The source of the rows that name none. */
  source: Text,
  /** A row's media is kept if it may pass all of one of these lists. */
  filters: Schema.Array(Schema.Array(Filter)),
  fragment: Address,
  ...SCRIPT_PLACES,
})
type Given = typeof Input.Type & typeof Places.Type

async function* placedRecords(
  storage: Storage,
  unit: Given,
  passed: { lines: number },
): AsyncGenerator<PlacedRecord[]> {
  const [file] = unit.files as [DataFile]
  const { join } = dialectNamed(file.dialect)
  if (!unit.slice && join) return yield* joinedRecords(storage, unit, join)
  // A shard's bytes can change and still parse. Its first unit checks them all.
  const shard = file.sha256 && unit.isFirst ? { ...file, bytes: file.size, sha256: file.sha256 } : undefined
  if (shard && !unit.checksAsRead) await requireIntact(storage, shard)
  const container = await loadContainer(file.container)
  async function* fromFile(slice: typeof Slice.Type) {
    if (shard && unit.checksAsRead)
      return yield* checkedAsRead(storage, shard, (source) => container.read(source, slice))
    const source = await storage.open(file.path)
    try {
      yield* container.read(source, slice)
    } finally {
      await source.close()
    }
  }
  async function* wholeFile() {
    const slices = await withSource(storage, file.path, (source) => container.slices(source))
    for (const slice of slices) {
      const linesBefore = passed.lines
      for await (const { records, lines } of fromFile(slice))
        yield {
          records: records.map((record) => ({ ...record, line: record.line && linesBefore + record.line })),
          lines,
        }
    }
  }
  const fromPiece = unit.piece && container.pieces?.read(nameIn(storage, file.path), unit.piece)
  let row = 0
  for await (const { records, lines } of fromPiece ?? (unit.slice ? fromFile(unit.slice) : wholeFile())) {
    passed.lines += lines
    yield takeAll(records).map((record) =>
      Object.assign(withFacts(record, file), { file: file.path, row: ++row, beside: record.beside ?? file.beside }),
    )
  }
}

async function* joinedRecords(
  storage: Storage,
  unit: Given,
  join: NonNullable<ReturnType<typeof dialectNamed>["join"]>,
) {
  const paths = (files: ReadonlyArray<DataFile>) => files.map(({ path }) => path)
  const read = async function* (path: string) {
    const source = await storage.open(path)
    try {
      yield* recordsOf(source, unit.files.find((file) => file.path === path)?.container)
    } finally {
      await source.close()
    }
  }
  let batch: PlacedRecord[] = []
  for await (const record of join(paths(unit.files), paths(unit.joined), read)) {
    if (batch.push(record) < JOINED_BATCH) continue
    yield batch
    batch = []
  }
  yield batch
}

function mayBeExported({ source, domain, kind, messages }: Draft, given: Given) {
  if (given.filters.some((filters) => filters.length === 0)) return true
  const labels = {
    source: [source ?? given.source],
    domain: [domain],
    kind: [kind],
    modality: [modalityOf(messages)],
    tool: callsOf(messages).map(({ name }) => name),
  }
  return given.filters.some((filters) => filters.every((filter) => mayPass(filter, labels)))
}

async function mediaKeysOf(
  { draft, place }: Decoded,
  given: Given,
  destination: ContentWriter | undefined,
  fragment: MeasuredSink,
) {
  if (!draft) return null
  const { check, defersEmbedded } = given
  // What a script has made, or a row within a record shows, cannot be found again by the record's number.
  const isDerived = given.script !== null || place !== undefined
  const store = destination && mayBeExported(draft, given) ? destination.put.bind(destination) : undefined
  const keys: MediaKey[] = []
  for (const { path, bytes, storedAt, recorded, kept } of draft.media) {
    if (bytes) {
      const embedded = defersEmbedded && !isDerived ? bytes.length : await inspect(() => asBuffer(bytes), check, store)
      const offset = isDerived ? fragment.bytes : undefined
      if (isDerived) await fragment.write(bytes)
      keys.push({ embedded, sha256: recorded?.sha256, index: kept, offset })
    } else keys.push(storedAt && recorded ? { storedAt, recorded: probedOf(recorded) } : (path ?? ""))
  }
  return joinPaths(keys)
}

function* embeddedIn({ media }: DecodedRecords) {
  for (const keys of media)
    for (const key of keys ?? [])
      if (typeof key !== "string" && "embedded" in key && typeof key.embedded !== "number") yield key.embedded
}

/** Decodes and validates a slice of a file, and keeps its valid rows as a fragment. */
export const rowsTask = defineTask({
  name: "rows",
  version: 6,
  input: Input,
  places: Places,
  output: Schema.Struct({
    records: DecodedRecords,
    kept: KeptRows,
    lines: Count,
    listings: Listings,
    ...SCRIPT_OUTPUT,
  }),
  runsScript: ({ script }) => script !== null,
  run: (given, storages) =>
    Effect.gen(function* () {
      const storage = yield* attempt(() => storages.open(given.uri))
      const contents =
        given.mediaDestination === null ? undefined : yield* openContents(storages, given.mediaDestination)
      const { script, scriptFiles, mapping } = given
      const borrowed =
        script && scriptFiles && (yield* borrowScript(readingScript(script, scriptFiles), given, storages))
      const sink = yield* openSink(storages, given.fragment)
      const keeper = new RowKeeper(sink)
      const listings = new Map<string, string>()
      const passed = { lines: 0 }
      const records = new RecordGatherer()
      const keep = async (batch: ReadonlyArray<Decoded>) => {
        const drafts: Draft[] = []
        for (const decoded of takeAll(batch)) {
          const { draft } = decoded
          records.add(
            decoded,
            draft ? (draft.media.length > 0 ? await mediaKeysOf(decoded, given, contents, sink) : []) : null,
          )
          if (draft) drafts.push(draft)
        }
        // In a loop of its own, since each image empties the processor's caches.
        await keeper.keep(takeAll(drafts))
      }
      const [file] = given.files as [DataFile]
      const placed = pulled(placedRecords(storage, given, passed))
      const decoded = !borrowed
        ? decodeRecords(dialectNamed(file.dialect), mapping ?? undefined)(placed)
        : given.slice
          ? readByScript(borrowed.host, script.name)(placed)
          : readFileByScript(borrowed.host, script.name, nameIn(storage, file.path))(placed)
      yield* (file.hasSteps ? Stream.map(decoded, (batch) => batch.map(asOwnStep)) : decoded).pipe(
        listFrames(new FrameFolders(storages, given.mediaRoots), listings),
        validateRows,
        addRemedies(dialectNamed(file.dialect), mapping ?? undefined),
        Stream.runForEach((batch) => attempt(() => keep(batch))),
      )
      yield* attempt(() => contents?.finish())
      const trace = borrowed ? yield* borrowed.finish : undefined
      const kept = yield* attempt(() => keeper.finish())
      return {
        records: records.finish(),
        kept,
        lines: passed.lines,
        listings: [...listings],
        trace,
      }
    }),
  files: ({ mediaDestination }, { records }) => storedFiles(mediaDestination, embeddedIn(records)),
})
