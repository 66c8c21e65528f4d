import type { Draft, PlacedRecord } from "@trajmill/dialects/dialect"
import { dialectNamed } from "@trajmill/dialects/dialects"
import { asBuffer } from "@trajmill/io/json/values"
import { loadContainer, recordsOf } from "@trajmill/io/open/containers"
import type { Storages } from "@trajmill/io/open/storages"
import type { ContentWriter } from "@trajmill/io/storage/content-writer"
import type { Storage } from "@trajmill/io/storage/storage"
import { modalityOf, videoFormOf } from "@trajmill/model/views"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { requireIntact } from "../dataset/indexes.ts"
import { attempt } from "../errors.ts"
import type { DataFile } from "../plan/source-plan.ts"
import { FragmentWriter } from "./fragment.ts"
import { inspect } from "./inspect.ts"
import { measuresOf } from "./measures.ts"
import { joinPaths } from "./path-runs.ts"
import { previewOf } from "./preview.ts"
import { openContents, openSink, pulled } from "./resources.ts"
import { decode, type Verdict, validate } from "./stages.ts"
import type { MediaKey, ReadRow, RowKey, RowsUnit } from "./unit.ts"

const JOINED_BATCH = 64

async function* placedRecords(
  storage: Storage,
  unit: RowsUnit,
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
  unit: RowsUnit,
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

function kindsOf({ media, targets }: Draft): string {
  const targetFrames = new Set(targets?.frames?.map((frame) => frame.frame_index))
  const letters = media.map(({ kind, video, frame_index }) => {
    if (kind === "video") return "v"
    if (video === null || media[video]?.kind !== "video") return "i"
    return frame_index !== null && targetFrames.has(frame_index) ? "t" : "f"
  })
  return letters.join("")
}

async function keyOf(
  draft: Draft,
  fragment: FragmentWriter,
  unit: RowsUnit,
  stash: ContentWriter | undefined,
): Promise<RowKey> {
  const media: MediaKey[] = []
  for (const { path, bytes, storedAt, sha256 } of draft.media) {
    if (bytes) media.push({ held: await inspect(() => asBuffer(bytes), unit.check, stash), sha256, path })
    else media.push(storedAt && sha256 ? { storedAt, sha256, path } : (path ?? ""))
  }
  const { kind, domain, dialect, licence } = draft
  const videoFps = draft.framesMatchVideo
    ? (draft.media.find((item) => item.kind === "frame")?.fps ?? undefined)
    : undefined
  const { turns, calls, textTokens, shown, question } = measuresOf(draft)
  const { offset, length, digests, weight } = await fragment.add(draft)
  // Each field is named: spreads would take longer than all else here.
  return {
    kind,
    domain,
    modality: modalityOf(draft.messages),
    dialect,
    licence,
    turns,
    calls,
    textTokens,
    shown,
    question,
    preview: previewOf(draft.messages),
    offset,
    length,
    digests,
    weight,
    media: joinPaths(media),
    kinds: kindsOf(draft),
    videos: videoFormOf(draft.media),
    videoFps,
  }
}

/** The row pass: decode, validate and unify a slice, and keep its valid rows as a fragment. */
export const runRows = (storages: Storages, unit: RowsUnit) =>
  Effect.gen(function* () {
    const storage = yield* attempt(() => storages.open(unit.uri))
    const stash = unit.stash === null ? undefined : yield* openContents(storages, unit.stash)
    const sink = yield* openSink(storages, unit.fragment)
    const fragment = new FragmentWriter(sink)
    const passed = { lines: 0 }
    const rows: ReadRow[] = []

    const keep = async (batch: ReadonlyArray<Verdict>) => {
      for (const { record, id, source, draft, problems } of batch) {
        const { file, row, line, alsoAt } = record
        const key = draft && (await keyOf(draft, fragment, unit, stash))
        rows.push({ file, row, line, alsoAt, id, source, problems: problems.length > 0 ? problems : undefined, key })
      }
    }
    yield* pulled(placedRecords(storage, unit, passed)).pipe(
      decode(dialectNamed((unit.files[0] as DataFile).dialect)),
      validate,
      Stream.runForEach((batch) => attempt(() => keep(batch))),
    )
    yield* attempt(() => stash?.finish())
    yield* attempt(() => sink.finish())
    return { rows, lines: passed.lines, fragment: sink.measure() }
  })
