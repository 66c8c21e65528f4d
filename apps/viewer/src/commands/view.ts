import { randomUUID } from "node:crypto"
import { EXPORTERS } from "@trajmill/dialects/registry/exporters"
import { attempt } from "@trajmill/engine/errors"
import { StorageAccess } from "@trajmill/engine/services"
import type { ExportRequest } from "@trajmill/pipeline/options/export-plan"
import type { IngestOptions } from "@trajmill/pipeline/options/options"
import { inputFilesOf } from "@trajmill/pipeline/sources/source-plan"
import * as Effect from "effect/Effect"
import * as Scope from "effect/Scope"
import { untilChanged } from "../data/file-watch.ts"
import { ManifestWatch } from "../data/manifest-watch.ts"
import type { Runtime } from "../data/raw.ts"
import { type SortedSources, sortSources } from "../data/sources.ts"
import { isForTrainer } from "../data/stored.ts"
import type { ViewOptions } from "../options.ts"
import { type Shown, serve } from "../server/server.ts"
import { openMarks } from "./marks.ts"
import { showSources, type Viewing } from "./show.ts"
import { type Trial, trialOf } from "./trial.ts"

export interface Surroundings {
  readonly runtime: Runtime
  /** The folder of the built app. */
  readonly assets: URL
  announce(url: string): void
}

/** The export's own first, and then the trainers. */
function targetsFor(own: string | undefined) {
  const rankOf = (name: string) => (name === own ? 0 : isForTrainer(name) ? 1 : 2)
  return EXPORTERS.map(({ name }) => name).sort((a, b) => rankOf(a) - rankOf(b))
}

const firstStatus = ({ stored, plans }: SortedSources, trial: Trial | undefined): Shown["status"] => ({
  revision: 0,
  title: trial?.out ?? [...stored, ...plans].map(({ name }) => name).join(", "),
  work: { label: "Reading rows", share: null },
  counts: null,
  mediaRead: false,
  notes: trial?.notes ?? [],
  renewal: null,
  targets: targetsFor(trial?.wanted.to),
})

const sourcesOf = ({ options, trial }: Pick<Viewing, "options" | "trial">) =>
  sortSources(options, ({ target }) => !trial && isForTrainer(target))

function tell(shown: Shown, renewal: string | null): void {
  shown.status = { ...shown.status, renewal }
}

/** Waits until a dataset on show has been written again, and then takes the old rows off the pages. */
const untilRewritten = ({ shown, trial }: Viewing, watch: ManifestWatch) =>
  Effect.gen(function* () {
    const name = yield* watch.untilRewritten((gone) =>
      tell(shown, gone && `${gone} has been removed, or is being written again. These are its old rows.`),
    )
    // Steps can cost hours or money, so only the user runs them again.
    if (trial) {
      tell(shown, `${name} has been written again, and these are its old rows. Start trajmill view again.`)
      return yield* Effect.never
    }
    shown.answers = undefined
    shown.reading = randomUUID()
    shown.status = { ...shown.status, counts: null, work: { label: "Reading rows", share: null } }
    tell(shown, `${name} was written again at ${new Date().toLocaleTimeString("en-GB")}, and has been read anew.`)
  })

/** A log may grow for hours, and would be read without end. So a change to any other source only gets a notice. */
const watchOtherSources = ({ shown }: Viewing, { plans, datasets }: SortedSources) =>
  Effect.gen(function* () {
    const others = plans.filter(({ uri }) => !datasets.some(({ storage }) => storage.uri === uri))
    const name = yield* untilChanged(yield* StorageAccess, inputFilesOf(others))
    tell(shown, `${name} has changed or is gone, and these are its old rows. Start trajmill view again.`)
  }).pipe(Effect.forkScoped)

/** After a failure it goes on watching, since the next export may be sound. */
const showAnew = (viewing: Viewing, watch: ManifestWatch) =>
  sourcesOf(viewing).pipe(
    Effect.tap((sources) => watchOtherSources(viewing, sources)),
    Effect.flatMap((sources) => showSources(viewing, sources)),
    Effect.flatMap(({ rest }) => rest),
    Effect.catchAll(({ message }) =>
      Effect.sync(() => {
        const { shown } = viewing
        shown.status = { ...shown.status, work: null }
        tell(shown, `A dataset was written again, and cannot be read. ${message}`)
      }),
    ),
    Effect.zipRight(untilRewritten(viewing, watch)),
    Effect.scoped,
  )

/** Serves the sources until it is interrupted. With a recipe's `exports`, it serves what one of those makes of them. */
export const view = (
  options: ViewOptions & IngestOptions,
  { runtime, assets, announce }: Surroundings,
  exports?: ReadonlyArray<ExportRequest>,
) =>
  Effect.gen(function* () {
    const storages = yield* StorageAccess
    const trial = yield* attempt(() => trialOf(options, exports))
    const sources = yield* sourcesOf({ options, trial })
    const marks = yield* attempt(() =>
      options.marks ? openMarks(storages, options.marks, options.sources) : undefined,
    )
    const watch = new ManifestWatch(sources.datasets)
    const shown: Shown = { marks, reading: randomUUID(), status: firstStatus(sources, trial) }
    const viewing = { options, trial, runtime, shown }
    const wholeView = yield* Effect.scope

    yield* Effect.gen(function* () {
      yield* watchOtherSources(viewing, sources)
      const { rest } = yield* showSources(viewing, sources)
      announce(yield* Scope.extend(serve(shown, assets, options.port), wholeView))
      yield* rest
      yield* untilRewritten(viewing, watch)
    }).pipe(Effect.scoped)
    return yield* Effect.forever(showAnew(viewing, watch))
  }).pipe(Effect.scoped)
