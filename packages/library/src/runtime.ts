import { defaultWorkers } from "@trajmill/engine/capacity"
import type { RunError } from "@trajmill/engine/errors"
import type { Executor, StorageAccess } from "@trajmill/engine/services"
import { threads } from "@trajmill/engine/threads"
import type { IngestOptions } from "@trajmill/pipeline/options/options"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"

// Every bundle lies beside the worker's.
export const WORKER = new URL("./worker.js", import.meta.url)

const onCluster = (address: string, lanes: number | undefined) =>
  Layer.unwrapEffect(
    Effect.promise(async () => (await import("./cluster/executor.ts")).cluster(address, WORKER, lanes)),
  )

/** Where a run with these options does its work. */
export const runtimeFor = ({
  workers,
  cluster,
}: Pick<IngestOptions, "workers" | "cluster">): Layer.Layer<Executor, RunError, StorageAccess> =>
  cluster ? onCluster(cluster, workers) : threads(WORKER, workers ?? defaultWorkers())
