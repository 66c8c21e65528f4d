import { attempt } from "@trajmill/engine/errors"
import { Notice, StorageAccess } from "@trajmill/engine/services"
import type { IngestOptions } from "@trajmill/pipeline/options/options"
import { planSources } from "@trajmill/pipeline/sources/plan"
import { requireDistinctNames, type SourcePlan } from "@trajmill/pipeline/sources/source-plan"
import type { Manifest } from "@trajmill/store/manifest"
import * as Effect from "effect/Effect"
import { findStored, isForTrainer, type Stored } from "./stored.ts"

export interface SortedSources {
  readonly stored: ReadonlyArray<Stored>
  readonly plans: ReadonlyArray<SourcePlan>
  /** Every source that is a dataset of ours, even if it is read by a plan. */
  readonly datasets: ReadonlyArray<Stored>
}

/** Parts the sources into datasets of ours whose summaries will do, and the plans for reading all others. */
export const sortSources = (options: IngestOptions, hasUsableSummary: (manifest: Manifest) => boolean) =>
  Effect.gen(function* () {
    const [storages, notice] = yield* Effect.all([StorageAccess, Notice])
    return yield* attempt(async () => {
      const found = await Promise.all(options.sources.map((name) => findStored(storages, name)))
      const plansBeside = async (stored: typeof found) => {
        const sources = options.sources.filter((_, place) => !stored.includes(found[place]))
        return sources.length > 0 ? planSources(storages, { ...options, sources }) : []
      }
      const datasets = found.filter((one) => one !== undefined)
      const usable = datasets.filter(({ manifest }) => hasUsableSummary(manifest))
      const others = await plansBeside(usable)

      // An export beside its own source has the same ids. As a raw source, it has others.
      const names = [...usable.map(({ manifest }) => manifest), ...others].flatMap(({ sources }) =>
        sources.map(({ name }) => name),
      )
      const isTaken = ({ name }: { name: string }) => names.indexOf(name) !== names.lastIndexOf(name)
      const clashing = usable.filter(({ manifest }) => isForTrainer(manifest.target) && manifest.sources.some(isTaken))
      for (const { name } of clashing)
        notice(`warning: ${name} repeats a source's name, so it is read as a raw source, without its rows' labels.`)
      const stored = usable.filter((one) => !clashing.includes(one))
      const plans = clashing.length > 0 ? await plansBeside(stored) : others

      requireDistinctNames([
        ...stored.map(({ name, manifest: { sources, target } }) => ({
          name,
          sources,
          isConverted: target === "canonical",
        })),
        ...plans.map(({ name, sources, manifest }) => ({ name, sources, isConverted: manifest !== undefined })),
      ])
      return { stored, plans, datasets }
    })
  })
