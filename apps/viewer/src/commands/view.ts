import { open } from "node:fs/promises"
import { fileURLToPath } from "node:url"
import type { Exporter } from "@trajmill/dialects/exporter"
import { EXPORTERS } from "@trajmill/dialects/registry/exporters"
import { temporaryCache } from "@trajmill/engine/caches"
import { attempt } from "@trajmill/engine/errors"
import { closing } from "@trajmill/engine/resources"
import { Progress, type ProgressReport, StorageAccess } from "@trajmill/engine/services"
import { loadSharp } from "@trajmill/io/media/probe"
import { planSources } from "@trajmill/pipeline/sources/plan"
import type { SourcePlan } from "@trajmill/pipeline/sources/source-plan"
import { recallSourceFiles } from "@trajmill/store/source-files"
import * as Effect from "effect/Effect"
import { Dataset, type ReadablePart } from "../data/dataset.ts"
import { fragmentReader } from "../data/fragment-reader.ts"
import { type Runtime, readRaw } from "../data/raw.ts"
import { MediaReader, RecordFiles } from "../data/readers.ts"
import { ShardReader } from "../data/shard-reader.ts"
import { storedPart } from "../data/stored.ts"
import type { ViewOptions } from "../options.ts"
import { Search } from "../search/search.ts"
import { TextCopy } from "../search/text-copy.ts"
import { answersOf } from "../server/answers.ts"
import { Lister } from "../server/lister.ts"
import { type Shown, serve } from "../server/server.ts"
import { openMarks } from "./marks.ts"

export interface Surroundings {
  readonly runtime: Runtime
  /** The folder of the built app. */
  readonly assets: URL
  announce(url: string): void
}

/** Up to this, local media is read without being asked: it takes seconds. */
const LITTLE_MEDIA_BYTES = 2_000_000_000
/** The first page has the machine to itself for this long. */
const QUIET_START = "1 second"

const isForTrainer = ({ name, layout }: Exporter) => name !== "canonical" && name !== "plain" && !layout
const TRAINERS_FIRST = EXPORTERS.toSorted((a, b) => Number(isForTrainer(b)) - Number(isForTrainer(a)))

const WORK_LABELS: Readonly<Record<string, string>> = {
  rows: "Reading rows",
  media: "Reading media",
  transform: "Changing rows",
}

/** A lone shard has no place in its dataset's summary, and is read as any other file is. */
const isWholeDataset = ({ manifest, files }: SourcePlan) => manifest?.shards.length === files.length

async function shardPart(plan: SourcePlan, records: RecordFiles, media: MediaReader): Promise<ReadablePart> {
  const stored = {
    storage: await records.storages.open(plan.uri),
    manifest: plan.manifest as NonNullable<SourcePlan["manifest"]>,
  }
  const part = await storedPart(stored)
  const reader = new ShardReader(stored, plan, part.summary, records, media)
  return { ...part, reader, sourceFiles: await recallSourceFiles(stored.storage) }
}

/** Serves the sources until it is interrupted. */
export const view = (options: ViewOptions, { runtime, assets, announce }: Surroundings) =>
  Effect.gen(function* () {
    const storages = yield* StorageAccess
    const plans = yield* attempt(() => planSources(storages, options))
    const marks = yield* attempt(() =>
      options.marks ? openMarks(storages, options.marks, options.sources) : undefined,
    )
    const records = yield* closing(() => new RecordFiles(storages))
    const media = yield* closing(() => new MediaReader(storages))
    const scratch = yield* temporaryCache
    const text = yield* closing(() => open(fileURLToPath(`${scratch.storage.uri}/text`), "w+"))

    const shown: Shown = {
      marks,
      status: {
        revision: 0,
        title: plans.map((plan) => plan.name).join(", "),
        work: { label: "Reading rows", share: null },
        counts: null,
        mediaRead: false,
        targets: TRAINERS_FIRST.map((target) => target.name),
      },
    }
    const report = ({ step, done, total }: ProgressReport) => {
      shown.status = { ...shown.status, work: { label: WORK_LABELS[step] ?? step, share: done / (total || 1) } }
    }
    const show = (dataset: Dataset<ReadablePart>, search: Search, finished: boolean) => {
      const { rows, rejected, mediaRead } = dataset
      const work = finished ? null : { label: "Reading media", share: null }
      shown.answers = answersOf(new Lister(dataset, search, marks), records)
      shown.status = {
        ...shown.status,
        revision: shown.status.revision + 1,
        counts: { rows: rows.length, rejected },
        mediaRead,
        work,
      }
    }
    const searchOf = (dataset: Dataset<ReadablePart>) => closing(() => new Search(new TextCopy(dataset.parts, text)))

    const isStored = (plan: SourcePlan) => !options.transform && isWholeDataset(plan)
    const parts = yield* attempt(() =>
      Promise.all(plans.filter(isStored).map((plan) => shardPart(plan, records, media))),
    )
    const rawPlans = plans.filter((plan) => !isStored(plan))
    const isLocal = plans.every(({ uri }) => uri.startsWith("file:"))

    const showStored = Effect.gen(function* () {
      const dataset = new Dataset(parts)
      const search = yield* searchOf(dataset)
      show(dataset, search, true)
      return search
    })
    const showWithRaw = Effect.gen(function* () {
      const raw = yield* readRaw(rawPlans, options)
      const { sourceFiles } = raw
      const datasetOf = (part: Effect.Effect.Success<typeof raw.withMedia>) =>
        new Dataset([...parts, { ...part, sourceFiles, reader: fragmentReader(storages, part.rows, raw.media, media) }])
      const isLittle = raw.unreadBytes <= (isLocal ? LITTLE_MEDIA_BYTES : 0)
      // Steps need the media, and no row is shown as it was before them.
      const readsMedia = !options.transform && (options.readMedia || isLittle)
      const first = datasetOf(yield* options.transform ? raw.withMedia : raw.withoutMedia)
      const search = yield* searchOf(first)
      show(first, search, !readsMedia)
      if (readsMedia) show(datasetOf(yield* raw.withMedia), search, true)
      return search
    }).pipe(Effect.provideService(Progress, report), Effect.provide(runtime))

    const stored = rawPlans.length === 0 ? yield* showStored : undefined
    announce(yield* serve(shown, assets, options.port))
    const search = stored ?? (yield* showWithRaw)
    yield* Effect.sleep(QUIET_START)
    // What the first row and the first thumbnail would otherwise wait for. A failure will show when it is met again.
    yield* Effect.promise(() =>
      Promise.allSettled([loadSharp(), ...(isLocal ? parts : []).map(({ reader }) => reader.content(0))]),
    )
    if (isLocal) search.copy.begin()
    return yield* Effect.never
  }).pipe(Effect.scoped)
