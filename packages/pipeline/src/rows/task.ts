import type { Draft, PlacedRecord } from "@trajmill/dialects/dialect"
import { dialectNamed } from "@trajmill/dialects/registry/dialects"
import { attempt } from "@trajmill/engine/errors"
import { Address, FileDigest } from "@trajmill/engine/files"
import { openContents, openSink, pulled } from "@trajmill/engine/resources"
import { defineTask } from "@trajmill/engine/task"
import { asBuffer } from "@trajmill/io/json/values"
import { loadContainer, recordsOf } from "@trajmill/io/open/containers"
import type { ContentWriter } from "@trajmill/io/storage/content-writer"
import type { Storage } from "@trajmill/io/storage/storage"
import { Inspection, inspect, storedFiles } from "@trajmill/media/inspect"
import { Problem } from "@trajmill/model/finding"
import { requireIntact } from "@trajmill/store/indexes"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { DataFile } from "../sources/source-plan.ts"
import { keepRow, RowFacts } from "./facts.ts"
import { FragmentWriter } from "./fragment.ts"
import { JoinedKeys, joinPaths, type MediaKey } from "./path-runs.ts"
import { type Decoded, decodeRecords, validateRows } from "./stages.ts"

const JOINED_BATCH = 64

const [optional, Count, Text] = [Schema.optional, Schema.Number, Schema.String]

export const Slice = Schema.Struct({
  ...{ start: Count, end: Count, bytes: Count },
  ...{ records: optional(Count), oversized: optional(Schema.Boolean) },
})

const Input = Schema.Struct({
  /** A fingerprint of the files and of their dialects' versions. */
  content: Text,
  /** Of the only file. Null when the dialect joins whole files. */
  slice: Schema.NullOr(Slice),
  defersEmbedded: Schema.Boolean,
  ...Inspection.fields,
})

const Places = Schema.Struct({
  uri: Text,
  files: Schema.Array(DataFile),
  joined: Schema.Array(DataFile),
  /** The storage in which to keep media that rows embed. */
  mediaDestination: Schema.NullOr(Text),
  fragment: Address,
})
type Given = typeof Input.Type & typeof Places.Type

const DecodedRecord = Schema.Struct({
  file: Text,
  /** Counted from the start of the slice, as `line` is. */
  row: Count,
  line: optional(Count),
  alsoAt: optional(Schema.Array(Schema.Struct({ file: Text, row: Count }))),
  id: Schema.NullOr(Text),
  source: optional(Text),
  split: optional(Text),
  problems: optional(Schema.Array(Problem)),
  /** With neither facts nor an error, this is no row: it only carries a warning. */
  facts: optional(RowFacts),
  media: optional(JoinedKeys),
})
export type DecodedRecord = typeof DecodedRecord.Type

async function* placedRecords(
  storage: Storage,
  unit: Given,
  passed: { lines: number },
): AsyncGenerator<PlacedRecord[]> {
  const [file] = unit.files as [DataFile]
  const { join } = dialectNamed(file.dialect)
  if (!unit.slice && join) return yield* joinedRecords(storage, unit, join)
  // A shard's bytes can change and still parse. Its first unit checks them all.
  if (file.sha256 && unit.slice?.start === 0)
    await requireIntact(storage, { ...file, bytes: file.size, sha256: file.sha256 })
  const container = await loadContainer(file.container)
  const source = await storage.open(file.path)
  try {
    let row = 0
    for await (const { records, lines } of unit.slice ? container.read(source, unit.slice) : []) {
      passed.lines += lines
      yield records.map((record) => Object.assign(record, { file: file.path, row: ++row }))
    }
  } finally {
    await source.close()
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
      yield* recordsOf(source)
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

async function mediaKeysOf(draft: Draft, { check, defersEmbedded }: Given, destination: ContentWriter | undefined) {
  const keys: MediaKey[] = []
  for (const { path, bytes, storedAt, sha256 } of draft.media) {
    if (bytes)
      keys.push({
        embedded: defersEmbedded ? bytes.length : await inspect(() => asBuffer(bytes), check, destination),
        sha256,
      })
    else keys.push(storedAt && sha256 ? { storedAt, sha256 } : (path ?? ""))
  }
  return joinPaths(keys)
}

function* embeddedIn(records: ReadonlyArray<DecodedRecord>) {
  for (const { media = [] } of records)
    for (const key of media)
      if (typeof key !== "string" && "embedded" in key && typeof key.embedded !== "number") yield key.embedded
}

/** Decodes and validates a slice of a file, and keeps its valid rows as a fragment. */
export const rowsTask = defineTask({
  name: "rows",
  version: 1,
  input: Input,
  places: Places,
  output: Schema.Struct({ records: Schema.Array(DecodedRecord), lines: Count, fragment: FileDigest }),
  run: (given, storages) =>
    Effect.gen(function* () {
      const storage = yield* attempt(() => storages.open(given.uri))
      const contents =
        given.mediaDestination === null ? undefined : yield* openContents(storages, given.mediaDestination)
      const sink = yield* openSink(storages, given.fragment)
      const fragment = new FragmentWriter(sink)
      const passed = { lines: 0 }
      const records: DecodedRecord[] = []
      const keep = async (batch: ReadonlyArray<Decoded>) => {
        for (const { record, id, source, draft, problems: all } of batch) {
          const { file, row, line, alsoAt } = record
          const media = draft && (await mediaKeysOf(draft, given, contents))
          const facts = draft && (await keepRow(draft, fragment))
          const [split, problems] = [draft?.split ?? undefined, all.length > 0 ? all : undefined]
          records.push({ file, row, line, alsoAt, id, source, split, problems, facts, media })
        }
      }
      yield* pulled(placedRecords(storage, given, passed)).pipe(
        decodeRecords(dialectNamed((given.files[0] as DataFile).dialect)),
        validateRows,
        Stream.runForEach((batch) => attempt(() => keep(batch))),
      )
      yield* attempt(() => contents?.finish())
      yield* attempt(() => sink.finish())
      return { records, lines: passed.lines, fragment: sink.measure() }
    }),
  files: ({ mediaDestination }, { records }) => storedFiles(mediaDestination, embeddedIn(records)),
})
