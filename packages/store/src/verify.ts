import { sumOf } from "@trajmill/engine/collections"
import { attempt, unlessUnreadable } from "@trajmill/engine/errors"
import { StorageAccess } from "@trajmill/engine/services"
import { loadContainer } from "@trajmill/io/open/containers"
import { displayUri } from "@trajmill/io/open/storages"
import { mapAtOnce } from "@trajmill/io/storage/overlap"
import { listFiles, type Storage, withSource } from "@trajmill/io/storage/storage"
import { counted } from "@trajmill/model/finding"
import * as Effect from "effect/Effect"
import * as Random from "effect/Random"
import * as Stream from "effect/Stream"
import { mismatches } from "./hashes.ts"
import { hashOfFile, indexedMedia, indexedRows, pathOfIndexed } from "./indexes.ts"
import { MANIFEST, type Manifest, requireManifest, type StoredFile, storedFilesOf } from "./manifest.ts"
import { claimOutput, locateOutput } from "./output.ts"
import { eachJournalEntry } from "./ownership.ts"
import type { MovedSources } from "./reader.ts"
import { checkReferences } from "./references.ts"

export interface VerifyRequest {
  readonly folder: string
  /** How many files to hash, unless `full` asks for all. */
  readonly sample?: { readonly rows: number } | { readonly percent: number }
  readonly full?: boolean
  readonly repair?: boolean
  readonly mediaRoot?: MovedSources
}

export interface Fault {
  /** Relative to the dataset. */
  readonly file: string
  readonly problem: string
}

export interface VerifyReport {
  readonly ok: boolean
  readonly out: string
  readonly files: number
  /** The files, and their bytes, whose checksums were computed. */
  readonly hashedFiles: number
  readonly hashedBytes: number
  readonly faults: ReadonlyArray<Fault>
  readonly repaired: boolean
}

type Faults = Map<string, string>

async function checkTotals(storage: Storage, manifest: Manifest, faults: Faults) {
  const { read, written, rejected, filtered, added = 0, merged = 0, repeated = 0 } = manifest.rows
  if (
    read + added !== written + rejected + filtered + merged ||
    read !== sumOf(manifest.sources, (source) => source.rows.read)
  ) {
    faults.set(MANIFEST, "has row counts that do not add up")
  }
  const chosen = written + repeated
  // A trainer's format may have several records for a row.
  const records = sumOf(manifest.shards, (shard) => shard.rows)
  if (manifest.target === "canonical" ? records !== chosen : records < chosen) {
    faults.set(MANIFEST, `counts ${counted(chosen, "written row")}, and its shards hold ${records}`)
  }
  if (faults.has(manifest.index.rows.path)) return
  let indexed = 0
  for await (const _ of indexedRows(storage, manifest)) indexed++
  if (indexed !== chosen)
    faults.set(MANIFEST, `counts ${counted(chosen, "written row")}, and its index lists ${indexed}`)
}

async function checkFooters(storage: Storage, { format, shards }: Manifest, faults: Faults) {
  if (format !== "parquet") return
  const container = await loadContainer(format)
  const present = shards.filter((shard) => !faults.has(shard.path))
  await mapAtOnce(storage, present, async ({ path, rows }) => {
    const slices = await unlessUnreadable(() => withSource(storage, path, container.slices))
    const held = slices && sumOf(slices, (slice) => slice.records ?? 0)
    if (held !== rows)
      faults.set(path, slices ? `has ${held} rows, and should have ${rows}` : "has a damaged Parquet footer")
  })
}

