import { INGEST_OPTIONS } from "@trajmill/pipeline/options/options"
import type { Command } from "commander"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { addFlags, decodeFlags, type Flags } from "../flags.ts"
import { perform } from "../perform.ts"
import { runtimeFor, WORKER } from "../runtime.ts"

const { cluster, workers } = INGEST_OPTIONS
const WorkerOptions = Schema.Struct({ cluster: cluster.schema, workers: Schema.optional(workers.schema) })

export function addWorker(program: Command): void {
  const command = program
    .command("worker")
    .description("run the units of jobs that are submitted with --cluster, until stopped")
    .requiredOption(`--cluster <${cluster.value}>`, "the Temporal server")
  addFlags(command, "Options:", { workers })
  command.action((flags: Flags) =>
    perform(
      flags,
      Effect.gen(function* () {
        const options = yield* decodeFlags(WorkerOptions, { cluster, workers }, flags)
        const { serve } = yield* Effect.promise(() => import("../cluster/serve.ts"))
        yield* Effect.provide(serve(options.cluster, WORKER), runtimeFor({ workers: options.workers }))
        return { text: "", json: null }
      }),
    ),
  )
}
