import { Storages } from "@trajmill/io/storage/storages"
import { defaultWorkers } from "@trajmill/pipeline/execution/capacity"
import { type Executor, StorageAccess } from "@trajmill/pipeline/execution/executor"
import { threads } from "@trajmill/pipeline/execution/threads"
import type { IngestOptions } from "@trajmill/pipeline/options/options"
import * as Layer from "effect/Layer"

// Every bundle lies beside the worker's.
const WORKER = new URL("./worker.js", import.meta.url)

export const storageAccess = (): Layer.Layer<StorageAccess> => Layer.succeed(StorageAccess, new Storages())

/** Where a run with these options does its work. */
export const runtimeFor = ({ workers }: Pick<IngestOptions, "workers">): Layer.Layer<Executor | StorageAccess> =>
  Layer.merge(storageAccess(), threads(WORKER, workers ?? defaultWorkers()))
