import { attempt, usageError } from "@trajmill/engine/errors"
import { DEFAULT_VISION } from "@trajmill/model/vision"
import type { ExportOptions } from "@trajmill/pipeline/options/options"
import * as Effect from "effect/Effect"
import { Dataset, type Part } from "../data/dataset.ts"
import { type Runtime, readRaw } from "../data/raw.ts"
import { sortSources } from "../data/sources.ts"
import { storedPart } from "../data/stored.ts"
import { type StatsOptions, TOKEN_OPTIONS } from "../options.ts"
import { statsOf } from "../stats/measure.ts"

function tokenOptionsOf(options: StatsOptions): ExportOptions | undefined {
  const given = Object.entries(options).filter(([key]) => Object.hasOwn(TOKEN_OPTIONS, key))
  return given.length > 0
    ? { visionModel: DEFAULT_VISION.model, ...Object.fromEntries(given), to: options.for }
    : undefined
}

/** Our own datasets, in whatever format, answer from their summaries. Other sources are read. */
export const stats = (options: StatsOptions, runtime: Runtime) =>
  Effect.gen(function* () {
    if (options.transform && options.skipMedia)
      return yield* usageError("A step sees each image's size, so --transform cannot go with --skip-media.")
    const counting = tokenOptionsOf(options)
    if (counting && options.skipMedia)
      return yield* usageError(
        "Vision tokens follow from each image's size, so the token options cannot go with --skip-media.",
      )
    // A summary tells of the rows as they were written, and not of what steps would make of them.
    const { stored, plans } = yield* sortSources(options, () => !(options.transform || options.readRows || counting))
    const parts: Part[] = yield* attempt(() => Promise.all(stored.map(storedPart)))
    if (plans.length === 0) return { ...statsOf(new Dataset(parts)), needs: [] }
    return yield* Effect.gen(function* () {
      const raw = yield* readRaw(plans, options, { ...counting, transform: options.transform })
      const part = yield* options.skipMedia ? raw.withoutMedia : raw.withMedia
      const needs = yield* raw.needsOf(part.table, part.mediaRead)
      return { ...statsOf(new Dataset([...parts, part])), needs, ...(counting && { tokens: raw.tokensOf(part.table) }) }
    }).pipe(Effect.provide(runtime))
  }).pipe(Effect.scoped)
