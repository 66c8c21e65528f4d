import type { Storages } from "@trajmill/io/open/storages"
import * as Layer from "effect/Layer"
import { runUnit } from "../units/run.ts"
import { Executor, StorageAccess } from "./executor.ts"

/** Runs units on the calling thread, with the given storage. */
export const inline = (storages: Storages, lanes = 1): Layer.Layer<Executor | StorageAccess> =>
  Layer.merge(
    Layer.succeed(StorageAccess, storages),
    Layer.succeed(Executor, { lanes, run: (unit) => runUnit(storages, unit) }),
  )
