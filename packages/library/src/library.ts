import { Storages } from "@trajmill/io/open/storages"
import type { Trajectory } from "@trajmill/model/trajectory"
import type * as Options from "@trajmill/pipeline/options/options"
import type { ConvertReport, ValidateReport } from "@trajmill/pipeline/report"
import { DatasetReader } from "@trajmill/store/reader"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as effects from "./effects.ts"

// Whatever this file exports is supported for good.

export { GateFailed, UsageError } from "@trajmill/engine/errors"
export { FileError } from "@trajmill/io/errors"
export type { Finding } from "@trajmill/model/finding"
export type { PlainRow, PlainRowInput } from "@trajmill/model/plain"
export { Trajectory } from "@trajmill/model/trajectory"
export type { StepFunction } from "@trajmill/pipeline/steps/given"
export * as stages from "./stages.ts"
export { type ConvertReport, effects, type ValidateReport }

/** The flags of `trajmill convert`, in camel case, with `sources`. */
export type ConvertOptions = typeof Options.ConvertOptions.Encoded
export type ValidateOptions = typeof Options.ValidateOptions.Encoded

/** Rejects with the error itself, where `runPromise` would wrap it. */
async function promised<A, E>(effect: Effect.Effect<A, E>, signal: AbortSignal | undefined): Promise<A> {
  signal?.throwIfAborted()
  const exit = await Effect.runPromiseExit(effect, { signal })
  if (Exit.isSuccess(exit)) return exit.value
  throw signal?.aborted ? signal.reason : Cause.squash(exit.cause)
}

/** Writes a dataset. Rejects with `UsageError`, `GateFailed` or `FileError`. */
export const convert = (options: ConvertOptions, { signal }: { signal?: AbortSignal } = {}): Promise<ConvertReport> =>
  promised(effects.convert(options), signal)

/** Finds what `convert` would, and writes nothing. With `to`, it also tries that target. */
export const validate = (
  options: ValidateOptions,
  { signal }: { signal?: AbortSignal } = {},
): Promise<ValidateReport> => promised(effects.validate(options), signal)

export interface Dataset extends AsyncIterable<Trajectory & { readonly split?: string }> {
  /** An item's bytes, whatever the dataset's media mode. */
  media(sha256: string): Promise<Uint8Array>
}

/** Opens a dataset. `mediaRoot` says where sources have moved, for media that is only referenced. */
export function read(folder: string, { mediaRoot = {} }: Pick<ConvertOptions, "mediaRoot"> = {}): Dataset {
  const moved = Object.fromEntries(Object.entries(mediaRoot).map(([name, roots]) => [name, [roots].flat()]))
  let opened: Promise<DatasetReader> | undefined
  const reader = () => (opened ??= DatasetReader.open(new Storages(), folder, moved))
  return {
    async *[Symbol.asyncIterator]() {
      yield* (await reader()).rows()
    },
    media: async (sha256) => (await reader()).media(sha256),
  }
}
