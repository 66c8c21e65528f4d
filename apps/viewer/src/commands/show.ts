import { attempt } from "@trajmill/engine/errors"
import { closing } from "@trajmill/engine/resources"
import { Progress, type ProgressReport, StorageAccess } from "@trajmill/engine/services"
import { loadSharp } from "@trajmill/io/media/probe"
import type { IngestOptions } from "@trajmill/pipeline/options/options"
import type { SourcePlan } from "@trajmill/pipeline/sources/source-plan"
import { recallSourceFiles } from "@trajmill/store/source-files"
import * as Effect from "effect/Effect"
import { Dataset, type ReadablePart } from "../data/dataset.ts"
import { rawDigests, storedDigests } from "../data/digests.ts"
import { ExportReader } from "../data/export-reader.ts"
import { fragmentReader } from "../data/fragment-reader.ts"
import { outcomeOf } from "../data/outcome.ts"
import { type RawPart, type Runtime, readRaw } from "../data/raw.ts"
import { MediaReader, RecordFiles } from "../data/readers.ts"
import { RowMarks } from "../data/row-marks.ts"
import { ShardReader } from "../data/shard-reader.ts"
import type { SortedSources } from "../data/sources.ts"
import { type Stored, storedPart } from "../data/stored.ts"
import type { ViewOptions } from "../options.ts"
import { openSearch, type Search } from "../search/search.ts"
import { answersOf } from "../server/answers.ts"
import { Lister } from "../server/lister.ts"
import type { Shown } from "../server/server.ts"
import type { Trial } from "./trial.ts"

/** Up to this, local media is read without being asked: it takes seconds. */
const LITTLE_MEDIA_BYTES = 2_000_000_000
/** The first page has the machine to itself for this long. */
const QUIET_START = "1 second"

const WORK_LABELS: Readonly<Record<string, string>> = {
  rows: "Reading rows",
  media: "Reading media",
  transform: "Changing rows",
  survey: "Finding coordinates",
  crops: "Comparing crops",
  write: "Rendering rows",
}

/** A lone shard has no place in its dataset's summary, and is read as any other file is. */
const isWholeDataset = ({ manifest, files }: SourcePlan) => manifest?.shards.length === files.length

/** With a plan, it is a canonical dataset. */
async function readablePart(
  stored: Stored,
  records: RecordFiles,
  media: MediaReader,
  plan?: SourcePlan,
): Promise<ReadablePart> {
  const part = await storedPart(stored)
  const reader = plan
    ? new ShardReader(stored, plan, part.summary, records, media)
    : new ExportReader(stored, part.summary, records, media)
  const digests = storedDigests(stored, part.summary)
  return { ...part, reader, digests, sourceFiles: await recallSourceFiles(stored.storage) }
}

export interface Viewing {
  readonly options: ViewOptions & IngestOptions
  readonly trial: Trial | undefined
  readonly runtime: Runtime
  readonly shown: Shown
}

/**
 * Reads the sources into `shown`, where they stay until the scope closes. It does what is quick at once, and gives the
 * rest of the work, which is for when the server listens.
 */
export const showSources = ({ options, trial, runtime, shown }: Viewing, { stored, plans }: SortedSources) =>
  Effect.gen(function* () {
    const storages = yield* StorageAccess
    const { marks } = shown
    const records = yield* closing(() => new RecordFiles(storages))
    const media = yield* closing(() => new MediaReader(storages))
    const report = ({ step, done, total }: ProgressReport) => {
      shown.status = { ...shown.status, work: { label: WORK_LABELS[step] ?? step, share: done / (total || 1) } }
    }
    const listerWith = (parts: ReadonlyArray<ReadablePart>, search: Search): Lister => {
      const dataset = new Dataset(parts)
      return new Lister(dataset, search, marks && new RowMarks(marks, dataset))
    }
    const listerOf = (parts: ReadonlyArray<ReadablePart>) =>
      Effect.map(openSearch(parts), (search) => listerWith(parts, search))
    const show = (lister: Lister, work: Shown["status"]["work"], filtered?: Lister) => {
      const { rows, mediaRead } = lister.dataset
      const { rejected } = lister.dataset.troublesOfSources()
      const counts = { rows: rows.length, rejected, filtered: filtered?.dataset.rows.length ?? null }
      shown.answers = answersOf(lister, records, filtered)
      shown.status = { ...shown.status, revision: shown.status.revision + 1, counts, mediaRead, work }
      return lister
    }

    const isCanonical = (plan: SourcePlan) => !trial && isWholeDataset(plan)
    const canonicalPart = async (plan: SourcePlan) => {
      const storage = await storages.open(plan.uri)
      const manifest = plan.manifest as Stored["manifest"]
      return readablePart({ name: plan.name, storage, manifest }, records, media, plan)
    }
    const parts = yield* attempt(() =>
      Promise.all([
        ...stored.map((one) => readablePart(one, records, media)),
        ...plans.filter(isCanonical).map(canonicalPart),
      ]),
    )
    const rawPlans = plans.filter((plan) => !isCanonical(plan))
    const isLocal = [...stored.map(({ storage }) => storage), ...plans].every(({ uri }) => uri.startsWith("file:"))

    const showWithRaw = Effect.gen(function* () {
      const raw = yield* readRaw(rawPlans, options, trial?.wanted ?? {}, trial?.sample)
      const { sourceFiles, run } = raw
      const readable = (part: RawPart) => ({
        ...part,
        sourceFiles,
        reader: fragmentReader(storages, part.rows, run.catalog.media, media),
        digests: rawDigests(storages, run.catalog, part.rows),
      })
      if (trial) {
        const { kept, filtered, notes } = yield* outcomeOf(raw, options, trial.wanted, readable)
        shown.status = { ...shown.status, notes: [...trial.notes, ...notes] }
        return show(yield* listerOf([kept]), null, yield* listerOf([filtered]))
      }
      const first = yield* listerOf([...parts, readable(yield* raw.withoutMedia)])
      if (!options.readMedia && raw.unreadBytes > (isLocal ? LITTLE_MEDIA_BYTES : 0)) return show(first, null)
      show(first, { label: "Reading media", share: null })
      return show(listerWith([...parts, readable(yield* raw.withMedia)], first.search), null)
    }).pipe(Effect.provideService(Progress, report), Effect.provide(runtime))

    const ready = rawPlans.length === 0 ? show(yield* listerOf(parts), null) : undefined
    const rest = Effect.gen(function* () {
      const { search } = ready ?? (yield* showWithRaw)
      yield* Effect.sleep(QUIET_START)
      // What the first row and the first thumbnail would otherwise wait for. A failure will show when it is met again.
      yield* Effect.promise(() =>
        Promise.allSettled([loadSharp(), ...(isLocal ? parts : []).map(({ reader }) => reader.content(0))]),
      )
      if (isLocal) search.copy.begin()
    })
    return { rest }
  })
