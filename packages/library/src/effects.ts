import type { RunError } from "@trajmill/engine/errors"
import { pulled } from "@trajmill/engine/resources"
import { withStorages } from "@trajmill/engine/stopping"
import { Storages } from "@trajmill/io/open/storages"
import type { Trajectory } from "@trajmill/model/trajectory"
import { convert as convertWith } from "@trajmill/pipeline/convert"
import * as Options from "@trajmill/pipeline/options/options"
import type { ConvertReport, ValidateReport } from "@trajmill/pipeline/report"
import { validate as validateWith } from "@trajmill/pipeline/validate"
import { decodeOptions } from "@trajmill/pipeline/values/decode"
import { DatasetReader } from "@trajmill/store/reader"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { runtimeFor } from "./runtime.ts"

// The library for callers who use Effect. Interrupting one of these stops its threads and frees its lock.

export const convert = (options: typeof Options.ConvertOptions.Encoded): Effect.Effect<ConvertReport, RunError> =>
  Effect.flatMap(decodeOptions(Options.ConvertOptions, options), (valid) =>
    withStorages(Effect.provide(convertWith(valid), runtimeFor(valid))),
  )

export const validate = (options: typeof Options.ValidateOptions.Encoded): Effect.Effect<ValidateReport, RunError> =>
  Effect.flatMap(decodeOptions(Options.ValidateOptions, options), (valid) =>
    withStorages(Effect.provide(validateWith(valid), runtimeFor(valid))),
  )

/** The rows of a canonical dataset, read only as fast as they are taken. */
export const read = (folder: string): Stream.Stream<Trajectory & { readonly split?: string }, RunError> =>
  Stream.suspend(() => {
    const storages = new Storages()
    async function* rows() {
      yield* (await DatasetReader.open(storages, folder)).rows()
    }
    const generator = rows()
    // Closing a generator waits for the read in hand, so that is cancelled first.
    const close = () => {
      storages.cancellation.cancel()
      return generator.return()
    }
    return pulled({ [Symbol.asyncIterator]: () => ({ next: () => generator.next(), return: close }) })
  })