/** All that shows without reading shards or media. Gives the files that have a checksum. */
async function checkStructure(storage: Storage, manifest: Manifest, faults: Faults): Promise<StoredFile[]> {
  const files = storedFilesOf(manifest)
  for (const { path, sha256 } of Object.values(manifest.index)) {
    if ((await unlessUnreadable(() => hashOfFile(storage, path))) !== sha256)
      faults.set(path, "does not match its checksum")
  }
  const loose = manifest.media.mode === "files" && !faults.has(manifest.index.media.path)
  for await (const item of loose ? indexedMedia(storage, manifest) : []) {
    if (!item.archive) files.push({ path: pathOfIndexed(item), bytes: item.bytes, sha256: item.sha256 })
  }
  const expected = new Map<string, number | undefined>([
    ...files.map(({ path, bytes }) => [path, bytes] as const),
    ...manifest.covers.map((path) => [path, undefined] as const),
  ])
  // Between the steps of a commit, two datasets' shards lie side by side.
  const inTransit = new Set<string>()
  await eachJournalEntry(storage, ({ path }) => path.startsWith("data/") && inTransit.add(path))
  const found = (path: string, size: number | undefined) => {
    const bytes = expected.get(path) ?? size
    if (size === undefined) faults.set(path, "is missing")
    else if (size !== bytes)
      faults.set(path, `has ${counted(size, "byte")}, and should have ${bytes?.toLocaleString("en-US")}`)
    expected.delete(path)
  }
  for await (const { path, size } of storage.walk("media")) if (expected.has(path)) found(path, size)
  for (const { path, size } of await listFiles(storage, "data")) {
    if (expected.has(path)) found(path, size)
    else if (!inTransit.has(path) && !/\/\./.test(path))
      faults.set(path, "is not in the manifest, and whoever lists data/ would read it")
  }
  await mapAtOnce(storage, [...expected.keys()], async (path) => found(path, (await storage.stat(path))?.size))
  await checkTotals(storage, manifest, faults)
  await checkFooters(storage, manifest, faults)
  return files
}

/** Checks a dataset against its manifest. */
export const verify = (options: VerifyRequest) =>
  Effect.gen(function* () {
    const storages = yield* StorageAccess
    const locate = attempt(async () => storages.open(await storages.resolve(options.folder)))
    const storage = yield* options.repair ? locateOutput(options.folder) : locate
    yield* attempt(() => requireManifest(storage))
    const claim = options.repair ? yield* claimOutput(storage) : undefined
    const manifest = yield* attempt(() => requireManifest(storage))
    const faults: Faults = new Map()
    const files = yield* attempt(() => checkStructure(storage, manifest, faults))

    const { sample = { rows: 0 } } = options
    const countOf = (all: number) =>
      options.full ? all : "rows" in sample ? sample.rows : Math.ceil((all * sample.percent) / 100)
    const sound = files.filter(({ path }) => !faults.has(path))
    const count = countOf(sound.length)
    const drawn = count >= sound.length ? sound : count === 0 ? [] : [...(yield* Random.shuffle(sound))].slice(0, count)
    // Only the rows say where referenced media lies, so their shards are read in any case.
    const refers = manifest.media.mode === "reference"
    const shards = refers ? manifest.shards.filter(({ path }) => !faults.has(path)) : []
    const hashed = [...new Set([...drawn, ...shards])]
    for (const { path, problem } of yield* Stream.runCollect(mismatches(storage, hashed))) faults.set(path, problem)
    if (refers && !manifest.shards.some(({ path }) => faults.has(path)))
      yield* checkReferences(
        options.folder,
        options.mediaRoot,
        countOf(manifest.media.distinct) / manifest.media.distinct,
        faults,
      )

    const rewritable = files.map(({ path }) => path).filter((path) => faults.has(path))
    if (claim && rewritable.length > 0) yield* attempt(() => claim.output.distrust(rewritable))
    return {
      ok: faults.size === 0,
      out: displayUri(storage.uri),
      files: files.length + manifest.covers.length,
      hashedFiles: hashed.length,
      hashedBytes: sumOf(hashed, (file) => file.bytes),
      faults: Array.from(faults, ([file, problem]) => ({ file, problem })).sort((a, b) => (a.file < b.file ? -1 : 1)),
      repaired: claim !== undefined && faults.size > 0,
    } satisfies VerifyReport
  }).pipe(Effect.scoped)
