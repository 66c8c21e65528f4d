import type { Storages } from "@trajmill/io/open/storages"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { fromParcel, toParcel } from "./parcel.ts"
import { Executor, StorageAccess } from "./services.ts"
import { checkGiven, checkOutput, runUnit } from "./task.ts"

const asSent = (value: unknown) => fromParcel<{ value: unknown }>(toParcel({ value })).value

/** Runs units on the calling thread, with the given storage, and holds each to its task's schemas. */
export const inline = (storages: Storages, lanes = 1): Layer.Layer<Executor | StorageAccess> =>
  Layer.merge(
    Layer.succeed(StorageAccess, storages),
    Layer.succeed(Executor, {
      lanes,
      run: (task, unit) =>
        runUnit(task, { ...unit, given: checkGiven(task, asSent(unit.given)) }, storages).pipe(
          Effect.map((output) => ({ output: checkOutput(task, asSent(output)) })),
        ),
    }),
  )
