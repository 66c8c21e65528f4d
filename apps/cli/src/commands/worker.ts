import { runtimeFor, WORKER } from "@trajmill/library/runtime"
import { INGEST_OPTIONS } from "@trajmill/pipeline/options/options"
import { fieldsOf } from "@trajmill/pipeline/values/values"
import type { Command } from "commander"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { addFlags, decodeFlags, type Flags } from "./flags.ts"
import { perform } from "./perform.ts"

const { cluster, workers } = INGEST_OPTIONS
const allowScripts = {
  schema: Schema.Boolean,
  form: "switch",
  help: "run the scripts that jobs send, which can do all that this process can",
} as const
const WorkerOptions = Schema.Struct({ cluster: cluster.schema, ...fieldsOf({ workers, allowScripts }) })

export function addWorker(program: Command): void {
  const command = program
    .command("worker")
    .description("work on the jobs that are started with --cluster, until stopped")
    .requiredOption(`--cluster <${cluster.value}>`, "the Temporal server")
  addFlags(command, "Options:", { workers, allowScripts })
  command.action((flags: Flags) =>
    perform(
      flags,
      Effect.gen(function* () {
        const options = yield* decodeFlags(WorkerOptions, { cluster, workers }, flags)
        const { serve } = yield* Effect.promise(() => import("@trajmill/library/cluster/serve"))
        yield* Effect.provide(
          serve(options.cluster, WORKER, options.allowScripts ?? false),
          runtimeFor({ workers: options.workers }),
        )
        return { text: "", json: null }
      }),
    ),
  )
}
