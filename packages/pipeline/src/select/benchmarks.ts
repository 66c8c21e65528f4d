import { sumOf } from "@trajmill/engine/collections"
import { attempt, unlessUnreadable } from "@trajmill/engine/errors"
import { fileError } from "@trajmill/io/errors"
import { nameOfUri, type Storages } from "@trajmill/io/open/storages"
import { type FileInfo, listFiles, type Storage } from "@trajmill/io/storage/storage"
import { recognise } from "@trajmill/media/recognise"
import { MediaTable } from "@trajmill/media/table"
import { counted } from "@trajmill/model/finding"
import { MANIFEST } from "@trajmill/store/manifest"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { readMedia } from "../media/deduplicate.ts"
import { decode } from "../rows/decode.ts"
import { type MediaRole, queryMediaIds, type ShowsMedia } from "../rows/media-roles.ts"
import type { Reading } from "../rows/reading.ts"
import { unify } from "../rows/unify.ts"
import { validate } from "../rows/validate.ts"
import { dataFilesOf } from "../sources/data-files.ts"
import { planSources } from "../sources/plan.ts"
import type { SourcePlan } from "../sources/source-plan.ts"
import { Pictures } from "./pictures.ts"
import type { Selecting } from "./selecting.ts"

export type BenchmarkPlan = { readonly name: string } & (
  | { readonly sources: ReadonlyArray<SourcePlan> }
  | { readonly uri: string; readonly files: ReadonlyArray<FileInfo> }
)

/** A row of a benchmark, or a file of its folder. */
export interface Item extends ShowsMedia {
  readonly id: string
  readonly question: number
}

export interface Benchmark {
  readonly name: string
  readonly media: MediaTable
  readonly items: ReadonlyArray<Item>
}

const MEDIA_FILE = /\.(png|jpe?g|jfif|gif|webp|bmp|tiff?|avif|heic|mp4|mov|avi|webm|mkv)$/i
const CLUTTER = /(^|\/)(\.|__MACOSX\/)/

async function holdsRows(storage: Storage) {
  for (const file of await dataFilesOf(storage)) {
    if ((await unlessUnreadable(() => recognise(storage, file)))?.dialect) return true
  }
  return (await storage.stat(MANIFEST)) !== undefined && (await storage.children("index")).length > 0
}

/** A folder with pictures and no rows of a known dialect is a folder of images. Anything else is a source. */
export async function planBenchmark(storages: Storages, typed: string): Promise<BenchmarkPlan> {
  const storage = await unlessUnreadable(async () => storages.open(await storages.resolve(typed)))
  if (storage && (await storage.children("")).length > 0 && !(await holdsRows(storage))) {
    const files = (await listFiles(storage, "")).filter(({ path }) => MEDIA_FILE.test(path) && !CLUTTER.test(path))
    if (files.length > 0) return { name: nameOfUri(storage.uri) ?? "benchmark", uri: storage.uri, files }
    if ((await dataFilesOf(storage)).length === 0)
      throw fileError(typed, "holds neither images nor rows to match against.")
  }
  const sources = await planSources(storages, { sources: [typed] })
  return { name: (sources[0] as SourcePlan).name, sources }
}

const PICTURE: ReadonlyArray<MediaRole> = [{ kind: "image", inQuery: true }]

const itemsOf = (reading: Reading, plan: BenchmarkPlan) =>
  Effect.gen(function* () {
    if ("sources" in plan) {
      const { media, rows, counts } = yield* Stream.fromIterable(plan.sources).pipe(
        decode(reading),
        validate(reading),
        unify(reading),
      )
      return { media, items: rows as ReadonlyArray<Item>, rejected: sumOf(counts.values(), ({ rejected }) => rejected) }
    }
    const media = new MediaTable()
    const container = media.addContainer({ type: "folder", uri: plan.uri })
    const items = plan.files.map(
      (file): Item => ({ id: file.path, question: 0, mediaRoles: PICTURE, mediaIds: [media.addFile(container, file)] }),
    )
    return { media, items, rejected: 0 }
  })

/** Reads a benchmark's questions and query media. What cannot be read matches nothing, and the user is told. */
export const readBenchmark = (run: Selecting, plan: BenchmarkPlan, withMedia: boolean) =>
  Effect.gen(function* () {
    const { notes } = run
    // None of a benchmark's media is stored.
    const reading = { ...run.reading, mediaDestination: undefined, quotaSpill: undefined }
    const { media, items, rejected } = yield* itemsOf(reading, plan)
    if (withMedia) {
      yield* readMedia(media, [{ mediaIds: items.flatMap(queryMediaIds) }], reading)
      yield* Pictures.of(media).look(reading, items, run.plan.selection.nearDuplicates ?? false)
    }
    const lost =
      rejected + items.filter((item) => queryMediaIds(item).some((mediaId) => media.damageOf(mediaId))).length
    const total = items.length + rejected
    const advice = "sources" in plan ? " `trajmill validate` on it says why." : ""
    yield* attempt(() => {
      if (lost === total) throw fileError(plan.name, `nothing in this benchmark could be read.${advice}`)
    })
    if (lost > 0)
      notes.warn(
        `${counted(lost, "item")} of the ${total} in ${plan.name} could not be read whole, and may match unseen.${advice}`,
      )
    return { name: plan.name, media, items } satisfies Benchmark
  })
