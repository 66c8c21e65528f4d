import { fileError } from "@trajmill/io/errors"
import { nameOfUri, type Storages } from "@trajmill/io/open/storages"
import { type FileInfo, listFiles, type Storage } from "@trajmill/io/storage/storage"
import { counted } from "@trajmill/model/finding"
import * as Effect from "effect/Effect"
import { sumOf } from "../collections.ts"
import { MANIFEST } from "../dataset/manifest.ts"
import { attempt, unlessUnreadable } from "../errors.ts"
import { MediaTable } from "../ingest/media-table.ts"
import { mediaJobs } from "../ingest/read-media.ts"
import { readRows } from "../ingest/read-rows.ts"
import { dataFilesOf } from "../plan/data-files.ts"
import { planSources } from "../plan/plan.ts"
import { recognise } from "../plan/recognise.ts"
import type { SourcePlan } from "../plan/source-plan.ts"
import { Pictures } from "./pictures.ts"
import { type Query, querySlotsOf } from "./query-media.ts"
import type { Selecting } from "./selecting.ts"

export type BenchmarkPlan = { readonly name: string } & (
  | { readonly sources: ReadonlyArray<SourcePlan> }
  | { readonly uri: string; readonly files: ReadonlyArray<FileInfo> }
)

/** A row of a benchmark, or a file of its folder. */
export interface Item extends Query {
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

const itemsOf = ({ jobs, check, outputs }: Selecting, plan: BenchmarkPlan) =>
  Effect.gen(function* () {
    if ("sources" in plan) {
      const { media, rows, counts } = yield* readRows(jobs, plan.sources, { check, stash: null, outputs })
      return { media, items: rows as ReadonlyArray<Item>, rejected: sumOf(counts.values(), ({ rejected }) => rejected) }
    }
    const media = new MediaTable()
    const holder = media.addHolder({ type: "folder", uri: plan.uri })
    const items = plan.files.map(
      (file): Item => ({ id: file.path, question: 0, shown: "I", slots: [media.addFile(holder, file)] }),
    )
    return { media, items, rejected: 0 }
  })

/** Reads a benchmark's questions and query media. What cannot be read matches nothing, and the user is told. */
export const readBenchmark = (selecting: Selecting, plan: BenchmarkPlan, withMedia: boolean) =>
  Effect.gen(function* () {
    const { jobs, check, notes } = selecting
    const { media, items, rejected } = yield* itemsOf(selecting, plan)
    if (withMedia) {
      yield* jobs.run("media", mediaJobs(media, [{ slots: items.flatMap(querySlotsOf) }], { check, stash: null }))
      yield* Pictures.of(media).look(selecting, items, selecting.plan.selection.nearDuplicates ?? false)
    }
    const lost = rejected + items.filter((item) => querySlotsOf(item).some((slot) => media.damageOf(slot))).length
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
